"""Evaluating a theorem once. The loss is scaled and every cost is paid here, so that no theorem can forget either."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import NO_NOTES, Noted, Notes
from pacbound.bounds.common.option import Option
from pacbound.bounds.common.options import BEST, DELTA, EMP, EPS, ERRORS
from pacbound.bounds.common.reading import Reading, read
from pacbound.bounds.common.term import Choose, Sample, Term, applies_if, require
from pacbound.bounds.common.theorem import ERROR, EXCESS, GAP, Theorem
from pacbound.exact import Huge, Logged, log_of
from pacbound.files.findings import Findings
from pacbound.numerics.machine import Num


class Posed(NamedTuple):
    """One theorem's question. While an unknown is sought, `given` holds a trial value for it."""

    given: Mapping[str, Reading]
    files: Findings
    m: Any

    # The rest follows from the names of the options, so questions that differ only in their numbers share it.
    command: Command
    theorem: Theorem
    unknown: Option | None = None  # none is sought if ε is the answer, or if a target is checked
    costs: tuple[Option, ...] = ()
    failure_chance: Option = DELTA  # --delta or --confidence
    goal: Option | None = None  # the option that gives the target, such as --eps
    empirical: Option | None = None  # the one that gives the empirical risk, such as --errors
    counted: str = ""  # its flag, if it is one that counts 0-1 errors
    is_gate: bool = False
    general_notes: Notes = NO_NOTES  # of the command and the theorem
    notes_of_options: Notes = NO_NOTES
    notes: Notes = NO_NOTES  # both of those, which is all unless a term notes more
    precise: bool = False  # the arithmetic is finer than floats, so it starts from the numbers as they were typed

    def with_values(self, given: Mapping[str, Reading], files: Findings, m: Any) -> "Posed":
        return Posed(given, files, m, *self[3:])

    @property
    def checking(self) -> bool:
        return self.goal is not None and self.unknown is None

    def as_typed(self, option: Option) -> str:
        """The flag with its value, for a message."""
        typed = self.given[option.name].typed
        return option.flag if typed is True or hasattr(typed, "shape") else f"{option.flag} {typed}"


@cache
def _default(option: Option) -> Reading | None:
    return None if option.default is None else read(option, option.default)


@lru_cache(maxsize=1024)
def _plain_options(command: Command, given: tuple[str, ...]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """The options that reach a theorem just as they were read: no term wraps them, and they have no units.

    First come the defaults of those that were not given, by keyword. Then each given one's keyword and name.
    """
    plain = {keyword: x for keyword, x in command.keywords.items() if keyword not in command.terms and not x.units}
    defaults = {keyword: getattr(_default(option), "value", None) for keyword, option in plain.items()}
    return defaults, [(keyword, option.name) for keyword, option in plain.items() if option.name in given]


class Values:
    """What each name stands for in one evaluation. A term is worked out when it is first asked for.

    `bounds/common/term.py` lists the names that the solver supplies.
    """

    def __init__(self, posed: Posed, mirrored: bool = False, pinned: Mapping[str, Any] = {}) -> None:
        self.posed = posed
        self.pinned = pinned  # free parameters that are not to be searched for again
        self.notes: list[Notes] = []
        self.steps: list[tuple[Term, Any, str]] = []  # each term with its value, and its line in the working
        self.choices: dict[str, Choose] = {}

        defaults, typed = ({}, []) if posed.precise else _plain_options(posed.command, tuple(posed.given))
        self.known = known = defaults.copy()
        for keyword, name in typed:
            known[keyword] = posed.given[name].value
        known["m"], known["given"], known["files"] = posed.m, posed.given, posed.files
        known["kind"], known["counted"], known["mirrored"] = posed.theorem.kind, posed.counted, mirrored
        known["unknown"] = posed.unknown.name if posed.unknown else ""

    def __getitem__(self, name: str) -> Any:
        """A term, or else an option. None for an option that was not given."""
        known = self.known
        if name not in known:
            term = self.posed.command.terms.get(name)
            known[name] = self.work_out(term) if term else self.scaled(name)
        return known[name]

    def number(self, option: Option) -> Any:
        """An option's value, in the units that it was typed in."""
        reading = self.posed.given.get(option.name) or _default(option)
        if reading is None or not (self.posed.precise and option.range):
            return reading and reading.value
        m, exact = self.posed.m, reading.exact
        if option.range.logged:
            return Logged(m.real(exact.log) if isinstance(exact, Logged) else log_of(m, exact))
        return exact if isinstance(exact, Huge) else m.real(exact)

    def scaled(self, keyword: str) -> Any:
        """An option's value, for a loss in [0, 1]."""
        option = self.posed.command.keywords.get(keyword)
        if option is None or (value := self.number(option)) is None:
            return None
        return value / self["R"] ** option.units if option.units else value

    def work_out(self, term: Term, is_theorem: bool = False) -> Any:
        """Call its function with a value for each parameter, and keep what it notes."""
        arguments, known = {}, self.known
        wrapped_option = "" if is_theorem else term.name  # as the term `radius` takes the option `radius`
        for name, is_required in term.parameters.items():
            value = self.scaled(name) if name == wrapped_option else known[name] if name in known else self[name]
            if value is not None:
                arguments[name] = value
            elif is_required:
                raise self.posed.command.keywords.get(name, EMP).missing()
        value, text = term.function(**arguments), term.text
        if type(value) is Noted:
            if value.notes:
                self.notes.append(value.notes)
            value, text = value.value, value.text or text
        if type(value) is Choose:
            value = self._chosen(term, value)
        if text and value is not None:
            self.steps.append((term, value, text))
        return value

    def _chosen(self, parameter: Term, choice: Choose) -> Any:
        """A free parameter's best value. At each trial value, only what comes after the parameter is worked out."""
        self.choices[parameter.name] = choice
        theorem = self.posed.theorem

        def to_minimise(value: Any) -> Any:
            trial = Values(self.posed)
            trial.known = {**self.known, parameter.name: value}
            return trial.work_out(theorem.chooses_by or theorem.eps, is_theorem=True)

        return self.pinned[parameter.name] if parameter.name in self.pinned else choice.search(to_minimise)


class Evaluation(NamedTuple):
    """The true risk is at most `base` + `eps`, in the units of the loss. The base is None if it is not known."""

    posed: Posed
    base: Num
    eps: Num  # before the safety margin
    emp: Num
    R: Num
    values: Values
    notes: Notes


def evaluate(posed: Posed, mirrored: bool = False, pinned: Mapping[str, Any] = {}) -> Evaluation:
    """`mirrored` turns the loss upside down, for a lower limit."""
    theorem = posed.theorem
    values = Values(posed, mirrored, pinned)
    known, R = values.known, values["R"]
    costs = [option.cost for option in posed.costs if option.cost]

    # t = ln(1/δ) + the nats of every cost
    known["log_delta"] = log_delta = values.number(posed.failure_chance).log
    nats_of_costs = nats_of_splits = 0
    for cost in costs:
        nats = values.work_out(cost.nats) if cost.nats else 0
        nats_of_costs = nats_of_costs + nats
        nats_of_splits = nats_of_splits + (0 if cost.before_draws else nats)
    known["nats_of_costs"], known["nats_of_splits"] = nats_of_costs, nats_of_splits

    # q = emp/R + the correction of every cost. It is rounded down by a few last digits, and that is the safe side:
    # the theorem returns only the gap above q, which near 1 grows as q falls. The risk is measured from emp itself.
    emp = _measured(values, posed.empirical, mirrored) if posed.empirical else None
    known["estimate"] = estimate = None if emp is None else emp / R
    corrections = [values.work_out(cost.correction) for cost in costs if cost.correction]
    known["corrected"] = bool(corrections)
    q = None if estimate is None else posed.m.below(estimate + sum(corrections))

    # The theorem's ε is measured from q, and the answer's from emp. So the corrections count once more.
    known["s"] = Sample(posed.m, values["n"], nats_of_costs - log_delta, q)
    eps = R * sum(corrections, values.work_out(theorem.eps, is_theorem=True))
    for cost in costs:
        if cost.factor:
            known["factor"] = factor = values.work_out(cost.factor)
            if emp is None:
                raise EMP.missing()
            eps = factor * eps + (factor - 1) * emp  # factor × (emp + ε), less emp
    if q is not None and theorem.limits_training_error:
        _check_training_error(values, estimate)

    # The notes run from the most general to the most particular. What a cost says of the subject comes last.
    notes = posed.general_notes.then(*values.notes, posed.notes_of_options) if values.notes else posed.notes
    return Evaluation(posed, _base(values, emp), eps, emp, R, values, notes)


def _measured(values: Values, option: Option, mirrored: bool) -> Num:
    m, R, stated = values["m"], values["R"], values.number(option)
    if option is ERRORS:
        among = values["examples_measured"]
        too_many = "--errors {} is more than the {} examples that it counts. Give at most that many."
        require(m, stated <= among, too_many, stated, among)
        return (among - stated if mirrored else stated) / among
    too_high = "{} {} is above the loss range {}. Give a share such as 2%, or the true --loss-range."
    require(m, stated <= R, too_high, option.flag, stated, R)
    return R - stated if mirrored else stated


def _check_training_error(values: Values, estimate: Num) -> None:
    """A theorem of the kind ERROR allows none, unless it has worked out an allowance."""
    posed, allowed, R = values.posed, values.known.get("allowed_emp"), values["R"]
    assert posed.empirical
    if allowed is not None:
        cause = "This method allows a training error of {} here, and it is {}."
        applies_if(posed.m, estimate <= allowed, cause, allowed * R, estimate * R)
        return
    applies_if(
        posed.m, posed.unknown is not EMP, "This method needs no training error, so --solve emp has nothing to find."
    )
    cause = "This method needs no training error, but the empirical risk ({}) is {}."
    applies_if(posed.m, estimate <= 0, cause, posed.empirical.flag, estimate * R)


def _base(values: Values, emp: Num) -> Num:
    """The risk from which ε is measured."""
    posed = values.posed
    if posed.theorem.kind is ERROR:
        return posed.m.real(0)
    if posed.theorem.kind is EXCESS and (best := values.number(BEST)) is not None:
        too_high = "--best {} is above the loss range {}. Give a risk, or the true --loss-range."
        require(posed.m, best <= values["R"], too_high, best, values["R"])
        return best
    return emp if posed.theorem.kind is GAP else None


def planned_size(found: Evaluation, planner: Term) -> Num:
    """The n of a theorem that gives it directly. --eps is counted from the risk as measured."""
    posed, values = found.posed, found.values
    assert posed.goal
    values.known["target"] = values.number(posed.goal) + (found.emp if posed.goal is EPS else 0)
    return values.work_out(planner)
