"""The freedom "labels": one renumbering, for the partition and all that is listed by cluster."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.parity.same.leaves import Leaf, Pair
from pyclustrd.parity.same.names import spelt_like

# Ratings from 1 to 5 look like five clusters, so among several such fields the name decides.
_USUAL_NAMES = (
    r".*clust(er|ers|ering)?|predicted",
    r"class(es|ification)?|groups?|labels?|partition|membership",
)

Partners = dict[Any, Any]  # for each of our labels, theirs


@dataclass(frozen=True, eq=False)
class _Column:
    """A vector, or one column of a matrix, that may be a partition."""

    pair: Pair
    at: int
    heading: str | None  # in a table of variables

    @property
    def name(self) -> str:
        return self.heading or next((step for step in reversed(self.pair.route) if isinstance(step, str)), "")

    @property
    def is_one_of_many(self) -> bool:
        """The columns of a plain matrix, such as cutree's for several k, are independent partitions."""
        return self.heading is None and self.pair.ours.columns.shape[1] > 1

    def cells(self, side: Leaf) -> tuple[Any, Any]:
        """The values, and which of them are there."""
        return side.columns[:, self.at], ~side.gaps.reshape(side.columns.shape)[:, self.at]

    def labels(self, side: Leaf) -> list[Any]:
        """In the order in which the clusters are listed."""
        values, known = self.cells(side)
        found = sorted(pd.unique(values[known]).tolist())
        if side.levels is None:
            return found
        places = {word: at for at, word in enumerate(spelt_like(side.levels.tolist(), found))}
        return sorted(found, key=places.__getitem__)

    @cached_property
    def their_labels(self) -> list[Any]:
        return self.labels(self.pair.theirs)

    @property
    def is_discrete(self) -> bool:
        for side in (self.pair.ours, self.pair.theirs):
            values, known = self.cells(side)
            if not (np.all(values[known] % 1 == 0) if side.is_real else side.kind in ("text", "flags")):
                return False
        return True

    @property
    def has_groups(self) -> bool:
        return len(self.their_labels) < len(self.pair.theirs.values)

    def is_numbered(self, *firsts: int) -> bool:
        """Whether their labels are words, or count up from one of these without a gap."""
        labels = self.their_labels
        if not self.pair.theirs.is_real:
            return True
        return bool(labels) and labels[0] in firsts and labels[-1] - labels[0] == len(labels) - 1


def align_labels(pairs: Sequence[Pair]) -> None:
    with np.errstate(invalid="ignore"):
        columns = [each for pair in pairs for each in _columns(pair) if each.is_discrete]
    if not (partitions := _partitions(columns)):
        return
    longest = max(partitions, key=lambda column: len(column.pair.ours.values))
    ours, theirs = longest.labels(longest.pair.ours), longest.their_labels
    # Sizes and centres may be whole numbers too.
    partitions = [
        each for each in partitions if each.pair is longest.pair or len(each.pair.ours.values) != len(theirs)
    ]
    partners = _partners([column for column in partitions if not column.is_one_of_many])
    for column in partitions:
        _relabel(column, _partners([column]) if column.is_one_of_many else partners)
    if len(ours) != len(theirs) or {partners.get(label) for label in ours} != set(theirs):
        return
    others = [pair for pair in pairs if "labels" not in pair.applied]
    for each in columns:  # the column that says which cluster a row is about, as aggregate() makes one
        is_key = re.fullmatch("|".join(_USUAL_NAMES), each.name, re.IGNORECASE) and not each.has_groups
        if is_key and "labels" not in each.pair.applied and each.their_labels == theirs:
            _relabel(each, partners)
    for pair in others:
        _rearrange(pair, ours, theirs, partners)


def _columns(pair: Pair) -> list[_Column]:
    if pair.ours.values.ndim > 2:
        return []
    count = pair.ours.columns.shape[1]
    names = pair.theirs.names[1] if pair.theirs.values.ndim == 2 else None
    if names is None or all(str(name).isdigit() for name in names):
        return [_Column(pair, at, None) for at in range(count)]
    return [_Column(pair, at, str(name)) for at, name in enumerate(names)]


def _partitions(columns: list[_Column]) -> list[_Column]:
    """Those that were named as labels or have a usual name. Failing that, what can be nothing else."""
    asked, likely = [], []
    for each in columns:
        if not each.pair.named or each.heading:
            likely += [each] if each.has_groups and each.is_numbered(0, 1) else []
        elif each.is_numbered(0, 1) or (each.has_groups and not each.is_one_of_many):
            asked.append(each)
    for pattern in _USUAL_NAMES:
        if called := [each for each in likely if re.fullmatch(pattern, each.name, re.IGNORECASE)]:
            return asked + called
    rivals = [each for each in likely if each.is_numbered(1) and each.pair.theirs.kind != "flags"]
    in_table = any(each.heading or each.pair.table is not None for each in rivals)
    kinds = len(rivals) if in_table else len({tuple(each.their_labels) for each in rivals})
    return asked or (rivals if kinds == 1 and all(map(_is_typed_as_labels, rivals)) else [])


def _is_typed_as_labels(column: _Column) -> bool:
    """R's functions give labels as integers, or as a factor without an order."""
    theirs = column.pair.theirs
    counted = np.broadcast_to(theirs.counted, theirs.columns.shape[1])[column.at]
    is_typed = counted or (theirs.kind == "text" and not theirs.ordered)
    return is_typed and len(column.their_labels) > 1 and not column.is_one_of_many


def _partners(columns: Sequence[_Column]) -> Partners:
    """Groups are paired, those that share most rows first."""
    shared_rows: dict[tuple[Any, Any], int] = {}
    for column in columns:
        (a, own), (b, other) = column.cells(column.pair.ours), column.cells(column.pair.theirs)
        counts = pd.DataFrame({"ours": a[own & other], "theirs": b[own & other]}).value_counts(sort=False)
        for labels, count in zip(counts.index, counts, strict=True):
            shared_rows[labels] = shared_rows.get(labels, 0) + count
    partners: Partners = {}
    taken = set()
    for own, other in sorted(shared_rows, key=shared_rows.__getitem__, reverse=True):
        if own not in partners and other not in taken:
            partners[own] = other
            taken.add(other)
    return partners


def _relabel(column: _Column, partners: Partners) -> None:
    """A label without a partner becomes one that theirs does not have in that row."""
    pair = column.pair
    (own, known), (other, _) = column.cells(pair.ours), column.cells(pair.theirs)
    codes, labels = pd.factorize(own, use_na_sentinel=False)
    stranger = "\0" if pair.theirs.kind == "text" else np.inf
    new = [partners.get(label, stranger) for label in labels]
    new = [label if isinstance(label, type(stranger)) else stranger for label in new]
    blank = replace(pair.theirs, na=np.ones_like(pair.theirs.na))
    start = pair.turned if pair.turned.kind == pair.theirs.kind else blank
    values, na = start.columns.copy(), start.na.reshape(start.columns.shape).copy()
    values[:, column.at], na[:, column.at] = np.array(new, dtype=other.dtype)[codes], ~known
    if pair.theirs.is_real:  # a gap becomes NaN, which matches both of R's
        values[~known, column.at], na[:, column.at] = np.nan, False
    values, na = values.reshape(start.shape), na.reshape(start.shape)
    pair.turn("labels", replace(pair.turned, kind=start.kind, values=values, na=na, levels=None))
    pair.relabelled = column.heading is None


def _rearrange(pair: Pair, ours: list[Any], theirs: list[Any], partners: Partners) -> None:
    """Each axis that their labels name, or else the first without names that has one entry for each."""
    fitting = [axis for axis, size in enumerate(pair.theirs.shape) if size == len(theirs)]
    listed = {axis: found for axis in fitting if (found := _listed(pair.theirs.names[axis], theirs))}
    unnamed = [axis for axis in fitting if pair.theirs.names[axis] is None]
    for axis, order in (listed or dict.fromkeys(unnamed[:1], theirs)).items():
        places = {
            partners[label]: at for at, label in enumerate(_listed(pair.ours.names[axis], ours) or ours)
        }
        pair.turn("labels", pair.turned.taken([places[label] for label in order], axis))


def _listed(names: pd.Index | None, labels: list[Any]) -> list[Any] | None:
    """The labels in the order of the names, if those are the labels."""
    if names is None:
        return None
    spelt = dict(zip(spelt_like(labels, names.tolist()), labels, strict=True))
    words = [str(name) for name in names.tolist()]
    return [spelt[word] for word in words] if set(words) == set(spelt) else None
