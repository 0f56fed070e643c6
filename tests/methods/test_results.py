"""The R-named fits as Python objects. Their numbers are checked against R in parity_tests/."""

import pickle
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest

from pyclustrd import CDpca, RRandom, cluspca, datasets

ECONOMIES = datasets.economies()
each_call = pytest.mark.parametrize(
    "call",
    [partial(cluspca, nclus=5, ndim=2, nstart=2), partial(CDpca, P=5, Q=2, r=2)],
    ids=["cluspca", "CDpca"],
)


@each_call
def test_a_fresh_seed_is_kept_and_repeats_the_fit(call):
    first, second = call(ECONOMIES), call(ECONOMIES)
    assert first.seed != second.seed
    np.testing.assert_array_equal(call(ECONOMIES, seed=first.seed).solution.scores, first.solution.scores)


@each_call
def test_names_stay_text_in_summaries(call):
    fit = pickle.loads(pickle.dumps(call(ECONOMIES.rename(columns={"rent": "<b>rent"}), seed=1)))
    assert "<b>rent" in repr(fit)
    assert "&lt;b&gt;rent" in fit._repr_html_()
    assert "<b>" not in fit._repr_html_()


@pytest.mark.parametrize(
    "call",
    [
        partial(cluspca, nclus=3, ndim=2, nstart=1, method="FKM"),
        partial(CDpca, P=3, Q=2, r=1, SDPinitial=True),
    ],
)
def test_memory_is_linear_in_the_rows(call):
    data = np.random.default_rng(0).normal(size=(20_000, 6))
    call(data[:50], seed=1)
    tracemalloc.start()
    call(data, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * data.nbytes


def test_pandas_in_pandas_out_and_arrays_in_arrays_out():
    named, bare = (cluspca(data, 3, 2, seed=1) for data in (ECONOMIES, ECONOMIES.to_numpy()))
    assert named.cluster.index.equals(ECONOMIES.index)
    assert named.attcoord.index.equals(ECONOMIES.columns)
    assert isinstance(bare.cluster, np.ndarray)
    np.testing.assert_array_equal(named.obscoord, bare.obscoord)


def test_the_result_keeps_its_own_copy_of_the_data():
    data = ECONOMIES.to_numpy().copy()
    fit = cluspca(data, 3, 2, nstart=1, seed=1)
    data[:] = 0
    np.testing.assert_array_equal(fit.odata, ECONOMIES)


def test_fitted_gives_each_rows_centroid_or_cluster():
    fit = cluspca(ECONOMIES, 4, 2, nstart=3, seed=1)
    pd.testing.assert_frame_equal(fit.fitted(), fit.obscoord.groupby(fit.cluster).transform("mean"))
    pd.testing.assert_series_equal(fit.fitted("classes"), fit.cluster)


def test_more_dimensions_than_clusters_are_allowed_with_a_warning():
    with pytest.warns(UserWarning, match="ndim=5 is more than nclus=3"):
        fit = cluspca(ECONOMIES, 3, 5, seed=1)
    np.testing.assert_allclose(fit.attcoord.T @ fit.attcoord, np.eye(5), atol=1e-12)
    assert fit.criterion == pytest.approx(cluspca(ECONOMIES, 3, 2, seed=1).criterion, rel=1e-12)


def test_the_simulated_data_hold_the_noise_of_seed_27():
    stream, analysed, printed = RRandom(27), datasets.simulated(), datasets.simulated(as_printed=True)
    for column in ("V3", "V4", "V5", "V6"):
        np.testing.assert_allclose(analysed[column], stream.rnorm(42, 0, 6), rtol=1e-14)
    assert stream.runif(1) == datasets.simulated_stream().runif(1)
    pd.testing.assert_frame_equal(analysed[["V1", "V2"]], printed[["V1", "V2"]])
    assert analysed.iloc[0, 2:].round(3).tolist() == [11.443, 8.530, -3.594, 0.061]
    assert datasets.simulated_classes().value_counts().to_dict() == {1: 14, 2: 14, 3: 14}
