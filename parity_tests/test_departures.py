"""A summary names the register's entry when its call departs from R, and is silent when it does not."""

import pickle

import numpy as np
import pytest
from joblib import parallel_config

from pyclustrd import ReducedKMeans, cluspca, global_bootclus, global_stability, local_bootclus, tune
from pyclustrd.parity.ported import entries

from .examples import IDENTICAL, KNOWN, RARE, SMALL, TALL, THIRDS, call


def lines_of(result):
    return [line for line in result.summary().lines if "differs from R" in line]


# Only R's own run can show these. The port refuses the calls of some others, and so has no summary.
UNSEEN = """asymmetric-eigenproblem lost-cluster column-named-group start-without-a-cluster cancelling-columns
text-class spectral-start-fails spectral-start-pool column-named-clu""".split()  # noqa: SIM905
UNSEEN += ["cut-by-banner", "ignored-distances"]  # a vector or a table has no summary either


@pytest.mark.parametrize("name", [name for name in KNOWN if name not in UNSEEN])
def test_the_call_that_shows_an_entry_names_it(name):
    answer = KNOWN[name].port_answer()
    if answer.error is not None:
        assert "raises an error" in entries()[name].in_port
        return
    assert [line for line in lines_of(answer.value) if f"({name})" in line] == [
        f"differs from R on purpose ({name}): {entries()[name].gist}"
    ]


def test_the_reason_is_the_first_sentence_of_the_entry():
    assert KNOWN["one-cluster-of-rows"].run_port().departures == {"one-cluster-of-rows": "R fails with P = 1"}


@pytest.mark.parametrize(
    "name", ["cluspca", "cluspca-promax", "cdpca", "kmeans", "tuneclus", "global", "local"]
)
def test_a_call_with_rs_answer_names_none(name):
    assert lines_of(IDENTICAL[name].run_port()) == []


def test_the_line_begins_at_700_rows_and_is_inherited():
    assert not cluspca(TALL[:699], 3, 2, method="FKM", nstart=1, seed=1).departures
    for function, counts in [
        ("tuneclus", {"nclusrange": 3, "ndimrange": 2}),
        ("local_bootclus", {"nclus": 3}),
        ("global_bootclus", {"nclusrange": 3}),
    ]:
        result = call(function, TALL, **counts, method="FKM", nstart=1).run_port()
        assert "eigenvalues-by-magnitude" in pickle.loads(pickle.dumps(result)).departures


@pytest.mark.filterwarnings("ignore:the columns are linearly dependent")
@pytest.mark.parametrize("bootstrap", [global_bootclus, local_bootclus])
def test_a_departure_that_only_some_resamples_meet_is_named_once(bootstrap):
    """Two columns differ in the first row alone, so they are dependent in a resample without it."""
    data = SMALL.assign(twin=SMALL.iloc[:, 0] + 9 * (np.arange(30) == 0))
    assert not cluspca(data, 3, 2, method="FKM", nstart=1, seed=1).departures
    seen = set()
    for seed in range(12):
        boot = bootstrap(data, 3, 2, "FKM", nboot=1, nstart=1, seed=seed)
        n_lacking = sum(1 not in rows for rows in (boot.index1, boot.index2))
        assert sum("(null-space)" in line for line in lines_of(boot)) == min(n_lacking, 1)
        seen.add(n_lacking)
    assert seen == {0, 1, 2}


def test_the_fits_for_every_number_of_clusters_count():
    for counts, named in [([3, 4], False), ([3, 2], True), ([2, 3], True)]:
        boot = global_bootclus(THIRDS, counts, 2, "clusCA", nboot=1, nstart=1, seed=1)
        assert ("axis-of-noise" in boot.departures) == named


def test_departures_come_back_from_other_processes():
    with parallel_config("loky", n_jobs=2):
        boot = global_bootclus(RARE, 3, 2, alpha=1, nboot=2, nstart=2, seed=1)
    assert {"tandem-starts-tie", "global-constant-in-resample"} <= set(boot.departures)


def test_a_bootstrap_that_r_lacks_makes_no_claim_about_r():
    assert lines_of(global_bootclus(RARE, 3, 1, "CDPCA", nboot=2, nstart=1, seed=1)) == []
    assert lines_of(global_stability(ReducedKMeans(n_init=1), RARE, 3, 2, nboot=2, seed=1)) == []


def test_estimators_make_no_claim_about_r():
    assert lines_of(tune(ReducedKMeans(alpha=0, n_init=1), TALL, [2, 3], 2, seed=1)) == []
