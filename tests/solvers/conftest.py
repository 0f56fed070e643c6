from typing import NamedTuple

import numpy as np
import pytest

from pyclustrd.core import parallel
from pyclustrd.rbase.hartigan_wong import workspace
from pyclustrd.solvers.correspondence.kmeans import run_kmeans
from pyclustrd.solvers.matrix import DataMatrix, as_matrix, code_categories
from pyclustrd.solvers.partition import empty_partition


@pytest.fixture(autouse=True)
def _one_blas_thread():
    """The twins' matrices are small, and further threads would only spin."""
    with parallel.single_blas_thread():
        yield


class Survey(NamedTuple):
    blocks: list  # each variable's indicators, written out
    matrix: DataMatrix  # the same, as the descents of clusmca take them
    labels: np.ndarray  # a partition to start from
    n_clusters: int
    n_axes: int


@pytest.fixture(params=range(20))
def survey(request):
    """Drawn answers with weak clusters, so that a descent takes several steps."""
    random = np.random.default_rng(request.param)
    n_rows, n_variables, n_clusters = random.integers([120, 6, 3], [260, 11, 6]).tolist()
    n_levels, truth = random.integers(2, 7, n_variables), random.integers(n_clusters, size=n_rows)
    codes = [
        np.where(random.random(n_rows) < 0.25, truth + shift, random.integers(60, size=n_rows)) % count
        for shift, count in enumerate(n_levels)
    ]
    blocks = [np.eye(count)[column] for column, count in zip(codes, n_levels, strict=True)]
    roots = np.sqrt(np.hstack(blocks).mean(axis=0))
    matrix = as_matrix(np.empty((n_rows, 0)), code_categories(codes, n_levels, 1 / roots, roots))
    labels = random.permutation(n_rows) % n_clusters
    return Survey(blocks, matrix, labels, n_clusters, int(random.integers(1, n_clusters)))


@pytest.fixture
def kmeans():
    """The port's own. Hartigan-Wong has its twin, and the refilling of an empty cluster is held to R."""

    def labels(scores, centres, by_lloyd=False):
        partition = empty_partition(len(scores), 0, *centres.shape)
        space = workspace(len(scores), *centres.shape)
        partition.scores[:], space.first_centres[:] = scores.T, centres
        run_kmeans(partition, space, np.empty_like(partition.labels), by_lloyd)
        return partition.labels

    return labels
