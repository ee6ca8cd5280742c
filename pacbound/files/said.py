"""What the user said of how to read a table. It is all that a reading depends on, so readings are remembered by it."""

import re
from dataclasses import dataclass, fields

from pacbound.errors import IN_ADVANCE, InputError, printable
from pacbound.files.findings import Asked, Findings
from pacbound.files.names import Role
from pacbound.files.source import Source

SHEET = "sheet="  # in --where
CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*)", re.DOTALL)  # a column, a relation and a value


@dataclass(frozen=True)
class Said:
    """The options of those names, and then what the command adds."""

    column: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    transpose: bool | None = None
    n: int | None = None  # the number of examples, or of those in a subsample
    labels: Source | None = None
    where: tuple[str, ...] = ()
    by: str | None = None
    per: str | None = None
    direction: Role | None = None  # from --lower-is-better or --higher-is-better
    threshold: float | None = None
    success: tuple[str, ...] = ()
    loss_range: float = 1
    cluster: str | None = None
    independent: bool = False
    anytime: bool = False

    may_add: frozenset[str] = frozenset()  # the options that a refusal may offer
    called_losses: bool = False  # by the option's own name, so that numbers with no header need no direction
    several_models: bool = False  # the command takes a column for each
    has_class: bool = False  # --N, --log-N or --class says how many models were tried

    @classmethod
    def of(cls, asked: Asked, called_losses: bool = False, several_models: bool = False) -> "Said":
        direction = Role.RIGHT if asked["higher_is_better"] else Role.LOSS if asked["lower_is_better"] else None
        ways = [direction, "threshold" in asked, asked["success"]]
        if sum(map(bool, ways)) > 1 or (asked["success"] and asked["column"]):
            raise InputError("State the loss in one way: a --column and its direction, a --threshold, or --success.")
        typed = {
            each.name: asked[each.name] for each in fields(cls) if each.name in asked and each.name != "loss_range"
        }
        return cls(
            **typed | {"n": asked["subsample"] or asked["n"]},
            direction=direction,
            loss_range=asked.loss_range,
            may_add=frozenset(asked.may_add),
            called_losses=called_losses,
            several_models=several_models,
            has_class=any(name in asked for name in ("N", "log_N", "class")),
        )

    @property
    def sheet(self) -> str | None:
        """The first that --where names. It is one only if the file is a workbook."""
        return next((text.removeprefix(SHEET) for text in self.where if text.startswith(SHEET)), None)

    @property
    def groupings(self) -> list[str]:
        """The names of the columns that choose or group the rows, and so hold no model's losses."""
        chosen = [match[1] for match in map(CONDITION.match, self.where) if match]
        return chosen + [name for name in (self.by, self.per, self.cluster) if name]

    def findings(self, file: str, read: str) -> Findings:
        """With the assumptions that the user's choices bring."""
        where = tuple(map(printable, self.where))
        assumptions = {
            f"the risk is that on the rows with {' and '.join(where)}, a choice that was fixed {IN_ADVANCE}": where,
            f"what counts as a success is fixed {IN_ADVANCE}": self.success,
            f"each threshold is fixed {IN_ADVANCE}": self.threshold is not None,
            f"n counts clusters of {printable(self.cluster)}, and the risk weighs each of them equally": self.clustered,
            "you look only after whole clusters": self.clustered and self.anytime,
        }
        stated = "the examples are i.i.d. (as --independent states)" if self.independent else ""
        return Findings(
            file,
            read,
            assumptions=tuple(text for text, applies in assumptions.items() if applies),
            sampling="the clusters are i.i.d." if self.clustered else stated,
            rows=where,
        )

    @property
    def clustered(self) -> bool:
        return self.cluster is not None
