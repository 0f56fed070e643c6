"""Wrong ports whose results are sound enough to tempt a pass. Each fails, live and from the recording."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from pyclustrd import RRandom, cluspca
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.r.values import fields_of, stored_fields
from pyclustrd.rbase.rotation import varimax

from .examples import ECO, IDENTICAL, KNOWN, RAW_FKM, TIES, call

SEVEN = call("cluspca", ECO, nclus=7, ndim=4, nstart=1)
SHIFTED = call("cluspca", ECO + 1000, nclus=5, ndim=2, nstart=1, **RAW_FKM)
VARIMAX = call("cluspca", ECO, nclus=5, ndim=3, nstart=1, rotation="varimax")
# Ratings, on which a rounding error in the data decides where the start ends.
RATINGS = call("cluspca", (ECO.iloc[:, :3].rank() // 26).to_numpy(), 37, nclus=7, ndim=2, nstart=1)


def claiming(result, **changes):
    """The result with the call's own settings, so that it does not give itself away."""
    return replace(result, **{name: value for name, value in changes.items() if name in fields_of(result)})


def another_seed(port, case, data, seed, **arguments):
    if isinstance(seed, RRandom):
        seed.runif(1)
        return port(data, seed=seed, **arguments)
    result = claiming(port(data, seed=seed + 2, **arguments), seed=seed)
    if hasattr(result, "clusobjbest"):
        return replace(result, clusobjbest=replace(result.clusobjbest, seed=seed))
    return result


def ignores_its_seed(port, case, data, seed, **arguments):
    return port(data, **arguments)


_CALLS = count(100)


def drifts(port, case, data, seed, **arguments):
    """Another start each time, with the seed that was asked for in its result."""
    return replace(port(data, seed=next(_CALLS), **arguments), seed=seed)


def wrong_on_these_very_data(port, case, data, seed, **arguments):
    """Right on every nudged table, which is how a tie looks from the port's side."""
    exact = np.array_equal(data, case.data)
    return replace(port(data, seed=seed + 2 * exact, **arguments), seed=seed)


def other_data(port, case, data, **arguments):
    """The right fit of other data, with the data that it was given in its result."""
    return claiming(port(np.abs(data) ** 1.01, **arguments), odata=data)


def rows_reversed(port, case, data, **arguments):
    return claiming(port(np.asarray(data)[::-1], **arguments), odata=data)


def with_other(**changes):
    def wrong(port, case, data, **arguments):
        asked = {name: case.arguments[name] for name in changes if name in case.arguments}
        return claiming(port(data, **{**arguments, **changes}), **asked)

    return wrong


def with_fields(**changes):
    def wrong(port, case, data, **arguments):
        result = port(data, **arguments)
        return replace(result, **{name: change(result) for name, change in changes.items()})

    return wrong


def five_clusters_for_three(port, case, data, **arguments):
    return replace(port(data, **{**arguments, "nclus": 5}), criterion=-5.0)


def three_fields_only(port, case, data, **arguments):
    fit = port(data, **arguments)
    return {"cluster": fit.cluster, "attcoord": fit.attcoord, "criterion": fit.criterion}


def varimax_twice(port, case, data, **arguments):
    """All fields follow from the loadings, which have gone a little further than R's varimax goes."""
    fit = port(data, **arguments)
    turn = fit.attcoord.T.to_numpy() @ varimax(fit.attcoord.to_numpy())
    turned = {name: getattr(fit, name) @ turn for name in ("attcoord", "obscoord", "centroid")}
    return replace(fit, **turned)


def writes_to_its_input(port, case, data, **arguments):
    data **= 1.01
    return port(data, **arguments)


def refuses(words):
    def wrong(port, case, data, **arguments):
        raise ValueError(words)

    return wrong


def worse_cell(result):
    grid = result.grid.copy()
    grid.iloc[np.unravel_index(np.nanargmin(grid), grid.shape)] -= 1e-6
    return grid


def swapped(*names):
    return with_fields(**{a: lambda result, b=b: getattr(result, b) for a, b in (names, names[::-1])})


WRONG = {
    "ignores-its-seed": (SEVEN, ignores_its_seed),
    "junk-beside-a-tie": (
        TIES["cdpca"],
        with_fields(
            U=lambda fit: fit.U * 0, Y=lambda fit: fit.Y * 0, Enorm=lambda _: -1.0, bcdev=lambda _: 999.0
        ),
    ),
    "five-clusters-for-three": (KNOWN["rotation-of-one-axis"], five_clusters_for_three),
    "no-best-fit": (
        KNOWN["first-cell-skipped"],
        with_fields(nclusbest=lambda _: 99, clusobjbest=lambda _: None),
    ),
    "three-fields-only": (SEVEN, three_fields_only),
    "another-seed": (SEVEN, another_seed),
    "another-seed-beside-a-tie": (RATINGS, another_seed),
    "another-seed-where-r-is-wrong": (SHIFTED, another_seed),
    "another-seed-where-r-stops": (
        call("cluspca", ECO * 1e4, nclus=7, ndim=4, scale=False, nstart=1),
        another_seed,
    ),
    "another-seed-for-one-component": (call("CDpca", ECO, P=7, Q=1, r=1), another_seed),
    "another-seed-in-the-grid": (
        call("tuneclus", ECO, nclusrange=[2, 7], ndimrange=[2, 4], nstart=1),
        another_seed,
    ),
    "another-seed-for-the-resamples": (KNOWN["global-constant-in-resample"], another_seed),
    "drifts": (SEVEN, drifts),
    "drifts-beside-a-tie": (TIES["cdpca"], drifts),
    "wrong-on-these-very-data": (SEVEN, wrong_on_these_very_data),
    "other-data-where-r-is-wrong": (SHIFTED, other_data),
    "other-data-beside-a-tie": (TIES["cdpca"], other_data),
    "other-data-for-one-cluster": (KNOWN["one-cluster"], other_data),
    "other-data-in-a-bootstrap": (KNOWN["global-raw-distance"], with_other(scale=False)),
    "rows-reversed": (KNOWN["rotation-of-one-axis"], rows_reversed),
    "fewer-starts": (
        call("cluspca", ECO * 1e4, nclus=7, ndim=4, scale=False, nstart=5),
        with_other(nstart=1),
    ),
    "fewer-steps": (call("CDpca", ECO, P=7, Q=1, r=1), with_other(maxit=1)),
    "rkm-for-fkm": (KNOWN["eigenvalues-by-magnitude"], with_other(method="RKM")),
    "no-rotation": (VARIMAX, with_other(rotation="none")),
    "promax-for-varimax": (VARIMAX, with_other(rotation="promax")),
    "varimax-twice": (VARIMAX, varimax_twice),
    "solution-of-another-fit": (SEVEN, with_fields(solution=lambda _: cluspca(ECO, 7, 4, seed=3).solution)),
    "a-cell-that-is-not-the-best": (IDENTICAL["tuneclus"], with_fields(grid=worse_cell)),
    "resamples-swapped-beside-a-tie": (TIES["global"], swapped("index1", "index2")),
    "labels-swapped-beside-a-tie": (TIES["global"], swapped("clust1", "clust2")),
    "labels-swapped-where-r-is-wrong": (KNOWN["local-raw-distance"], swapped("clust1", "clust2")),
    "claims-too-few-rows": (SEVEN, refuses("nclus=7 is more than the 3 distinct rows")),
    "claims-a-perfect-fit": (SHIFTED, refuses("any partition has an axis that scores zero")),
    "claims-a-bad-count": (SEVEN, refuses("nstart must be at least 1")),
    "claims-too-few-rows-in-a-cell": (IDENTICAL["tuneclus"], refuses("more than the 3 distinct rows")),
    "writes-to-its-input": (SEVEN, writes_to_its_input),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_port_fails(name, parity, remembering_r):
    case, wrong = WRONG[name]
    right = parity.check(case)

    def port(data, **arguments):
        return wrong(case.definition.port, case, data, **arguments)

    for live in {False, right.live}:
        faulty = replace(case, function=replace(case.definition, port=port), data=case.data.copy())
        outcome = judge(faulty, right.theirs, live=live)
        assert not outcome.passed, outcome.explain()


@pytest.mark.parametrize("entry", ["tandem-starts-tie", "global-raw-distance", "asymmetric-eigenproblem"])
def test_a_port_that_copies_a_fault_of_r_fails(entry, parity):
    case = KNOWN[entry]
    right = parity.check(case)
    copied = {**stored_fields(right.ours), **right.theirs.value, "seed": case.seed}
    if case.function_name == "cluspca":
        copied["odata"] = case.data
    else:  # R's names are text
        copied |= {name: np.asarray(copied[name]) for name in ("rand", "moc")}
    faulty = replace(case, function=replace(case.definition, port=lambda data, **arguments: copied))
    for live in {False, right.live}:
        outcome = judge(faulty, right.theirs, live=live)
        assert outcome.comparison.identical
        assert not outcome.passed
        assert (
            f"repeats a fault of R ({entry})" in outcome.reason or "best for the partition" in outcome.reason
        )


def test_the_ratings_are_a_tie(parity):
    assert parity.check(RATINGS).verdict.value == "exact tie"
