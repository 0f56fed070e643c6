"""tuneclus and the two bootstraps, and their entries in the register."""

from dataclasses import replace

import numpy as np
import pytest

from pyclustrd import RRandom, datasets, global_bootclus, local_bootclus, tuneclus
from pyclustrd.parity import Verdict
from pyclustrd.parity.engine import judging

ECONOMIES = datasets.economies()
BOOTSTRAPS = pytest.mark.parametrize("bootstrap", [global_bootclus, local_bootclus])
BRIEF = {"nboot": 3, "nstart": 3}
# Four clusters far apart. Whole numbers, so that every platform has the same bits.
PLANTED = 60 * np.eye(4)[np.arange(40) % 4] + np.arange(160).reshape(40, 4) ** 2 % 11


def assert_agrees(outcome):
    assert outcome.verdict.agreed, outcome.explain()


def assert_known(outcome, name):
    assert outcome.verdict is Verdict.KNOWN, outcome.explain()
    assert name in [entry.name for entry in outcome.differences], outcome.explain()


def rejudged(outcome, **wrong_fields):
    """The verdict on a port that returns these fields."""
    wrong = replace(outcome.ours, **wrong_fields)

    def port(data, seed, **arguments):
        outcome.case.run_port(seed)  # advances a stream
        return wrong

    faulty = replace(outcome.case, function=replace(outcome.case.definition, port=port))
    return judging.judge(faulty, outcome.theirs).verdict


def test_the_grid_of_the_economies(parity):
    outcome = parity.check(tuneclus, ECONOMIES, range(3, 8), range(2, 5), seed=1234)
    assert_agrees(outcome)
    assert outcome.ours.grid.count().sum() == 12
    assert rejudged(outcome, grid=outcome.ours.grid + 1e-7) is Verdict.MISMATCH
    assert rejudged(outcome, cluasw=outcome.ours.cluasw[::-1]) is Verdict.MISMATCH


@pytest.mark.parametrize(
    "options",
    [
        {"method": "FKM", "criterion": "asw", "dst": "low"},
        {"method": "FKM", "criterion": "ch", "dst": "full", "center": False},
        {"criterion": "ch", "dst": "low", "rotation": "promax"},
        {"criterion": "crit", "alpha": 0.3, "scale": False},
        {"dst": "low", "rotation": "varimax", "smartStart": np.arange(77) % 4 + 1},
    ],
    ids=["asw-low", "ch-full", "ch-low", "crit", "smart-start"],
)
def test_tuneclus_options(parity, options):
    nclusrange = [4] if "smartStart" in options else [5, 4]
    assert_agrees(parity.check(tuneclus, ECONOMIES, nclusrange, [2, 3], nstart=4, seed=2, **options))


def test_cells_chain_through_a_stream_and_the_scored_fit_is_kept(parity):
    outcome = parity.check(tuneclus, ECONOMIES, [6, 7], [2, 3], criterion="crit", nstart=1, seed=RRandom(1))
    assert_known(outcome, "refit-not-scored")
    other = tuneclus(ECONOMIES, outcome.ours.nclusbest, outcome.ours.ndimbest, nstart=1, seed=9).clusobjbest
    assert rejudged(outcome, clusobjbest=other) is Verdict.MISMATCH


@pytest.mark.parametrize("nclusrange", [[4, 5], [2, 3, 5, 4]], ids=["wrong-cell", "crash"])
def test_tied_cells(parity, nclusrange):
    outcome = parity.check(tuneclus, PLANTED, nclusrange, [1, 2, 3], nstart=10, seed=1)
    assert_known(outcome, "tied-cells")
    assert (outcome.theirs.error is None) == (len(nclusrange) == 2)
    assert rejudged(outcome, nclusbest=5) is Verdict.MISMATCH


def test_first_cell_skipped(parity):
    assert_known(parity.check(tuneclus, ECONOMIES, [2, 3], 2, nstart=1, seed=1), "first-cell-skipped")


@pytest.mark.parametrize("seed", [1, RRandom(2)], ids=["seed", "stream"])
def test_global_bootstrap_of_unscaled_rkm(parity, seed):
    outcome = parity.check(global_bootclus, ECONOMIES, [3, 4, 5], scale=False, **BRIEF, seed=seed)
    assert_agrees(outcome)
    assert rejudged(outcome, moc=outcome.ours.moc + 1e-7) is Verdict.MISMATCH


@pytest.mark.parametrize("seed", [1, RRandom(2)], ids=["seed", "stream"])
def test_only_rounding_parts_the_two_where_a_refill_splits_equal_rows(parity, seed):
    """In one resample of each, an empty cluster takes one copy of a row, and so two centres coincide."""
    outcome = parity.check(global_bootclus, ECONOMIES, 6, scale=False, **BRIEF, seed=seed)
    assert outcome.verdict is (Verdict.IDENTICAL if seed == 1 else Verdict.TIE)
    assert (np.abs(outcome.ours.rand.to_numpy() - outcome.theirs.value["rand"].to_numpy()) > 1e-9).sum() <= 1


@pytest.mark.parametrize(
    ("nclus", "alpha", "seed"),
    [(3, None, 1), (5, None, RRandom(2)), (4, 0.5, 3)],
    ids=["seed", "stream", "alpha"],
)
def test_local_bootstrap_of_unscaled_rkm(parity, nclus, alpha, seed):
    outcome = parity.check(local_bootclus, ECONOMIES, nclus, alpha=alpha, scale=False, **BRIEF, seed=seed)
    assert_agrees(outcome)
    assert rejudged(outcome, Jaccard=outcome.ours.Jaccard.iloc[:, ::-1]) is Verdict.MISMATCH


@BOOTSTRAPS
@pytest.mark.parametrize(
    "options",
    [{}, {"method": "FKM", "center": False}, {"alpha": 0.3, "scale": False}],
    ids=["rkm", "fkm", "alpha"],
)
def test_other_models_have_the_fits_of_r_and_reassign_by_them(parity, bootstrap, options):
    kind, scores = ("global", "rand") if bootstrap is global_bootclus else ("local", "Jaccard")
    outcome = parity.check(
        bootstrap, ECONOMIES, [3, 4] if kind == "global" else 4, 2, **options, **BRIEF, seed=4
    )
    assert_known(outcome, f"{kind}-raw-distance")
    moved = outcome.ours.clust2.copy()
    moved.flat[0] = moved.flat[0] % 3 + 1
    assert rejudged(outcome, clust2=moved) is Verdict.MISMATCH
    assert rejudged(outcome, **{scores: getattr(outcome.ours, scores) + 1e-7}) is Verdict.MISMATCH


def test_two_clusters_get_no_correction(parity):
    outcome = parity.check(global_bootclus, ECONOMIES, 2, scale=False, **BRIEF, seed=1)
    assert_known(outcome, "yates-correction")
    assert rejudged(outcome, moc=outcome.ours.moc + 1e-7) is Verdict.MISMATCH


@BOOTSTRAPS
def test_a_column_that_is_constant_in_a_resample(parity, bootstrap):
    outcome = parity.check(bootstrap, ECONOMIES.assign(rare=np.arange(77) == 0), 3, 2, **BRIEF, seed=1)
    assert_known(outcome, bootstrap.__name__.replace("_bootclus", "-constant-in-resample"))


def test_more_dimensions_than_clusters(parity):
    outcome = parity.check(global_bootclus, ECONOMIES, [2, 4], 3, **BRIEF, seed=1)
    assert_known(outcome, "global-many-dimensions")
