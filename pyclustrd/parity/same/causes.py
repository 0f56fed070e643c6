"""The usual reasons why a port differs from R. Each is offered only where the two values bear it out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pyclustrd.parity.same.freedoms import align
from pyclustrd.parity.same.leaves import Leaf, Pair, Tolerance

_MOST_REORDERED = 10**7  # entries times columns, which is what pairing the columns costs
_FREE = {
    "signs": 'the signs of whole columns are flipped. If they are arbitrary, pass up_to="signs"',
    "labels": 'the groups are the same, and only their labels differ. Pass up_to="labels"',
    "order": 'the columns are in another order. If that is arbitrary, pass up_to="order"',
}
_SHARED = (
    "alone this field would agree, but one alignment holds for all fields with up_to={!r}. Compare "
    "independent results in separate calls"
)
_NOT_FREED = (
    "a freedom for the whole value does not reach this field. If it has one, name it in up_to={{...: {!r}}}"
)
_SPAN = 'the columns span the same space, but no orthogonal turn leads from ours to theirs. See up_to="span"'


def usual_cause(pair: Pair, tolerance: Tolerance) -> str | None:
    ours, theirs = pair.turned, pair.theirs
    if not (ours.values.size and theirs.values.size):
        return None
    causes = [_of_freedoms(pair, tolerance), _of_layout(ours, theirs, tolerance)]
    if ours.shape == theirs.shape and not pair.relabelled:
        causes.append(_of_values(ours, theirs, tolerance))
    causes.append(_of_statistics(ours, theirs, str(pair.route[-1]) if pair.route else ""))
    return next((cause for found in causes for cause in found), None)


def _agree_alone(pair: Pair, tolerance: Tolerance) -> bool:
    align([pair], tolerance)
    return bool(pair.applied) and tolerance.agree(pair.turned, pair.theirs)


def _of_freedoms(pair: Pair, tolerance: Tolerance) -> Iterator[str]:
    for freedom in pair.freedoms:
        if _agree_alone(Pair((), pair.ours, pair.theirs, [freedom], freedom in pair.applied), tolerance):
            yield (_SHARED if freedom in pair.applied else _NOT_FREED).format(freedom)
    if "rotation" in pair.applied and _agree_alone(Pair((), pair.ours, pair.theirs, ["span"]), tolerance):
        yield _SPAN


def _of_layout(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Iterator[str]:
    if ours.values.ndim == 2 and tolerance.agree(ours.transposed(), theirs):
        yield "ours is the transpose of theirs"
    if ours.values.size == theirs.values.size and theirs.values.ndim > 1:
        values, na = (
            array.reshape(theirs.shape, order="F") for array in (ours.values.ravel(), ours.na.ravel())
        )
        if tolerance.agree(Leaf(ours.kind, values, na, theirs.names), theirs):
            yield 'R fills and flattens an array column by column, which is order="F" in NumPy'
    if ours.shape != theirs.shape and all(side.shape == (len(side.values),) * 2 for side in (ours, theirs)):
        yield (
            "a transpose: R takes columns as the variables, and np.corrcoef and np.cov take rows unless "
            "rowvar=False"
        )


def _of_values(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Iterator[str]:
    if ours.is_real and theirs.is_real:
        if tolerance.agree(_na_as_nan(ours), theirs):
            yield "ours has NA where R has NaN, which is a number that could not be computed and not a gap"
        whole = (theirs.values == np.round(theirs.values)).all()
        if whole and tolerance.agree(replace(ours, values=ours.values + ~ours.na), theirs):
            yield "ours is off by one: R counts labels and positions from 1, and Python from 0"
    for freedom, cause in _FREE.items():
        is_quick = freedom != "order" or ours.values.size * ours.columns.shape[1] <= _MOST_REORDERED
        if is_quick and _agree_alone(Pair((), ours, theirs, [freedom]), tolerance):
            yield cause
    if ours.kind == theirs.kind and tolerance.agree(_sorted(ours), _sorted(theirs)):
        yield "the rows are the same, in another order"
    if ours.is_real and theirs.is_real:
        yield from _of_ratio(ours, theirs, tolerance)
        if Tolerance(1e-4).agree(ours, theirs):
            yield "they agree to four digits, as after rounding, float32 or an iteration. See rtol="


def _na_as_nan(leaf: Leaf) -> Leaf:
    return replace(leaf, values=np.where(leaf.na, np.nan, leaf.values), na=np.zeros_like(leaf.na))


def _sorted(leaf: Leaf) -> Leaf:
    ranks = [pd.factorize(column, sort=True)[0] for column in leaf.columns.T[::-1]]
    return leaf.taken(np.lexsort(ranks), axis=0)


def _of_ratio(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Iterator[str]:
    largest = np.where(np.isfinite(theirs.values), np.abs(theirs.values), 0).argmax()
    with np.errstate(all="ignore"):
        ratio = ours.values.flat[largest] / theirs.values.flat[largest]
        if not np.isfinite(ratio) or not tolerance.agree(replace(ours, values=ours.values / ratio), theirs):
            return
        sizes = [1 / (1 - min(power, 1 / power)) for power in (ratio, ratio**2)]
    if ratio == -1:
        yield "the sign is flipped"
    for n in sizes if ratio > 0 and not np.all(theirs.counted) else ():
        if 2.5 < n < 1e6 and abs(n - round(n)) < 1e-9 + 1e-14 * n**2:
            yield f"n against n - 1, with n = {round(n)}: R's var, sd and scale use n - 1, which is ddof=1"
    if np.count_nonzero(theirs.values) > 1:
        yield f"every entry of ours is {ratio:.10g} times theirs"


def _of_statistics(ours: Leaf, theirs: Leaf, field: str) -> Iterator[str]:
    """R's names tell what a value is, and so which default of R's is not that of Python's libraries."""
    names = [field] if theirs.names[0] is None else [str(name) for name in theirs.names[0]]
    if names[0] == "(Intercept)" and len(ours.values) == len(theirs.values) - 1:
        yield "ours has no intercept. R's formulas add one, so add a column of ones in front"
    if ours.shape != theirs.shape or not (ours.is_real and theirs.is_real):
        return
    if all(name.endswith("%") for name in names):
        yield (
            'another definition of quantiles. R\'s default, type 7, is method="linear" in np.quantile and '
            'method="inclusive" in statistics.quantiles; np.percentile takes 0 to 100'
        )
    if names == ["df"] and ours.values.flat[0].is_integer() and not theirs.values.flat[0].is_integer():
        yield "R's t.test is Welch's test unless var.equal = TRUE, and SciPy's only with equal_var=False"
