"""Baselines: the port against its own stored results, for regression checks that never involve R."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

from pyclustrd import __version__
from pyclustrd.parity import alignment, recordings
from pyclustrd.parity.cases import Case, Function
from pyclustrd.parity.checks import STRICT, Check, Comparison, Tolerances, close
from pyclustrd.parity.pairing import names_of
from pyclustrd.parity.session import RResult
from pyclustrd.parity.values import Fields, fields_of
from pyclustrd.parity.verdicts import Outcome, by_comparison

UPDATE = "To store it, run pytest --update-baselines"


def check_baseline(case: Case, path: Path, update: bool = False, tolerances: Tolerances = STRICT) -> Outcome:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        ours = case.run_port()
    if update:
        fields = {name: value for name, value in fields_of(ours).items() if name != "seed"}
        recordings.write(path, [case], [RResult(fields, versions={"pyclustrd": __version__})])
    [stored] = recordings.read(path, [case], UPDATE)
    comparison = case.compare(ours, stored, tolerances)
    verdict, reason = by_comparison(comparison, other="the baseline")
    return Outcome(case, ours, None, stored, comparison, False, tolerances, verdict, reason)


def estimator_case(name: str, estimator: Any, data: Any) -> Case:
    """A case that fits a copy of one of pyclustrd's estimators."""
    settings = estimator.get_params()
    if "random_state" in settings and not isinstance(settings["random_state"], int):
        raise ValueError("a baseline needs an estimator whose random_state is an int")

    def port(data: Any, **settings: Any) -> Fields:
        fit = type(estimator)(**settings).fit(data).solution_
        return {name: getattr(fit, name) for name in ("labels", "loadings", "scores", "objective")}

    return Case(name, Function(type(estimator).__name__, port, _compare_solutions), data, settings)


def _compare_solutions(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    if a["loadings"].shape != b["loadings"].shape:
        return Comparison([close("loadings", a["loadings"], b["loadings"], tolerances.field)])
    turn = alignment.signed_order(a["loadings"], b["loadings"])
    checks: list[Check] = [
        alignment.partition_check("partition", a["labels"], b["labels"], names_of(case.data)),
        close("objective", a["objective"], b["objective"], tolerances.objective),
        *(close(name, a[name], b[name] @ turn, tolerances.field) for name in ("loadings", "scores")),
    ]
    realigned = bool((a["labels"] != b["labels"]).any() or (turn.diagonal() == 0).any())
    return Comparison(checks, rand=alignment.adjusted_rand(a["labels"], b["labels"]), realigned=realigned)
