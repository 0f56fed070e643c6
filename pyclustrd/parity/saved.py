"""Results that were saved in R (`saveRDS` or `save`), read without R and judged against a fit of the port."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata
from rdata.parser import RObject, RObjectType

from pyclustrd.parity.engine.checks import STRICT, Tolerances, some
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.engine.verdicts import Outcome
from pyclustrd.parity.ported import Case, scoring
from pyclustrd.parity.ported.pairing import orthonormal
from pyclustrd.parity.ported.reading import matrix
from pyclustrd.parity.r.session import RResult
from pyclustrd.parity.r.values import Fields

_MARKS = (
    {"obscoord", "attcoord", "cluster", "criterion", "odata", "scale"},
    {"tableclass", "A", "F", "Xscale"},
)
_OF_THE_SEARCH = ("nstart", "loop", "iter")  # these mean nothing between searches from different seeds
_SEED_IF_LOST = 1


def read_saved(path: str | Path, name: str | None = None) -> Fields:
    """The fields of a saved result of cluspca or CDpca. `name` picks one of several, as "fit" or "fits$a"."""
    path = Path(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # about R's classes, which only label plain lists
            parsed = rdata.parser.parse_file(path)
            fits = dict(_fits(parsed.object, ""))
            chosen = next(iter(fits.values())) if name is None and len(fits) == 1 else fits.get(name or "")
            fields = None if chosen is None else rdata.conversion.convert(replace(parsed, object=chosen))
    except (FileNotFoundError, IsADirectoryError, PermissionError, MemoryError):
        raise
    except Exception as error:  # rdata has no error type of its own
        raise ValueError(f"{path} is not a file of R data, or it cannot be read ({error})") from None
    if not fits:
        raise ValueError(f"{path} holds no result of cluspca or CDpca")
    if fields is None:
        names = some(found or "one without a name" for found in fits)
        raise ValueError(f"name one of the results in {path}: {names}")
    return {str(field): _plain(value) for field, value in fields.items()}


def _fits(item: RObject, name: str) -> Iterator[tuple[str, RObject]]:
    """The fits in a workspace or list. Nothing else is converted, as a function or a model may not be."""
    members = dict(_members(item))
    if any(marks <= set(members) for marks in _MARKS):
        yield name, item
        return
    for member, value in members.items():
        yield from _fits(value, f"{name}${member}" if name else member)


def _members(item: RObject | None) -> Iterator[tuple[str, RObject]]:
    if item is not None and item.info.type is RObjectType.VEC:
        names = dict(_members(item.attributes)).get("names")
        given = [""] * len(item.value) if names is None else rdata.conversion.convert(names)
        for position, (name, value) in enumerate(zip(given, item.value, strict=True)):
            yield str(name or position + 1), value
    while item is not None and item.info.type is RObjectType.LIST:  # a workspace, or attributes
        if item.tag is not None:
            yield str(rdata.conversion.convert(item.tag)), item.value[0]
        item = item.value[1]


def _plain(value: Any) -> Any:
    """A field as the bridge would give it."""
    if hasattr(value, "to_pandas"):  # a matrix or vector with names
        value = value.to_pandas()
    if isinstance(value, pd.DataFrame) and value.index.equals(pd.RangeIndex(1, len(value) + 1)):
        return value.reset_index(drop=True)
    return value.item() if isinstance(value, np.ndarray) and value.shape == (1,) else value


def saved_function(fields: Fields) -> str:
    return "CDpca" if "Xscale" in fields else "cluspca"


def check_saved(
    fields: Fields,
    *,
    data: Any = None,
    seed: int | None = None,
    name: str = "saved",
    tolerances: Tolerances = STRICT,
    **arguments: Any,
) -> Outcome:
    """The verdict on a saved result. The data and the call are recovered from it; `arguments` override them.

    Without the seed the two searches differ, so they agree only if both reach the same optimum.
    """
    function = saved_function(fields)
    held = fields["Xscale" if function == "CDpca" else "odata"].astype(float)
    recovered = _cdpca_arguments(fields) if function == "CDpca" else _cluspca_arguments(fields, matrix(held))
    if "method" in arguments:
        recovered.pop("alpha", None)
    if seed is None:
        recovered.pop("nstart", None)
        fields = {field: value for field, value in fields.items() if field not in _OF_THE_SEARCH}
    case = Case(
        name,
        function,
        held if data is None else data,
        {**recovered, **arguments},
        _SEED_IF_LOST if seed is None else seed,
    )
    outcome = judge(case, RResult(fields), tolerances=tolerances)
    if seed is not None or outcome.comparison is None or outcome.passed:
        return outcome
    return replace(outcome, reason=f"{outcome.reason}. R's seed was not given, so the searches differ")


def _cdpca_arguments(fields: Fields) -> Fields:
    table = fields["tableclass"]
    n_axes = matrix(fields["A"]).shape[1] if np.size(fields["A"]) else 1
    classes = {"class_": table.iloc[:, 0].to_numpy()} if table.shape[1] > 1 else {}
    return {**classes, "P": matrix(fields["U"]).shape[1], "Q": n_axes}


def _cluspca_arguments(fields: Fields, values: Any) -> Fields:
    """R keeps neither alpha nor the rotation, but the criterion and the loadings give them away."""
    labels, loadings = np.asarray(fields["cluster"], dtype=np.int64), matrix(fields["attcoord"])
    center, scale = (np.asarray(fields[name]).tolist() for name in ("center", "scale"))
    shape = {"nclus": int(labels.max()), "ndim": loadings.shape[1]}
    if labels.max() == 1:
        return {**shape, "center": center, "scale": scale}

    scaled = scoring.standardise(values, center, scale)
    within, outside = (scoring.criterion(scaled, labels, loadings, alpha) for alpha in (0, 1))
    alpha = round(min(max((fields["criterion"] - within) / (outside - within), 0), 1), 8)
    # Unrotated axes are eigenvectors, so they make this matrix diagonal.
    scores = scaled @ loadings
    residuals = scores - scoring.fitted(scores, labels)
    products = alpha * scores.T @ scores - (1 - alpha) * residuals.T @ residuals
    turned = np.abs(np.triu(products, 1)).max() > 1e-6 * np.abs(products).max() + 1e-12 * (scores**2).sum()
    rotation = "promax" if not orthonormal(loadings) else "varimax" if turned else "none"
    kept = {"center": center, "scale": scale, "rotation": rotation, "nstart": int(fields["nstart"])}
    return {**shape, "alpha": float(alpha), **kept}
