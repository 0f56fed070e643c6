"""What sets each cluster apart: the test values of Lebart, Morineau and Piron, as in FactoMineR's `catdes`.

A test value says how far a cluster's mean or share lies from the overall one, in standard errors of a group
of the same size that is drawn at random from all the rows.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, ndtr, ndtri_exp

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import as_pandas, check_count, check_distinct, column_keys, is_frame
from pyclustrd.core.names import counted, listing
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.margins import Margins

NOTABLE = 1.959963984540054  # the test value whose two-sided p-value is 0.05
NO_ANSWER = "(no answer)"
MAX_CATEGORIES = 1000
MANY_MISSING = 0.25  # of a cluster's rows
_MOST_NAMES = 8


@dataclass(frozen=True, eq=False, repr=False)
class Description(Summarised):
    """`table` has a row for each cluster and each variable or category, by falling test value.

    `missing` has each cluster's share of rows without an answer, for the variables that are described
    by their answers alone and have gaps.
    """

    table: pd.DataFrame
    sizes: pd.Series[int]
    missing: pd.DataFrame

    def unanswered(self, cluster: int) -> str:
        """The variables that many of a cluster's rows have no answer to, in words, or ""."""
        shares = self.missing.T[cluster].sort_values(ascending=False, kind="stable")
        names = [f"{name} ({share:.0%})" for name, share in shares.items() if share >= MANY_MISSING]
        return listing(names, _MOST_NAMES)

    def marks(self, cluster: int, passive: bool = False, most: int | None = None) -> pd.DataFrame:
        """The rows of `table` that set a cluster apart, or the `most` that do so most strongly."""
        if cluster not in self.sizes.index:
            raise ValueError(f"there is no cluster {cluster!r}: they are {self.sizes.index.tolist()}")
        table = self.table[(self.table["cluster"] == cluster) & (self.table["passive"] == passive)]
        strength = table["test_value"].abs().round(9)
        strength = strength[strength >= NOTABLE]
        count = len(strength) if most is None else check_count("most", most)
        return table.loc[strength.nlargest(count).index.sort_values()]

    def summary(self, most: int = 10) -> Summary:
        """For each cluster, up to `most` fitted variables and categories, and as many passive ones."""
        tables, lines = {}, []
        for cluster, size in zip(self.sizes.index.tolist(), self.sizes.tolist(), strict=True):
            own, passive = self.marks(cluster, False, most), self.marks(cluster, True, most)
            if len(own):
                share = size / self.sizes.sum()
                tables[f"Cluster {cluster} ({counted(size, 'row')}, {share:.1%})"] = worded(own)
            else:
                lines.append(f"no fitted variable sets cluster {cluster} apart")
            if unanswered := self.unanswered(cluster):
                lines.append(f"many answers are missing in cluster {cluster}: {unanswered}")
            if len(passive):
                tables[f"Cluster {cluster}, by passive variables"] = worded(passive)
        ranks = "the clusters were made from the fitted variables, so their test values only rank them"
        title = f"What sets each cluster apart: up to {most} test values beyond 1.96, of either sign"
        return Summary(title, [ranks, *lines], tables)


def worded(marks: pd.DataFrame) -> pd.DataFrame:
    """Rows of a description as text, under names such as "age" and "region = North"."""
    rows = marks.to_dict("records")
    columns = {
        "in cluster": [amount(row, row["in_cluster"]) for row in rows],
        "overall": [amount(row, row["overall"]) for row in rows],
        "test value": [f"{row['test_value']:.1f}" for row in rows],
    }
    if marks["passive"].any():
        columns["p-value"] = ["<0.001" if p < 0.001 else f"{p:.3f}" for p in marks["p_value"]]
    return pd.DataFrame(columns, list(map(name_of, rows)))


def name_of(row: Any) -> str:
    return f"{row['variable']} = {row['category']}" if row["category"] else row["variable"]


def amount(row: Any, value: float) -> str:
    """A category's share in percent, or a mean to about a fiftieth of the variable's standard deviation."""
    if row["category"]:
        return f"{value:.{int(row['overall'] < 0.05)}%}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(2 * row['sd']))) if row['sd'] else 2}f}"


def describe(
    margins: Margins,
    labels: Ints,
    sizes: pd.Series[int],
    passive: pd.DataFrame,
    answers: pd.DataFrame | None = None,
) -> Description:
    """`labels` count from 0, and `passive` has a row for each of them.

    So has `answers`: the fitted variables before their gaps were filled. A filled cell is no answer.
    """
    names = column_keys(passive.columns)
    check_distinct(names)
    if fitted := [name for name in names if name in margins.variables]:
        raise ValueError(f"{fitted[0]!r} was fitted, so it is described already: take it out of passive")
    filled = {} if answers is None else {str(name): cells for name, cells in answers.items() if cells.hasnans}
    everyone, missing = np.asarray(sizes, np.int64)[:, None], {}
    parts = list(_columns(margins.without(filled), everyone, is_passive=False))
    for name, cells in [*filled.items(), *zip(names, (cells for _, cells in passive.items()), strict=True)]:
        rows: Any = cells.notna().to_numpy() if name in filled else slice(None)
        own, counts = _margins(name, cells.iloc[rows], labels[rows], len(sizes))
        parts += _columns(own, counts, is_passive=name not in filled)
        if (counts < everyone).any():
            missing[name] = ((everyone - counts) / np.maximum(everyone, 1))[:, 0]
    table = pd.DataFrame({key: np.concatenate([part[key] for part in parts]) for key in parts[0]})
    table["cluster"] += sizes.index[0]
    table["p_value"] = 2 * ndtr(-table["test_value"].abs().where(table["passive"]))
    order = np.lexsort((-table["test_value"].round(9), table["passive"], table["cluster"]))
    return Description(table.iloc[order].reset_index(drop=True), sizes, pd.DataFrame(missing, sizes.index))


def aligned(passive: Any, rows: pd.Index | None, n_rows: int) -> pd.DataFrame:
    """The passive variables of the fitted rows: by name where both sides have names, and else in order."""
    if passive is None:
        return pd.DataFrame(index=range(n_rows))
    if isinstance(passive, pd.Series):
        passive = passive.to_frame("passive" if passive.name is None else passive.name)
    if isinstance(passive, dict):
        has_names = any(isinstance(cells, pd.Series) for cells in passive.values())
        frame = pd.DataFrame(passive)
    elif is_frame(passive):
        has_names, frame = isinstance(passive, pd.DataFrame), as_pandas(passive)
    else:
        raise TypeError(f"passive must be a data frame, a Series or a dict, not a {type(passive).__name__}")
    if has_names and rows is not None and not frame.index.equals(rows):
        # Row numbers are no names: they cannot say which rows of a longer table were fitted.
        has_surplus = len(frame) > n_rows and any(
            rows.equals(pd.RangeIndex(n_rows) + first) for first in (0, 1)
        )
        if has_surplus:
            raise ValueError(
                f"passive has {len(frame):,} rows, but the fit has {n_rows:,}, which have no names"
            )
        if frame.index.is_unique and (places := frame.index.get_indexer(rows)).min() >= 0:
            return frame.iloc[places]
        if not any(names.equals(pd.RangeIndex(n_rows)) for names in (rows, frame.index)):
            absent = rows.difference(frame.index, sort=False).tolist()
            fault = f"has no row {absent[0]!r}" if absent else "has rows of one name, in another order"
            raise ValueError(f"passive {fault}: it needs the fitted rows, under their names")
    if len(frame) != n_rows:
        raise ValueError(f"passive has {counted(len(frame), 'row')}, but the fit has {n_rows:,}")
    return frame


def _margins(name: str, cells: pd.Series[Any], labels: Ints, n_clusters: int) -> tuple[Margins, Ints]:
    """Also each cluster's number of rows that have a value. Among categories, a gap is one more."""
    cells = cells.infer_objects()
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(dtype=float, na_value=np.nan)
        if np.isinf(values).any():
            raise ValueError(f"passive column {name!r} has an infinite value")
        values, labels = values[known := ~np.isnan(values)], labels[known]
        counts = np.bincount(labels, minlength=n_clusters)
        means = np.bincount(labels, values, n_clusters) / np.maximum(counts, 1)
        spread = values.std() if len(values) and np.ptp(values) else 0.0
        return Margins([name], [""], means[:, None], np.array([spread])), counts[:, None]
    codes, levels = pd.factorize(cells, use_na_sentinel=False)
    if len(levels) > MAX_CATEGORIES:
        raise ValueError(
            f"passive column {name!r} has {len(levels):,} different values, and the limit for categories "
            f"is {MAX_CATEGORIES:,}: remove it, or convert it to numbers"
        )
    crossed = np.bincount(labels * len(levels) + codes, minlength=n_clusters * len(levels))
    crossed = crossed.reshape(n_clusters, -1)
    counts = crossed.sum(axis=1, keepdims=True)
    words = [NO_ANSWER if pd.isna(level) is True else str(level) or '""' for level in levels]
    return Margins([name] * len(words), words, crossed / np.maximum(counts, 1), np.zeros(len(words))), counts


def _columns(margins: Margins, counts: Ints, is_passive: bool) -> Iterator[dict[str, Any]]:
    """The table's columns, for the clusters that have rows to speak of."""
    if not (total := counts.sum()):
        return
    means, is_category = margins.means.copy(), np.array(margins.categories, dtype=object) != ""
    crossed = np.rint(counts * means[:, is_category])
    means[:, is_category] = crossed / np.maximum(counts, 1)  # decoding leaves a share of 0 slightly off
    overall = (counts * means).sum(axis=0) / total
    spread = np.where(is_category, np.sqrt(np.abs(overall * (1 - overall))), margins.deviations)
    error = spread * np.sqrt((total - counts) / np.maximum(counts, 1) / max(total - 1, 1))
    values = np.divide(means - overall, error, out=np.zeros(means.shape), where=error > 0)
    if is_category.any():
        values[:, is_category] = _category_values(crossed, counts)
    cluster, column = np.broadcast_to(counts > 0, means.shape).nonzero()

    def each(names: Sequence[str]) -> Any:
        return np.array(names, dtype=object)[column]

    yield {
        "cluster": cluster,
        "variable": each(margins.variables),
        "category": each(margins.categories),
        "passive": np.full(len(cluster), is_passive),
        "in_cluster": means[cluster, column],
        "overall": overall[column],
        "sd": spread[column],
        "test_value": values[cluster, column],
    }


def _category_values(crossed: Floats, sizes: Ints) -> Floats:
    """The normal deviates with the hypergeometric mid-p-values of these counts (clusters x categories).

    In logarithms, so that a large table still ranks the categories whose p-values round to zero.
    """
    total, having = sizes.sum(), crossed.sum(axis=0)
    # The four cells of each 2 x 2 table: in the cluster or not, and in the category or not.
    a, b, c, d = crossed, sizes - crossed, having - crossed, total - sizes - having + crossed
    above = a * d > b * c
    log_chance = sum(gammaln(margin + 1) for margin in (a + b, c + d, a + c, b + d))
    log_chance -= sum(gammaln(cell + 1) for cell in (a, b, c, d, total))
    # The tail that leads away from the expected count, in units of the observed count's chance.
    a, b, c, d = np.where(above, [a, b, c, d], [b, a, d, c])
    tail, term, step = np.full(a.shape, 0.5), np.ones(a.shape), 0
    while (term > 1e-17 * tail).any():
        term *= np.maximum(b - step, 0) * np.maximum(c - step, 0) / ((a + step + 1) * (d + step + 1))
        tail += term
        step += 1
    return np.where(above, 1, -1) * np.abs(ndtri_exp(np.minimum(log_chance + np.log(tail), -1e-300)))
