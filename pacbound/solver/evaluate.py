"""Evaluating a theorem once. The loss is scaled and every cost is paid here, so that no theorem can forget either."""

from collections.abc import Mapping
from typing import Any

from pacbound.bounds.common.option import Option
from pacbound.bounds.common.options import BEST, EMP, ERRORS
from pacbound.bounds.common.reading import Reading
from pacbound.bounds.common.term import Sample, applies_if, require
from pacbound.bounds.common.theorem import ERROR, EXCESS, GAP
from pacbound.files.findings import Findings
from pacbound.numerics.machine import Num
from pacbound.solver.plan import Plan
from pacbound.solver.values import Values


class Evaluation(Values):
    """The true risk is at most `base` + `eps`, in the units of the loss. The base is None if it is not known.

    `eps` has no safety margin yet. `mirrored` turns the loss upside down, for a lower limit.
    """

    def __init__(
        self,
        plan: Plan,
        given: Mapping[str, Reading],
        files: Findings,
        m: Any,
        precise: bool = False,
        pinned: Mapping[str, Any] = {},
        mirrored: bool = False,
    ) -> None:
        super().__init__(plan, given, files, m, precise, pinned)
        known = self.known
        known["mirrored"] = mirrored
        self.R = R = self["R"]

        # t = ln(1/δ) + the nats of every cost
        known["log_delta"] = self.log_delta = self.number(plan.failure_chance).log
        nats_of_costs = 0
        nats_of_splits = 0  # of those costs that also divide the part of δ which is set aside for any draws
        for cost in plan.costs.values():
            nats = self.work_out(cost.nats) if cost.nats else 0
            nats_of_costs = nats_of_costs + nats
            nats_of_splits = nats_of_splits + (0 if cost.before_draws else nats)
        known["nats_of_costs"], known["nats_of_splits"] = nats_of_costs, nats_of_splits

        # q = emp/R + the correction of every cost. It is rounded down by a few last digits, and that is the safe side:
        # the theorem returns only the gap above q, which near 1 grows as q falls. The risk is measured from emp itself.
        self.emp = emp = self._measured(plan.empirical, mirrored) if plan.empirical else None
        known["estimate"] = estimate = None if emp is None else emp / R
        correction = 0
        known["corrected"] = False
        for cost in plan.costs.values():
            if cost.correction:
                correction = correction + self.work_out(cost.correction)
                known["corrected"] = True
        q = None if estimate is None else m.below(estimate + correction)

        # The theorem's ε is measured from q, and the answer's from emp. So the correction counts once more.
        known["s"] = Sample(m, self["n"], nats_of_costs - self.log_delta, q)  # all that a theorem sees of the data
        self.eps = R * (self.work_out(plan.theorem.eps, is_theorem=True) + correction)
        for cost in plan.costs.values():
            if cost.factor:
                known["factor"] = factor = self.work_out(cost.factor)
                if emp is None:
                    raise EMP.missing()
                self.eps = factor * self.eps + (factor - 1) * emp  # factor × (emp + ε), less emp
        if plan.empirical and plan.theorem.limits_training_error:
            self._check_training_error(plan.empirical, estimate)
        self.base = self._base()

        # The notes run from the most general to the most particular. What a cost says of the subject comes last.
        self.notes = plan.general_notes.then(*self.noted, plan.notes_of_options) if self.noted else plan.notes

    def again(self, **changes: Any) -> "Evaluation":
        """With other values for some of the arguments that made it. `pinned` and `mirrored` are not kept."""
        same = {"plan": self.plan, "given": self.given, "files": self.files, "m": self.m, "precise": self.precise}
        return Evaluation(**(same | changes))

    def _measured(self, option: Option, mirrored: bool) -> Num:
        stated = self.number(option)
        if option is ERRORS:
            among = self["examples_measured"]
            too_many = "--errors {} is more than the {} examples that it counts. Give at most that many."
            require(self.m, stated <= among, too_many, stated, among)
            return (among - stated if mirrored else stated) / among
        too_high = "{} {} is above the loss range {}. Give a share such as 2%, or the true --loss-range."
        require(self.m, stated <= self.R, too_high, option.flag, stated, self.R)
        return self.R - stated if mirrored else stated

    def _check_training_error(self, option: Option, estimate: Num) -> None:
        """A theorem of the kind ERROR allows none, unless it has worked out an allowance."""
        m, allowed = self.m, self.known.get("allowed_emp")
        if allowed is not None:
            cause = "This method allows a training error of {} here, and it is {}."
            applies_if(m, estimate <= allowed, cause, allowed * self.R, estimate * self.R)
            return
        nothing_to_find = "This method needs no training error, so --solve emp has nothing to find."
        applies_if(m, self.plan.unknown is not EMP, nothing_to_find)
        cause = "This method needs no training error, but the empirical risk ({}) is {}."
        applies_if(m, estimate <= 0, cause, option.flag, estimate * self.R)

    def _base(self) -> Num:
        """The risk from which ε is measured."""
        kind = self.plan.theorem.kind
        if kind is ERROR:
            return self.m.real(0)
        if kind is EXCESS and (best := self.number(BEST)) is not None:
            too_high = "--best {} is above the loss range {}. Give a risk, or the true --loss-range."
            require(self.m, best <= self.R, too_high, best, self.R)
            return best
        return self.emp if kind is GAP else None
