"""A question as it was put: a command, and the options that were given."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pacbound import bounds
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.option import Option, Takes
from pacbound.bounds.common.options import CERTIFY, EXPLAIN, METHOD, SOLVE
from pacbound.bounds.common.reading import Reading, choose, read
from pacbound.errors import InputError, flag, joined, quoted, suggestion
from pacbound.results import GROUP

GUESSES = {  # what people call an option, though it is not spelt alike
    "correct": "--accuracy, as in 95/100",
    "samples": "--n",
    "margin": "--gamma",
    "M": "--N, the number of hypotheses, or --n",
    "dvc": "--d",
    "attempts": "--tried",
    "alpha": "--delta",
    "range": "--loss-range",
}


class Question(NamedTuple):
    command: Command
    given: Mapping[str, Reading] = {}
    named: tuple[str, ...] = ()  # by --method
    explain: bool = False
    certify: bool = False

    def with_options(self, options: Mapping[str, Any]) -> "Question":
        """Read and check each option on its own. None takes one away, and a false flag is the same as none."""
        command, given, named = self.command, dict(self.given), self.named
        for name, value in options.items():
            option = command.options.get(name)
            if value is None:
                given.pop(name, None)
            elif option is None:
                raise InputError(unknown_option(command, flag(name)))
            elif option is METHOD:
                named = self._methods(value)
            elif reading := read(option, self._solvable(value) if option is SOLVE else value):
                given[name] = reading
        explain = bool(given.pop(EXPLAIN.name, self.explain))
        certify = bool(given.pop(CERTIFY.name, self.certify))
        return Question(command, given, named, explain, certify)

    def with_readings(self, readings: Mapping[str, Any]) -> "Question":
        """With options that have been read and checked already."""
        return self._replace(given={**self.given, **readings})

    def _methods(self, given: Any) -> tuple[str, ...]:
        names = given if isinstance(given, list | tuple) else str(given).split(",")
        if names == ["all"]:
            raise InputError("--method all: for every method, use --compare.")
        return tuple(dict.fromkeys(choose(METHOD.flag, str(name), self.command.theorems) for name in names))

    def _solvable(self, given: Any) -> str:
        """The input that --solve names."""
        text, known = str(given).strip(), self.command.solvable
        if text not in known and (text == "n" or text.lower() in ("eps", "delta")):
            raise InputError(f"--solve {text} is not needed: leave --{text.lower()} out, and it is solved for.")
        return choose(SOLVE.flag, text if text in known else text.lower().replace("_", "-").removeprefix("log-"), known)

    @property
    def for_numbers_only(self) -> "Question":
        """Without --explain and --certify, which are wasted on an answer that is only tried."""
        return self._replace(explain=False, certify=False)

    @property
    def grouping(self) -> Option | None:
        """The option that makes several questions out of this one, a group of a file's rows each."""
        option = self.command.grouping
        return option if option and option.name in self.given and GROUP not in self.given else None

    @property
    def own(self) -> tuple[str, ...]:
        """The names of the user's formulas."""
        return self.command.own_formulas

    @property
    def chosen(self) -> tuple[str, ...]:
        """The methods that the user asked for, by name or by giving a formula."""
        return self.named or self.own

    @property
    def has_arrays(self) -> bool:
        return any(hasattr(reading.exact, "shape") for reading in self.given.values())

    @property
    def typed(self) -> dict[str, Any]:
        return {name: reading.typed for name, reading in self.given.items()}


def by_own_names(command: Command, spelt: Iterable[tuple[str, Any]], arguments: Sequence[Any] = ()) -> dict[str, Any]:
    """The options by their own names, from any spelling of those, and from the bare words that stand for some."""
    options: dict[str, Any] = {}
    may_repeat = set()  # an option that repeats may follow its bare word
    for option, value in zip(command.arguments[len(arguments) - 1] if arguments else (), arguments, strict=True):
        if option.repeats:
            may_repeat.add(option.name)
        if option.takes is Takes.FILE:
            from pacbound.files.source import Source

            value = Source("", value)
        options[option.name] = value
    for name, value in spelt:
        option = command.spellings.get(name)  # type: ignore[assignment]
        if option and name in option.shorthands:
            value = option.shorthands[name] if str(value).lower() not in ("none", "false", "no", "0") else None
        if value is None:
            continue
        name = option.name if option else name
        if name in options and name not in may_repeat:
            raise given_twice(name, option)
        options[name] = [*as_list(options[name]), *as_list(value)] if name in options else value
    return options


def given_twice(name: str, option: Option | None) -> InputError:
    or_list = "; for several values, give a list" if option and option.repeats else ""
    return InputError(f"{flag(name)} is given twice. Give it once{or_list}.")


def as_list(given: Any) -> list[Any]:
    """The values of an option that may have been repeated."""
    return given if isinstance(given, list) else [given]


def unknown_option(command: Command, word: str, also: Iterable[str] = ()) -> str:
    """The message for a flag that the command lacks. `also` are the flags that it has beyond its own."""
    name = word.lstrip("-").replace("-", "_")
    owners = [other for other in bounds.NAMES if name in bounds.load(other).spellings]
    if name in GUESSES or name in command.spellings:
        advice = f"Did you mean {GUESSES.get(name) or command.spellings[name].flag}?"
    elif owners:
        twin = f" Did you mean {flag(name.swapcase())}?" if name.swapcase() in command.options else ""
        examples = [f" As in: pacbound {x} {line}" for x in owners for line in bounds.load(x).examples if word in line]
        advice = (
            f"It belongs to {joined(owners, 'and')}.{twin or (examples[0] if len(owners) == 1 and examples else '')}"
        )
    else:
        flags = [*(option.flag for option in command.options.values()), *also]
        begun = [other for other in dict.fromkeys(flags) if len(name) > 2 and other.startswith(flag(name))]
        see = f"Did you mean {joined(begun)}?" if begun else f"See: pacbound {command.name} --help"
        advice = suggestion(flag(name), flags, see)
    return f"{command.name} has no option {quoted(word)[1:-1]}. {advice}"
