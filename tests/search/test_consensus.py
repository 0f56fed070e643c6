import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from pyclustrd import ReducedKMeans


def answers(n_rows, n_factors, share, seed):
    """Three clusters, in which `share` of the answers are the cluster's own level."""
    random = np.random.default_rng(seed)
    truth, shape = random.integers(3, size=n_rows), (n_rows, n_factors)
    codes = np.where(random.random(shape) < share, truth[:, None], random.integers(4, size=shape))
    return pd.DataFrame(codes).astype("category")


def stopped_early(fit):
    return "but for borderline rows" in repr(fit.summary())


@pytest.mark.parametrize("seed", range(3))
def test_clear_clusters_end_the_search_soon_and_lose_next_to_nothing(seed):
    table = answers(400, 10, 0.45, seed)
    fit, long = (ReducedKMeans(3, n_init=n, random_state=seed).fit(table) for n in ("auto", 1000))
    assert stopped_early(fit) and fit.n_descents_ < 100 and fit.n_best_ == 6
    assert not stopped_early(long)
    assert fit.objective_ < long.objective_ * 1.0001
    assert adjusted_rand_score(fit.labels_, long.labels_) > 0.95


def test_rounds_that_disagree_get_the_whole_search():
    assert not stopped_early(ReducedKMeans(6, 2, random_state=0).fit(answers(200, 10, 0.45, 0)))


def test_a_numeric_column_gets_the_whole_search():
    table = answers(200, 10, 0.6, 0)
    assert stopped_early(ReducedKMeans(3, random_state=0).fit(table))
    table[10] = np.random.default_rng(0).normal(size=200)
    assert not stopped_early(ReducedKMeans(3, random_state=0).fit(table))


def test_weak_clusters_on_which_short_rounds_agree_lose_to_a_rare_level():
    random, columns = np.random.default_rng(3005), {}
    truth = random.choice(4, 4967, p=random.dirichlet([4] * 4))
    for number in range(21):
        count = random.integers(2, 8)
        chances = np.tile(random.dirichlet([3] * count), (4, 1))
        if random.random() > 0.5:
            chances = 0.65 * chances + 0.35 * random.dirichlet([0.3] * count, 4)
        columns[number] = (random.random((len(truth), 1)) > chances[truth].cumsum(axis=1)).sum(axis=1)
    table = pd.DataFrame(columns).astype("category")
    fit, long = (ReducedKMeans(4, 2, n_init=n, random_state=0).fit(table) for n in ("auto", 400))
    assert fit.objective_ < long.objective_ * 1.0001
    assert np.bincount(fit.labels_).min() == 140
