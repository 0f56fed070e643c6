"""A disagreement with R, and the questions that the register's entries ask of it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity import scoring, ties
from pyclustrd.parity.pairing import matrix
from pyclustrd.parity.verdicts import Outcome


class Dispute:
    def __init__(self, outcome: Outcome) -> None:
        self.outcome, self.case = outcome, outcome.case
        self.ours, self.theirs = outcome.ours, outcome.theirs.value

    def argument(self, name: str, default: Any = None) -> Any:
        given = self.case.arguments.get(name)
        return default if given is None else given

    @property
    def both_fit(self) -> bool:
        return self.outcome.comparison is not None

    def only_r_fails(self, *messages: str) -> bool:
        error = self.outcome.theirs.error
        return self.ours is not None and error is not None and any(words in error for words in messages)

    def only_port_refuses(self, *messages: str) -> bool:
        error = self.outcome.our_error
        return self.theirs is not None and error is not None and any(words in error for words in messages)

    def agree_in(self, *names: str) -> bool:
        comparison = self.outcome.comparison
        return comparison is not None and set(names) <= {c.name for c in comparison.checks if c.passed}

    def too_few_distinct_rows(self) -> bool:
        n_clusters = self.argument("nclus", self.argument("P"))
        return self.only_port_refuses("distinct rows") and len(np.unique(self.scaled, axis=0)) < n_clusters

    @property
    def n_rows(self) -> int:
        return len(self.case.data)

    @property
    def alpha(self) -> float:
        return float(self.argument("alpha", 0.0 if self.argument("method", "RKM").upper() == "FKM" else 0.5))

    @cached_property
    def scaled(self) -> Floats:
        values = matrix(self.case.r_data)
        if self.case.function_name == "CDpca":
            return scoring.standardise(values, ddof=0)
        return scoring.standardise(values, self.argument("center", True), self.argument("scale", True))

    @property
    def their_fit(self) -> tuple[Ints, Floats]:
        """The labels and orthonormal loadings of R's cluspca."""
        labels = np.asarray(self.theirs["cluster"], dtype=np.int64).ravel()
        return labels, scoring.basis(matrix(self.theirs["attcoord"]))

    @property
    def port_is_sound(self) -> bool:
        """R's fault excuses no fault of the port's: its fit must be whole, and worth what it reports."""
        fit = self.ours.solution
        if fit.disjoint:
            recomputed = scoring.between_ss(self.scaled, fit.labels, fit.loadings)
            whole = fit.loadings.any(axis=0).all() and (fit.loadings != 0).sum(axis=1).max() == 1
        else:
            recomputed = scoring.criterion(self.scaled, fit.labels, fit.loadings, self.alpha)
            best = scoring.best_loadings(self.scaled, fit.labels, fit.loadings.shape[1], self.alpha)
            least = scoring.criterion(self.scaled, fit.labels, best, self.alpha)
            whole = recomputed <= least or self.near(recomputed, least)
        return bool(whole and fit.sizes.all() and self.near(fit.objective, recomputed))

    def near(self, one: float, other: float) -> bool:
        """Whether two sums of squares of these data differ by no more than rounding."""
        return bool(abs(one - other) <= 1e-9 * abs(other) + 1e-14 * (self.scaled**2).sum())

    @cached_property
    def _watched(self) -> Outcome:
        """The same call of the original, with its faulty steps reported as warnings and put right."""
        definition = self.case.definition
        case = replace(self.case, function=replace(definition, name=f"{definition.name}_watched"))
        theirs = case.run_r()
        both = self.ours is not None and theirs.error is None
        comparison = case.compare(self.ours, theirs, self.outcome.tolerances) if both else None
        return replace(self.outcome, case=case, theirs=theirs, comparison=comparison)

    def seen_in_r(self, fault: str) -> bool:
        """Whether live R takes the faulty step in this call."""
        return self.outcome.live and f"fault: {fault}" in self._watched.theirs.warnings

    def mending_settles(self, fault: str) -> bool:
        """Whether live R takes the faulty step and, with that step put right, agrees with the port."""
        if not self.seen_in_r(fault):
            return False
        mended = self._watched
        if mended.comparison is None:  # the mended search took another path, and met another fault there
            return self.seen_in_r("lost-cluster")
        return mended.comparison.passed or ties.shown_tie(mended) is not None
