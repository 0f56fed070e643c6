"""An estimator as a case, for baselines. It has no R side."""

from __future__ import annotations

import inspect
from typing import Any

from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Comparison, Tolerances, close
from pyclustrd.parity.engine.declaration import Function
from pyclustrd.parity.ported.reading import names_of
from pyclustrd.parity.r.values import Fields


def estimator_case(name: str, estimator: Any, data: Any) -> Case:
    """A case that fits a copy of one of pyclustrd's estimators."""
    kind, settings = type(estimator), estimator.get_params()
    if "random_state" in settings and not isinstance(settings["random_state"], int):
        raise ValueError("a baseline needs an estimator whose random_state is an int")

    def port(data: Any, **settings: Any) -> Fields:
        fit = kind(**settings).fit(data).solution_
        return {
            name: getattr(fit, name)
            for name in ("labels", "loadings", "scores", "objective", "higher_is_better")
        }

    defaults = {name: parameter.default for name, parameter in inspect.signature(kind).parameters.items()}
    return Case(name, Function(kind.__name__, port, _compare_solutions, defaults=defaults), data, settings)


def _compare_solutions(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    if a["loadings"].shape != b["loadings"].shape:
        return Comparison([close("loadings", a["loadings"], b["loadings"], tolerances.field)])
    turn = alignment.signed_order(a["loadings"], b["loadings"])
    checks = [
        alignment.partition_check("partition", a["labels"], b["labels"], names_of(case.data)),
        close("objective", a["objective"], b["objective"], tolerances.objective),
        *(close(name, a[name], b[name] @ turn, tolerances.field) for name in ("loadings", "scores")),
    ]
    return Comparison(
        checks,
        rand=alignment.adjusted_rand(a["labels"], b["labels"]),
        objectives=(a["objective"], b["objective"]),
        higher_is_better=a["higher_is_better"],
        realigned=bool((a["labels"] != b["labels"]).any() or (turn.diagonal() == 0).any()),
    )
