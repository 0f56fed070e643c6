"""Recomputing a result of clusmca from the data, the call and the partition, on written-out indicators."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, equal
from pyclustrd.parity.ported import coding, reading, scoring
from pyclustrd.parity.ported.clusmca.call import Asked
from pyclustrd.parity.r.values import Fields


@dataclass(frozen=True)
class _Fit:
    """A result's arrays, and the tolerances that they are held to."""

    labels: Ints
    previous: Ints  # before the last step, which iFCB and MCAk do not follow up
    rows: Floats
    categories: Floats
    centroids: Floats
    criterion: float
    tolerances: Tolerances

    def close(self, name: str, found: Floats, expected: Floats, floor: float = 0.0) -> Check:
        return close(name, found, expected, self.tolerances.field, floor)

    def scored(self, criterion: float) -> Check:
        return close("criterion", self.criterion, criterion, self.tolerances.objective)


def audit_clusmca(case: Case, result: Fields, tolerances: Tolerances) -> Iterator[Check]:
    asked = Asked(case)
    (n_rows, n_levels), held = asked.coded.shape, result["solution"].details if "solution" in result else {}
    labels = reading.partition(result["cluster"], n_rows, asked.nclus)
    fit = _Fit(
        labels,
        reading.counted(held.get("previous_labels", labels) + 1, (n_rows,), asked.nclus),
        reading.finite(result["obscoord"], (n_rows, asked.ndim)),
        reading.finite(result["attcoord"], (n_levels, asked.ndim)),
        reading.finite(result["centroid"], (asked.nclus, asked.ndim)),
        reading.finite(result["criterion"], ()).item(),
        tolerances,
    )
    if asked.nclus == 1 or (asked.method, asked.alphak) == ("MCAk", 1):
        yield from _mca(asked, fit)
    else:
        yield from {"clusCA": _clusca, "iFCB": _ifcb, "MCAk": _mcak}[asked.method](asked, fit)
    yield equal("size", result["size"], np.bincount(labels))
    yield coding.same_table("odata", result["odata"], case.r_data)
    yield from reading.data_names(case, result, rows="cluster obscoord odata")
    names = reading.names_of(result["attcoord"])
    yield from reading.same_names("attcoord", names, coding.level_names(asked.marks))
    nstart = case.argument("nstart", 100) if asked.nclus > 1 else 1
    settings = {"nstart": nstart, "method": asked.method, "alphak": asked.alphak, "gamma": asked.gamma}
    yield from (equal(name, result[name], value) for name, value in settings.items())
    yield reading.seed_check(case, result)
    if "solution" in result:
        solution = result["solution"]
        yield alignment.partition_check("solution: labels", labels, solution.labels)
        yield close("solution: objective", solution.objective, fit.criterion, tolerances.objective)
        turn = alignment.best_rotation(fit.rows, solution.scores)
        yield fit.close("solution: scores", solution.scores @ turn, fit.rows)
        yield fit.close("solution: categories", held["category_coordinates"] @ turn, fit.categories)


def _balance(asked: Asked, categories: Floats, centroids: Floats, count: int) -> float:
    """R's `gamma`, from the coordinates as they are without it."""
    return (asked.nclus / count * (categories**2).sum() / (centroids**2).sum()) ** 0.25 if asked.gamma else 1


def _unit(columns: Floats) -> Floats:
    return np.nan_to_num(columns / np.linalg.norm(columns, axis=0))


def _leading(fit: _Fit, axes: Floats, matrix: Floats) -> Iterator[Check]:
    """The axes are the leading right singular vectors of the matrix, in order."""
    count, images = axes.shape[1], matrix @ axes
    yield reading.orthonormality("the axes", axes, fit.tolerances)
    squares = np.append(np.linalg.svd(matrix, compute_uv=False) ** 2, np.zeros(count))[:count]
    yield close("the axes are the best", images.T @ images, np.diag(squares), fit.tolerances.objective)


def _members(asked: Asked, labels: Ints) -> Floats:
    return (labels[:, None] == np.arange(asked.nclus)).astype(float)


def _clusca(asked: Asked, fit: _Fit) -> Iterator[Check]:
    roots, coded = np.sqrt(len(fit.rows) * asked.shares)[:, None], asked.coded / np.sqrt(len(fit.rows))
    axes = _unit(fit.categories * roots)
    yield from _leading(fit, axes, scoring.fitted(coded, fit.labels))
    scores, categories = coded @ axes, axes / roots
    centroids = scoring.means(scores, fit.labels)
    balance = _balance(asked, categories[:, : asked.determined], centroids, len(axes))
    yield from _placed(fit, scores, categories, centroids, balance)
    yield fit.scored((centroids[fit.labels] ** 2).sum())


def _ifcb(asked: Asked, fit: _Fit) -> Iterator[Check]:
    (n_rows, _), marks, count = asked.coded.shape, asked.marks.to_numpy(), asked.n_variables
    before, now = _members(asked, fit.previous), _members(asked, fit.labels)
    table, roots = before.T @ asked.coded / n_rows, np.sqrt(asked.shares)[:, None]
    axes = _unit(fit.categories * roots) * (np.arange(asked.ndim) < asked.determined)
    yield from _leading(fit, axes[:, : asked.determined], table)
    categories = axes * np.linalg.norm(table @ axes, axis=0) * count**0.25 / roots
    scores = (before @ before.mean(axis=0))[:, None] * (asked.coded @ axes) / count**0.25
    centroids = scoring.means(scores, fit.labels)
    yield from _placed(fit, scores, categories, centroids, _balance(asked, categories, centroids, count))
    centred, nearly_centred = now - now.mean(axis=0), marks - asked.shares / n_rows
    predicted = nearly_centred @ (categories * roots) @ _unit(table @ axes).T / np.sqrt(count)
    yield fit.scored(((centred - predicted) ** 2).sum() + ((scores - centred @ centroids) ** 2).sum())


def _mcak(asked: Asked, fit: _Fit) -> Iterator[Check]:
    alpha, count = asked.alphak, asked.n_variables

    def joined(labels: Ints) -> Floats:
        members = _members(asked, labels)
        clusters = np.nan_to_num((members - members.mean(axis=0)) / np.sqrt(members.sum(axis=0)))
        return np.hstack([alpha * asked.coded / np.sqrt(len(labels) * count), (1 - alpha) * clusters])

    scores = _unit(fit.rows)
    yield from _leading(fit, scores, joined(fit.labels).T)
    centroids = own = scoring.means(scores, fit.labels)
    if alignment.adjusted_rand(fit.labels, fit.previous) < 1:
        earlier = np.linalg.svd(joined(fit.previous), full_matrices=False)[0][:, : asked.ndim]
        centroids = scoring.means(earlier, fit.labels)
        centroids = centroids * np.sign((centroids * own)[fit.labels].sum(axis=0))
    means = (asked.marks / asked.marks.sum()).T @ scores
    categories = (means - means.groupby(level=0, sort=False).transform("mean")).to_numpy()
    yield from _placed(fit, scores, categories, centroids, _balance(asked, categories, centroids, count))
    unexplained = count * asked.ndim - ((asked.marks.to_numpy() @ means.to_numpy() ** 2).sum())
    yield fit.scored(
        alpha * unexplained + (1 - alpha) * (asked.ndim - (scores * centroids[fit.labels]).sum())
    )


def _mca(asked: Asked, fit: _Fit) -> Iterator[Check]:
    count, masses = asked.n_variables, asked.shares[:, None] / asked.n_variables
    axes = _unit(fit.categories * np.sqrt(masses))
    yield from _leading(fit, axes, asked.coded)
    categories = axes / np.sqrt(masses)
    scores = asked.marks.to_numpy() @ categories / count
    centroids = scoring.means(scores, fit.labels)
    if asked.nclus > 1:
        balance = _balance(asked, categories, centroids, count)
    else:
        strong = asked.components[1][:, : asked.strong_axes]
        balance = ((strong**2 / masses).sum() / count) ** 0.25 if asked.gamma else 1
    yield from _placed(fit, scores, categories, centroids, balance)
    yield fit.scored(count * (asked.ndim - (scores**2).mean(axis=0).sum()))


def _placed(
    fit: _Fit, scores: Floats, categories: Floats, centroids: Floats, balance: float
) -> Iterator[Check]:
    yield fit.close("obscoord", fit.rows, scores * balance)
    yield fit.close("attcoord", fit.categories, categories / balance)
    yield fit.close("centroid", fit.centroids, centroids * balance, 1e-6 * np.abs(fit.rows).max())
