"""Reading a call and a result, for the comparers and the audits. What is malformed raises ValueError."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, equal, holds
from pyclustrd.parity.r.values import Fields


def port_named(name: str) -> Callable[..., Any]:
    """A public function, looked up when it is called, so that declaring it loads no solver."""
    return lambda data, **arguments: getattr(pyclustrd, name)(data, **arguments)


def choice(case: Case, name: str, choices: tuple[str, ...]) -> str:
    """The choice that an argument spells, in any case or by its beginning. The first is the default."""
    given = str(np.ravel(case.argument(name, choices[0]))[0]).lower()
    begun = [each for each in choices if each.lower().startswith(given)]
    if not begun:
        raise ValueError(f"{name} is none of {', '.join(choices)}")
    return min(begun, key=len)


def matrix(value: Any) -> Floats:
    """R drops a matrix of one column to a vector."""
    array = np.atleast_1d(np.asarray(value, dtype=np.float64))
    return array[:, None] if array.ndim == 1 else array


def finite(value: Any, shape: tuple[int, ...]) -> Floats:
    array = np.asarray(value, dtype=np.float64)
    if array.shape != shape:
        raise ValueError(f"the call asks for shape {shape}, and it has {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError("it holds more than finite numbers")
    return array


def counted(value: Any, shape: tuple[int, ...], most: Any) -> Ints:
    """Whole numbers from 1 to `most`, returned as from 0."""
    numbers = finite(value, shape)
    if not ((numbers == numbers.round()) & (numbers >= 1) & (numbers <= most)).all():
        raise ValueError(f"it must hold whole numbers from 1 to {np.max(most)}")
    return numbers.astype(np.int64) - 1


def partition(value: Any, n_rows: int, n_clusters: int) -> Ints:
    """Labels from 1 that use every cluster, returned as from 0."""
    labels = counted(value, (n_rows,), n_clusters)
    if (used := len(np.unique(labels))) != n_clusters:
        raise ValueError(f"the call asks for {n_clusters} clusters, and it has {used}")
    return labels


def names_of(value: Any, axis: int = 0) -> list[str] | None:
    if (
        not isinstance(value, pd.Series | pd.DataFrame)
        or axis >= value.ndim
        or isinstance(value.axes[axis], pd.RangeIndex)
    ):
        return None
    return [str(name) for name in value.axes[axis].tolist()]


def same_names(field: str, a: list[str] | None, b: list[str] | None) -> Iterator[Check]:
    """A check, where both sides have names."""
    if a and b:
        yield Check(f"names of {field}", 0.0, 0) if a == b else equal(f"names of {field}", a, b)


def data_names(case: Case, fields: Fields, rows: str = "", columns: str = "") -> Iterator[Check]:
    """The fields in `rows` are named by the data's rows, and those in `columns` by its columns."""
    for axis, listed in enumerate((rows, columns)):
        names = names_of(case.r_data, axis)
        for field in listed.split():
            yield from same_names(field, names_of(fields[field]), names)


def seed_check(case: Case, fields: Fields) -> Check:
    """A result keeps its seed: the call's, a fresh one if the call has none, or None for a stream."""
    kept = fields["seed"]
    if case.seed is None:
        return holds("seed", isinstance(kept, int), f"{kept!r} is no seed")
    return equal("seed", kept, None if case.continues_stream else case.seed)


def solution_checks(
    fields: Fields, labels: Ints, scores: Floats, loadings: Floats, objective: float, tolerances: Tolerances
) -> Iterator[Check]:
    """The `solution`, which plots and predictions read, is this same fit, up to labels and axes."""
    if "solution" not in fields:  # a dict of R's fields has none
        return
    held = fields["solution"]
    yield alignment.partition_check("solution: labels", labels, held.labels)
    yield close("solution: objective", held.objective, objective, tolerances.objective)
    turn = alignment.best_rotation(loadings, held.loadings)
    yield close("solution: loadings", held.loadings @ turn, loadings, tolerances.field)
    yield close("solution: scores", held.scores @ turn, scores, tolerances.field)


def orthonormality(name: str, loadings: Floats, tolerances: Tolerances) -> Check:
    return close(f"{name} is orthonormal", loadings.T @ loadings, np.eye(loadings.shape[1]), tolerances.field)


def has_too_few_distinct_rows(case: Case, n_clusters: int) -> bool:
    return len(pd.DataFrame(case.r_data).drop_duplicates()) < n_clusters <= len(case.r_data)
