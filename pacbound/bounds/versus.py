"""The change in true risk from an old model to a new one, measured on the same examples.

For each example, y = (new − old + 1)/2 lies in [0, 1]. A bound on its mean is a bound on the change.
"""

from collections.abc import Mapping

from pacbound.bounds import holdout
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import CLUSTER, COLUMN, LOSSES, TABLE_OF_LOSSES
from pacbound.bounds.common.notes import RESTATED, Noted, Notes, Source, phrase
from pacbound.bounds.common.option import NON_NEGATIVE, POWER, Option, Takes
from pacbound.bounds.common.options import ANYTIME, GRADED, SAMPLED, TRIED, TWO_SIDED
from pacbound.bounds.common.reading import Reading
from pacbound.bounds.common.term import Sample, term
from pacbound.bounds.common.theorem import CHANGE, theorem
from pacbound.errors import InputError, fixed
from pacbound.files.findings import Findings
from pacbound.numerics.losses import Losses
from pacbound.numerics.real import Real

FIXED = Option("fixed", NON_NEGATIVE, "The examples that only the new model gets right.", label="fixed", common=True,
               wanted="--fixed too, which may be 0")
BROKEN = Option("broken", NON_NEGATIVE, "Those that only the old one gets right.", label="broken", common=True,
                wanted="--broken too, which may be 0")
MAX_REGRESSION = Option("max_regression", NON_NEGATIVE, "A gate: PASS if the risk rose by at most this.",
                        label="regression allowed", common=True, gate=True)
PLAN = Option("power", POWER, "Plan a study from shares: the chance of telling.", label="power", common=True)
OLD = Option("old", Takes.FILE, "The old model's column in FILE; or its own file.", common=True)
NEW = Option("new", Takes.FILE, "The new model's.", common=True)
LABELS = Option("labels", Takes.FILE, "Labels, which make OLD and NEW predictions.", needs=("old", "losses"),
                goes_with="two files")

COMMAND = Command(
    "New model against old", "Is the new model better than the old, on the same examples?",
    ("--n 899 --fixed 16 --broken 4", "--fixed 3% --broken 1% --power 0.8"),
    takes=(*SAMPLED, TRIED, GRADED, ANYTIME, FIXED, BROKEN, MAX_REGRESSION, PLAN), reader="pairs",
    files=(*TABLE_OF_LOSSES, CLUSTER, OLD, NEW, LABELS), arguments=((LOSSES,), (OLD, NEW)), answered_by="two limits",
    featured=(ANYTIME, COLUMN, CLUSTER), notes=Notes(assumes=(fixed("both models", "are"),)),
    clashes=((PLAN, ANYTIME), (PLAN, MAX_REGRESSION),
             *((number, file) for number in (FIXED, BROKEN, PLAN) for file in (LOSSES, OLD, NEW))),
    default=lambda given, graded: "betting" if ANYTIME.name in given else "gaffke",
    implied_costs=lambda given: () if MAX_REGRESSION.name in given else (TWO_SIDED,),  # a gate has one limit only
)


@term()
def changes(given: Mapping[str, Reading], files: Findings, mirrored: bool, fixed: Real | None = None,
            broken: Real | None = None) -> Losses | Noted:
    """y for each example, from the files or from the counts. Mirrored, the two models change places."""
    if files.every_loss:
        from_file: Losses = files.every_loss()
        return from_file.mirrored() if mirrored else from_file
    better, worse, n = _count(FIXED, given), _count(BROKEN, given), given["n"].exact
    if better + worse > n:
        raise InputError(f"--fixed and --broken add up to {better + worse:,}, which is more than --n {n:,}. Give --n "
                         "all the examples.")
    counted = Losses.counted([0, 0.5, 1], [better, n - better - worse, worse])
    return Noted(counted.mirrored() if mirrored else counted, zero_one="--fixed",
                 details={"fixed": better, "broken": worse})


def _count(option: Option, given: Mapping[str, Reading]) -> int:
    if option.name not in given:
        raise option.missing()
    typed, count, _ = given[option.name]
    if count.denominator != 1 or (count and "%" in str(typed)):
        raise InputError(f"{option.flag} {typed}: with --n, give a count of examples. To plan a study from shares, "
                         "leave out --n and give --power.")
    return int(count)


@theorem("gaffke", CHANGE, "upper = 2·Gaffke(y, t) − 1", "Paired Gaffke bound",
         Source(holdout.gaffke.source.text, f"{holdout.gaffke.source.cite} mcnemar1947", RESTATED),
         holds_for=(GRADED, TWO_SIDED), notes=holdout.gaffke.notes)
def gaffke(s: Sample, changes: Losses) -> Real:
    """On 0-1 losses it names a better model exactly when McNemar's exact test does."""
    return 2 * s.m.above(s.m.gaffke(changes, s.t)) - 1


@gaffke.given(PLAN, "n = the size from which on McNemar's exact test has that power", holds_for=(TWO_SIDED,),
              plans=True, notes=Notes())
def planned(s: Sample, fixed: Real, broken: Real, power: Real) -> Noted:
    """It gives n, and not a limit. It counts only the side that favours the new model."""
    from pacbound.numerics.paired_power import least_n_to_tell

    if s.m.any(s.m.below(fixed + broken) > 1):
        raise InputError("With --power, --fixed and --broken are shares, and add up to at most 1. Give 3% for 3 "
                         "in 100.")
    return Noted(s.m.each(least_n_to_tell, fixed, broken, s.t, power), details={"power": power},
                 assumes=(phrase("the true shares fixed and broken are {} and {}", fixed, broken),))


@theorem("betting", CHANGE, "upper = 2·Bet(y, t) − 1", "Paired betting bound",
         Source("Orabona and Jun 2023; Ming et al. 2026", "ming2026", RESTATED), holds_for=(GRADED, TWO_SIDED, ANYTIME))
def betting(s: Sample, changes: Losses) -> Real:
    """For --anytime: the best bet in hindsight, less what it costs not to know it in advance."""
    return 2 * s.m.above(s.m.betting(changes, s.t)) - 1
