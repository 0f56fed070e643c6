import numpy as np
import pytest


@pytest.fixture
def among_noise():
    def table(n_rows, n_columns, n_clusters, n_axes, seed):
        random = np.random.default_rng(seed)
        labels = random.integers(n_clusters, size=n_rows)
        data = random.normal(size=(n_rows, n_columns))
        data[:, :n_axes] += 6 * random.normal(size=(n_clusters, n_axes))[labels]
        return data, labels

    return table
