"""The whole search: likely subspaces, then rounds on a sample, then refinement on more and more rows."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.matrix import as_matrix
from pyclustrd.solvers.search.landscape import Landscape, Optimum, ranked
from pyclustrd.solvers.search.pursuit import pursue
from pyclustrd.solvers.search.refining import (
    Descent,
    affordable_steps,
    distinct,
    labels_from,
    refined,
    scores_of,
)
from pyclustrd.solvers.search.rounds import automatic_budget, run_rounds
from pyclustrd.solvers.search.sampling import Sample, Sampler
from pyclustrd.solvers.search.seeding import spread_labels
from pyclustrd.solvers.search.swaps import swapped

_SAMPLE_ROWS, _ROWS_PER_CLUSTER = 4000, 100
# With many clusters, random shakes seldom hit the one centre that is misplaced, unless they are many too.
MANY_CLUSTERS, _DESCENTS_PER_CLUSTER = 10, 100
_CANDIDATES, _SWAPS = 6, 12
_PURSUIT_CELLS = 40_000_000
_FEW_DESCENTS = 200


def search(
    landscape: Landscape,
    budget: int | None,
    seed: int,
    start: Ints | None,
    n_jobs: int | None,
    columns: Floats | None = None,
) -> Optimum:
    """The search, whose rounds make `budget` descents. `columns` as for `pursue`, if the data were turned."""
    random = np.random.default_rng(seed)
    n_rows, n_clusters = landscape.matrix.shape[0], landscape.n_clusters
    sampler = Sampler(landscape.matrix, random)
    sampled = needs_sample(landscape)
    sample = sampler.draw(sample_size(n_clusters) if sampled else n_rows)

    short = not sampled and budget is not None and budget < _FEW_DESCENTS
    leads = [] if start is not None else _leads(landscape, sampler, short, columns, random)
    basis = landscape.narrowed(leads, sampled)
    explored = landscape
    if sampled or basis is not None:
        explored = landscape.on(sample.matrix if basis is None else as_matrix(sample.matrix @ basis.T))
    led = [clustered(sample, axes, n_clusters, random, swaps=False) for axes in leads]
    starts = chain((optimum.labels for optimum in led), repeat(None if start is None else start[sample.rows]))
    descents = budget or automatic_budget(explored.work, sampled)
    fits, effort = run_rounds(explored, starts, descents, budget is None, random, n_jobs)
    needs_swaps = n_clusters >= MANY_CLUSTERS and effort.n_descents < _DESCENTS_PER_CLUSTER * n_clusters
    if explored is landscape and (start is not None or not needs_swaps):
        return fits[0]._replace(effort=effort)

    fits, finalists = distinct(fits, _CANDIDATES), []
    if basis is not None:
        fits = [optimum._replace(loadings=optimum.loadings @ basis) for optimum in fits]
    if start is not None:
        from_start = Descent(landscape, fits[0]._replace(labels=start))
        finalists.append(from_start.run(4 * affordable_steps(landscape)).optimum)
    if start is None or budget != 1:
        finalists += _on_more_rows(landscape, sampler, sample, led + fits, budget, random)
    return ranked(finalists)[0]._replace(effort=effort)


def _on_more_rows(
    landscape: Landscape,
    sampler: Sampler,
    sample: Sample,
    fits: list[Optimum],
    budget: int | None,
    random: Generator,
) -> list[Optimum]:
    """Carry the sample's fits to ten times the rows, and so on, so that most steps are cheap."""
    n_rows, n_clusters = landscape.matrix.shape[0], landscape.n_clusters

    def placed(fits: list[Optimum]) -> list[tuple[Optimum, Floats]]:
        return [(optimum, sample.centres(optimum.labels, optimum.loadings, n_clusters)) for optimum in fits]

    def carried(stage: Landscape, fits: list[tuple[Optimum, Floats]]) -> Iterator[Optimum]:
        for optimum, centres in fits:
            yield optimum._replace(labels=labels_from(scores_of(stage, optimum.loadings), centres))

    # These axes come from all rows. Refined on a sample, they would only follow its noise.
    natural = placed(
        [clustered(sample, axes, n_clusters, random, swaps=True) for axes in landscape.natural_axes()]
    )
    candidates, size, steps = placed(fits), sample_size(n_clusters), affordable_steps(landscape, budget)
    while n_rows > 4 * (size := 10 * size):
        sample = sampler.draw(size)
        stage = landscape.on(sample.matrix)
        fits = refined(stage, carried(stage, candidates), affordable_steps(stage, budget), random, last=False)
        candidates = placed(fits[: steps // 3])
    return refined(landscape, carried(landscape, candidates + natural), steps, random, last=True)


def _leads(
    landscape: Landscape, sampler: Sampler, short: bool, columns: Floats | None, random: Generator
) -> list[Floats]:
    """The subspaces in which the first rounds begin.

    Indicators lead to the levels of single factors. These can fit best where the clusters are weak, but would
    use up a short search.
    """
    width = landscape.matrix.shape[1]
    if not short or landscape.n_pursued == width:
        return _pursued(landscape, sampler, width, columns, random)
    pursued = _pursued(landscape, sampler, landscape.n_pursued, None, random)
    padding = (0, 0), (0, width - landscape.n_pursued)
    return landscape.natural_axes() + [np.pad(axes, padding) for axes in pursued]


def _pursued(
    landscape: Landscape, sampler: Sampler, n_columns: int, columns: Floats | None, random: Generator
) -> list[Floats]:
    """Subspaces from projection pursuit, where there are rows enough for it and columns enough to need it."""
    n_rows, n_axes = landscape.matrix.shape[0], landscape.n_axes
    if n_rows < max(100, 3 * n_columns) or n_columns < n_axes + (3 if n_rows < 1000 else 1):
        return []
    size = max(2 * _SAMPLE_ROWS, min(4 * n_columns**2, max(_PURSUIT_CELLS // n_columns, 10 * n_columns)))
    rows = sampler.draw(size).matrix.dense(slice(None))[:, :n_columns]
    return pursue(
        rows, np.eye(n_columns) if columns is None else columns, landscape.n_clusters, n_axes, random
    )


def needs_sample(landscape: Landscape) -> bool:
    return landscape.matrix.shape[0] > 2 * sample_size(landscape.n_clusters)


def sample_size(n_clusters: int) -> int:
    return max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * n_clusters)


def clustered(sample: Sample, axes: Floats, n_clusters: int, random: Generator, swaps: bool) -> Optimum:
    """The sample's k-means partition on these axes, not yet valued."""
    scores = np.ascontiguousarray((sample.matrix @ axes.T).T)
    centres = cluster_means(scores.T, spread_labels(scores, n_clusters, random), n_clusters)
    if swaps:
        centres = swapped(scores, centres, _SWAPS, random)
    return Optimum(np.inf, labels_from(scores, centres), axes)
