"""What each name stands for in one evaluation. A theorem or a term asks for a value by naming a parameter."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from pacbound.bounds.common.notes import Noted, Notes
from pacbound.bounds.common.option import Option
from pacbound.bounds.common.options import EMP, GRADED, SAMPLE_SIZE
from pacbound.bounds.common.reading import Reading, read
from pacbound.bounds.common.term import REQUIRED, Choose, Term
from pacbound.exact import Huge, Logged, log_of
from pacbound.files.findings import Findings
from pacbound.numerics.floats import FLOATS
from pacbound.solver.plan import Plan

NO_FILES = Findings()


class Values:
    """A term is worked out when it is first asked for. `bounds/common/term.py` lists the names that the solver adds."""

    def __init__(
        self,
        plan: Plan,
        given: Mapping[str, Reading],
        files: Findings = NO_FILES,
        m: Any = FLOATS,
        precise: bool = False,
        pinned: Mapping[str, Any] = {},
    ) -> None:
        self.plan = plan
        self.given = given  # while an unknown is sought, it holds a trial value for that too
        self.files = files
        self.m = m  # the arithmetic: floats, arrays or balls
        self.precise = precise  # the arithmetic is finer than floats, so it starts from the numbers as they were typed
        self.pinned = pinned  # free parameters that are not to be searched for again
        self.noted: list[Notes] = []  # what the terms had to say beside their values
        self.steps: list[tuple[Term, Any, str]] = []  # each term with its value, and its line in the working
        self.choices: dict[str, Choose] = {}

        at_hand, supplied = _at_hand(plan, tuple(given), precise)
        self.known = known = at_hand.copy()
        for keyword, name in supplied:
            known[keyword] = given[name].value
        known["m"], known["given"], known["files"] = m, given, files

    def __getitem__(self, name: str) -> Any:
        """A term, or else an option. None for an option that was not given."""
        known = self.known
        if name not in known:
            term = self.plan.command.terms.get(name)
            known[name] = self.work_out(term) if term else self._scaled(name)
        return known[name]

    def number(self, option: Option) -> Any:
        """An option's value, in the units that it was typed in."""
        reading = self.given.get(option.name) or _default(option)
        if reading is None:
            return None
        if not (self.precise and option.range):
            return reading.value
        m, exact = self.m, reading.exact
        if option.range.logged:
            return Logged(m.real(exact.log) if isinstance(exact, Logged) else log_of(m, exact))
        return exact if isinstance(exact, Huge) else m.real(exact)

    def _scaled(self, keyword: str) -> Any:
        """An option's value, for a loss in [0, 1]."""
        option = self.plan.command.keywords.get(keyword)
        if option is None or (value := self.number(option)) is None:
            return None
        return value / self["R"] ** option.units if option.units else value

    def work_out(self, term: Term, is_theorem: bool = False) -> Any:
        """Call its function with a value for each parameter, and keep what it notes."""
        arguments, known = [], self.known
        for name, default in term.parameters.items():
            if name == term.name and not is_theorem:  # as the term `radius` takes the option `radius`
                value = self._scaled(name)
            elif name in known:
                value = known[name]
            else:
                value = self[name]
            if value is None:
                if default is REQUIRED:  # it is an option, or else `estimate`, which --emp would give
                    raise self.plan.command.keywords.get(name, EMP).missing()
                value = default
            arguments.append(value)
        value, text = term.function(*arguments), term.text
        if type(value) is Noted:
            if value.notes:
                self.noted.append(value.notes)
            value, text = value.value, value.text or text
        if type(value) is Choose:
            value = self._chosen(term, value)
        if text and value is not None:
            self.steps.append((term, value, text))
        return value

    def _chosen(self, parameter: Term, choice: Choose) -> Any:
        """A free parameter's best value. At each trial value, only what comes after the parameter is worked out."""
        self.choices[parameter.name] = choice
        theorem = self.plan.theorem

        def to_minimise(value: Any) -> Any:
            trial = Values(self.plan, self.given, self.files, self.m)
            trial.known = {**self.known, parameter.name: value}
            return trial.work_out(theorem.chooses_by or theorem.eps, is_theorem=True)

        return self.pinned[parameter.name] if parameter.name in self.pinned else choice.search(to_minimise)


@cache
def _default(option: Option) -> Reading | None:
    return None if option.default is None else read(option, option.default)


@lru_cache(maxsize=1024)
def _at_hand(plan: Plan, given: tuple[str, ...], precise: bool) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """What is known before any number is; and the keyword and name of each given option that needs no work.

    Such an option has no units, and no term wraps it. Filling it in at once only saves time.
    """
    command, unknown = plan.command, plan.unknown
    at_hand: dict[str, Any] = {
        "kind": plan.theorem.kind,
        "counted": plan.counted,
        "unknown": unknown.name if unknown else "",
    }
    wanted = {SAMPLE_SIZE.name, GRADED.name, *command.named_by(plan.theorem.eps, is_theorem=True)}
    supplied = []
    for keyword, option in command.keywords.items():
        if option.name in wanted and not (precise or option.units or keyword in command.terms):
            at_hand[keyword] = getattr(_default(option), "value", None)
            supplied += [(keyword, option.name)] if option.name in given else []
    return at_hand, supplied
