"""The data that the benchmark runs on."""

import numpy as np
from sklearn import datasets as sklearn_data

from benchmarks.measure import in_r
from pyclustrd import datasets
from pyclustrd.core.arrays import Floats, Ints

CLUSTERS, AXES = 8, 4


def generated(n_rows: int, n_variables: int, planted: bool) -> Floats:
    return with_labels(n_rows, n_variables, planted)[0]


def with_labels(n_rows: int, n_variables: int, planted: bool) -> tuple[Floats, Ints | None]:
    """Standard normal noise; `planted` adds eight overlapping clusters in a random 4-D subspace."""
    random = np.random.default_rng([n_rows, n_variables, planted])
    data = random.standard_normal((n_rows, n_variables))
    if not planted:
        return data, None
    subspace = np.linalg.qr(random.standard_normal((n_variables, AXES)))[0]
    centroids = 3 * random.standard_normal((CLUSTERS, AXES)) @ subspace.T
    labels = random.integers(CLUSTERS, size=n_rows)
    return data + centroids[labels], labels


def among_noise(n_rows: int, n_variables: int, n_clusters: int, n_axes: int = AXES) -> tuple[Floats, Ints]:
    """Standard normal noise, with clusters in the first `n_axes` columns alone."""
    random = np.random.default_rng(n_clusters)
    centroids, labels = random.normal(0, 6, (n_clusters, n_axes)), random.integers(n_clusters, size=n_rows)
    data = random.standard_normal((n_rows, n_variables))
    data[:, :n_axes] += centroids[labels]
    return data, labels


def grid(*shapes: tuple[int, int]) -> dict[str, tuple[Floats, int]]:
    """The economies, and both kinds of generated data in each shape, with their numbers of clusters."""
    tables = {"economies 77 x 12": (datasets.economies().to_numpy(), 7)}
    for n_rows, n_variables in shapes:
        for kind in ("planted", "structureless"):
            data = generated(n_rows, n_variables, kind == "planted")
            tables[f"{kind} {n_rows:,} x {n_variables:,}"] = data, CLUSTERS
    return tables


def real() -> dict[str, tuple[Floats, int, int]]:
    """Public data sets that scikit-learn and R ship, with numbers of clusters and dimensions."""

    def from_r(table: str) -> Floats:
        values = in_r(np.ones((1, 1)), f"list(values = c(ncol({table}), data.matrix({table})))").values
        return values[1:].reshape(int(values[0]), -1).T

    return {
        "iris": (sklearn_data.load_iris().data, 3, 2),
        "wine": (sklearn_data.load_wine().data, 4, 3),
        "breast cancer": (sklearn_data.load_breast_cancer().data, 4, 2),
        "diabetes": (sklearn_data.load_diabetes().data, 5, 3),
        "USArrests": (from_r("USArrests"), 4, 2),
        "mtcars": (from_r("mtcars"), 5, 3),
        "state.x77": (from_r("state.x77"), 6, 3),
        "swiss": (from_r("swiss"), 5, 2),
        "crabs": (from_r("MASS::crabs[4:8]"), 4, 3),
        "UScereal": (from_r("MASS::UScereal[2:10]"), 6, 4),
    }
