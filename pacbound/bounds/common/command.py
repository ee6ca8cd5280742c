"""A command: its options, its notation and its theorems."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Literal

from pacbound.bounds.common.notes import NO_NOTES, Notes
from pacbound.bounds.common.option import Option, Takes
from pacbound.bounds.common.options import GRADED
from pacbound.bounds.common.term import Term
from pacbound.bounds.common.theorem import Theorem


@dataclass(frozen=True, eq=False)
class Command:
    """Each file in `bounds` declares one, as COMMAND. The file's name, terms and theorems are added as it loads."""

    topic: str  # heads its answers
    question: str  # for the help
    examples: tuple[str, ...]
    takes: tuple[Option, ...]
    notes: Notes = NO_NOTES  # of all its answers
    reader: str = ""  # the module of `pacbound.files` that reads its files
    files: tuple[Option, ...] = ()  # the options that the reader takes
    featured: tuple[Option, ...] = ()  # its short help shows them, beside the common ones
    arguments: tuple[tuple[Option, ...], ...] = ()  # the options that one bare word gives, and that two give
    clashes: tuple[tuple[Option, Option], ...] = ()  # no method serves both options of a pair
    borrows: ModuleType | None = None  # another command's file, whose theorems it has too
    # The method to use if none is named, from the names of the options and a test of whether the file has graded
    # losses. It is the first theorem otherwise.
    default: Callable[[Collection[str], Callable[[], bool]], str] | None = None
    implied_costs: Callable[[Collection[str]], tuple[Option, ...]] = lambda given: ()  # that nobody has to type
    answered_by: Literal["one theorem", "both sides", "two limits"] = "one theorem"
    name: str = ""
    declared: tuple[Term | Theorem, ...] = ()

    @property
    def has_methods(self) -> bool:
        return self.answered_by == "one theorem"

    @cached_property
    def options(self) -> dict[str, Option]:
        return {option.name: option for option in (*self.takes, *self.files)}

    @cached_property
    def spellings(self) -> dict[str, Option]:
        """The options by each name that they go by: their own, Python's and the textbooks'."""
        return {name: x for x in self.options.values() for name in (x.name, x.keyword, *x.aliases, *x.shorthands)}

    @cached_property
    def keywords(self) -> dict[str, Option]:
        """The options by the names that a theorem's parameters use. `kind` there is the theorem's own."""
        return {option.keyword: option for option in self.options.values() if option.name != "kind"} | {"R": GRADED}

    @cached_property
    def terms(self) -> dict[str, Term]:
        """A later term of the same name replaces an earlier one."""
        return {each.name: each for each in self.declared if isinstance(each, Term)}

    @cached_property
    def theorems(self) -> dict[str, Theorem]:
        return {each.name: each for each in self.declared if isinstance(each, Theorem) and not each.when}

    @cached_property
    def own_formulas(self) -> tuple[str, ...]:
        """The names of the user's formulas, which are among its theorems."""
        return tuple(name for name, theorem in self.theorems.items() if theorem.typed)

    @cached_property
    def grouping(self) -> Option | None:
        """The option that parts a file's rows into groups."""
        return next((option for option in self.takes if option.makes_groups), None)

    @cached_property
    def options_to_read(self) -> list[str]:
        """Those that name a file to read. The `grouping` counts too: given alone, the reader says what it lacks."""
        return [x.name for x in self.options.values() if x.makes_groups or (x.takes is Takes.FILE and not x.needs)]

    def forms(self, method: str) -> list[Theorem]:
        """A theorem's usual form, and then its special ones whose option this command has."""
        possible = {"", *self.options, *(option.slot for option in self.options.values())}
        return [x for x in self.declared if isinstance(x, Theorem) and x.name == method and x.when in possible]

    def form_for(self, method: str, given: Iterable[str]) -> Theorem:
        """The form that a theorem takes with the options of these names."""
        present = {"", *given, *(self.options[name].slot for name in given)}
        return [form for form in self.forms(method) if form.when in present][-1]

    def named_by(self, asking: Term, is_theorem: bool = False) -> set[str]:
        """The options that a term or a theorem takes: those that it names, and those that its terms name in turn."""
        found = set()
        for name in asking.parameters.keys() - {"R"}:  # every answer has a loss range, whether or not it is typed
            if name in self.terms and (is_theorem or name != asking.name):
                found |= self.named_by(self.terms[name])
            elif name in self.keywords:
                found.add(self.keywords[name].name)
        return found

    @property
    def solvable(self) -> list[str]:
        """What may follow --solve."""
        return [name.removeprefix("set.") for name, option in self.options.items() if option.solvable]
