"""One answer as a paragraph of LaTeX that can be pasted into a paper."""

import re

from pacbound.bounds.common.notes import DERIVED, Eponym
from pacbound.bounds.common.theorem import ERROR, EXCESS, GAP
from pacbound.errors import IN_ADVANCE, joined
from pacbound.numerics.rounding import DOWN, UP, show
from pacbound.render import figures, versus
from pacbound.render.inputs import setting
from pacbound.render.statement import (
    QUESTION,
    limits,
    measured,
    measured_accuracy,
    measured_is_rounded,
    most,
    speaks_of_accuracy,
    statement,
)
from pacbound.render.tex import cite, escape, number, symbol
from pacbound.render.wording import Answer, chosen_in_advance, confidence, echo, shown_delta
from pacbound.results import FAIL, PASS, Result, VersusResult

ABOUT_FLAGS = re.compile(r" \([^()]*--[^()]*\)")  # an aside to whoever types the command
CAPITAL = re.compile(r"^[A-Z][a-z]*\b")  # a first word that is no abbreviation
TARGETS = {"ε": r"$\varepsilon = {}$", "≥": "an accuracy of at least ${}$", "≤": "a risk of at most ${}$"}
OLD, NEW = r"h_\mathrm{old}", r"h_\mathrm{new}"


def paragraph(found: Answer, digits: int) -> str:
    """The class, what is assumed, the inputs, and then the claim: a sentence on each line."""
    lines = [_the_class(found), _assumptions(found), *_inputs(found, digits)]
    if found.about.rows:
        lines.append(f"The sample and the risks are confined to the examples with {escape(found.about.rows)}.")
    if found.about.planned:
        lines.append(f"{escape(statement(found, digits)[:-1])}, by {_credit(found)}.")
    else:
        lines += _bound(found, digits) if isinstance(found, Result) else _change(found, digits)
    return "".join(f"{line}\n" for line in lines if line)


def _bound(found: Result, digits: int) -> list[str]:
    if found.delta >= 1:
        size = f"$n = {number(show(found.n))}$"
        return [f"At {size}, {_credit(found)} does not reach {_target(found, digits)} with any confidence."]
    return [
        f"By {_credit(found)},",
        _probability(found, digits),
        f"{_who(found, digits)} satisfies",
        rf"\[ {_inequality(found, digits)}, \]",
        f"where {_meanings(found, digits)}.",
        _verdict(found, digits),
        "The bound is vacuous." if found.vacuous else "",
    ]


def _change(found: VersusResult, digits: int) -> list[str]:
    counts = [number(show(found.details[name])) for name in ("fixed", "broken") if name in found.details]
    seen = "The new model corrects ${}$ of the old one's errors, and makes ${}$ new ones."
    what, _, low, high = versus.change(found, digits)
    letter = "A" if found.about.accuracy_is else "L"
    return [
        seen.format(*counts) if counts else "",
        f"By {_credit(found)},",
        _probability(found, digits),
        rf"\[ {_between(low, f'{letter}({NEW}) - {letter}({OLD})', high)}, \]",
        f"where ${letter}$ is the true {what}.",
        _better_model(found),
    ]


def _between(low: str, middle: str, high: str) -> str:
    """Either limit may be empty."""
    terms = [low and number(low.lstrip("+")), middle, high and number(high.lstrip("+"))]
    return r" \le ".join(filter(None, terms))


def _probability(found: Answer, digits: int) -> str:
    """The words that lead to the claim. They end in a comma."""
    delta = shown_delta(found, digits)
    sure = confidence(delta)
    sure = number(sure) if sure.endswith("%") else f"1 - {number(delta)}"
    if found.about.typeset:  # it names δ
        sure = rf"1 - \delta = {sure}"
    sample = f"$n = {number(show(found.n))}$ {found.about.items[: -1 if found.n == 1 else None]}"
    if found.about.scope:
        widely = f"a claim of the following form holds {found.about.scope}"
        return f"with probability at least ${sure}$, {widely}.\nHere, on {sample},"
    draws = " and the random draws" if found.about.notes.error_of_draws is not None else ""
    return f"with probability at least ${sure}$ over a sample of {sample}{draws},"


def _the_class(found: Answer) -> str:
    if "class" not in found.inputs:
        return ""
    from pacbound.classes import parse_class

    typed = " ".join(str(found.inputs["class"]).split())
    title = parse_class(typed).title
    if title == typed:  # it has no name but its description
        return rf"Consider the class \texttt{{{escape(typed)}}}."
    return f"Consider {escape(CAPITAL.sub(lambda first: first[0].lower(), title))}."


def _assumptions(found: Answer) -> str:
    """All that was fixed in advance makes one clause. A user's own formula is named as the theorem, further on."""
    on_trust = found.about.conditions[:1] if found.about.typeset else ()
    clauses = [ABOUT_FLAGS.sub("", line) for line in found.assumptions if line not in on_trust]
    if len(chosen := list(filter(None, map(chosen_in_advance, clauses)))) > 1:
        clauses = [line for line in clauses if not chosen_in_advance(line)]
        clauses.append(f"{joined(chosen, 'and')} are fixed {IN_ADVANCE}")
    *head, last = (f"that {escape(clause)}" for clause in clauses)
    mark = " " if len(head) == 1 else "; " if any(re.search(", [a-z]", clause) for clause in clauses) else ", "
    return f"Assume {mark.join(head)}{mark}and {last.removesuffix('.')}."


def _inputs(found: Answer, digits: int) -> list[str]:
    """An option has a sentence of its own, or is named by its label and its symbol. One with neither is said
    elsewhere."""
    labels, cap = found.about.labels, found.about.subject.cap
    values = {name: ("=" if exact else r"\approx", x) for name, (exact, x) in setting(found, digits).items()}
    if isinstance(found, Result) and found.solved_for not in QUESTION:
        name = found.solved_for if found.solved_for in labels else f"set.{found.solved_for}"
        values[str(name)] = r"\le", show(found.value, DOWN, digits)
    labelled, sentences = [], []
    for name, (relation, value) in values.items():
        words, sign, sentence, _ = labels[name]
        if sentence:
            sentences.append(sentence.replace("<is>", f"{relation} <value>").replace("<value>", number(value)))
        elif sign and not (cap and name == cap.name):
            fact = f"${symbol(sign)} {relation} {number(value)}$"
            labelled.append(fact if name.startswith("set.") else f"the {escape(words)} is {fact}")
    sentences += found.about.notes.in_paper
    return [f"Here {joined(labelled, 'and')}.", *sentences] if labelled else sentences


def _credit(found: Answer) -> str:
    """The theorem, as it reads after "by"."""
    about = found.about
    if isinstance(found, VersusResult):
        return f"a paired form of the bound of{cite(about.source.cite)}"
    if about.typeset:
        return rf"the bound $\varepsilon = {about.typeset}$"
    if isinstance(about.title, Eponym):
        return escape(about.title) + cite(about.source.cite)
    return ("a bound adapted from" if about.source.checked is DERIVED else "the bound of") + cite(about.source.cite)


def _states_emp(found: Result) -> bool:
    """Whether the claim is about a subject with the empirical risk that was given."""
    return found.kind == GAP and found.risk is not None


def _in_accuracy(found: Result) -> bool:
    return _states_emp(found) and speaks_of_accuracy(found)


def _empirical(found: Result) -> str:
    """The symbol of what was measured."""
    return r"\hat{A}" if measured_accuracy(found) else found.about.measure.tex


def _who(found: Result, digits: int) -> str:
    """The subject with its symbol, and what is known of it."""
    whom = found.about.subject
    words = [
        escape(whom.noun),
        f"${whom.built or whom.letter}$",
        escape(whom.qualifier),
        whom.built and f"${whom.letter}$",
    ]
    known, rounded = [], False
    if whom.cap and (at_most := most(found, digits)):
        rounded = at_most.rounded_up
        relation = r"\approx" if rounded else r"\le"
        known.append(whom.cap.tex.replace("<is>", f"{relation} {number(at_most.shown)}"))
    if _states_emp(found):
        relation = "="
        if measured_is_rounded(found, digits):
            relation, rounded = r"\approx", True
        elif found.solved_for == "emp" and found.risk_lower is None:
            relation = r"\ge" if measured_accuracy(found) else r"\le"
        known.append(f"${_empirical(found)}({whom.letter}) {relation} {number(measured(found, digits))}$")
    if known:
        words.append(f"with {'the observed ' if rounded else ''}{joined(known, 'and')}")
    return " ".join(filter(None, words))


def _inequality(found: Result, digits: int) -> str:
    gap, whom = number(show(found.eps, UP, digits)), found.about.subject
    true = f"{'A' if _in_accuracy(found) else 'L'}({whom.built or whom.letter})"
    if found.kind == ERROR:
        return rf"{true} \le {gap}"
    if found.kind == EXCESS:
        total = "" if found.risk is None else rf" \le {number(show(found.risk, UP, digits))}"
        return rf"{true} \le L(h^*) + {gap}{total}"
    if found.risk is None:
        seen = f"{_empirical(found)}({whom.letter})"
        return rf"|{true} - {seen}| \le {gap}" if found.about.two_sided else rf"{true} \le {seen} + {gap}"
    least, greatest = limits(found, digits)
    return _between(least, true, greatest) if greatest else rf"{true} \ge {number(least)}"


def _meanings(found: Result, digits: int) -> str:
    """What the symbols of the claim stand for."""
    about = found.about
    meanings = [f"$A$ is the true {about.accuracy_is}" if _in_accuracy(found) else "$L$ is the true risk"]
    if found.kind == EXCESS:
        meanings.append("$h^*$ the best hypothesis in the class")
    elif found.kind == GAP:
        seen = f"measured {about.accuracy_is}" if measured_accuracy(found) else about.measure.words
        meanings.append(f"${_empirical(found)}$ the {seen}")
    if about.subject.cap and about.subject.cap.meaning and most(found, digits):
        meanings.append(about.subject.cap.meaning)
    return joined(meanings, "and")


def _target(found: Result, digits: int) -> str:
    _, sign, value = figures.target(found, digits)
    return TARGETS[sign].format(number(value))


def _verdict(found: Result, digits: int) -> str:
    """What follows from the claim, for a check or a gate. For a check that passes, the claim says it all."""
    if found.verdict == FAIL:
        least, greatest = map(number, limits(found, digits, apart=True))
        limit = f"accuracy is at most ${greatest}$" if speaks_of_accuracy(found) else f"risk is at least ${least}$"
        fails = f"the requirement of {_target(found, digits)} fails"
        return f"Separately, and at the same confidence, the {limit}, so {fails}."
    if found.holds is False:
        return f"This does not establish {_target(found, digits)}."
    return f"This meets the requirement of {_target(found, digits)}." if found.verdict else ""


def _better_model(found: VersusResult) -> str:
    if found.verdict:
        allowed = f"the risk rose by at most ${number(echo(found.inputs['max_regression']))}$"
        sentences = {
            PASS: f"So {allowed}.",
            FAIL: f"The other limit, which on its own has the same confidence, rules out that {allowed}.",
        }
        return sentences.get(found.verdict, f"This does not decide whether {allowed}.")
    if found.better:
        return f"So the {found.better} model is the better one."
    return "This does not decide which model is better."
