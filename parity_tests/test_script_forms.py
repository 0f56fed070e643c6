"""Arguments in the forms that R scripts give them: shortened or pasted choices, and vectors for scaling."""

import pytest

from pyclustrd import (
    RRandom,
    clusmca,
    cluspca,
    cluspcamix,
    global_bootclus,
    kmeans,
    local_bootclus,
    prcomp,
    tuneclus,
)
from pyclustrd.parity import Verdict
from pyclustrd.parity.engine.audits import audit
from pyclustrd.parity.engine.checks import STRICT

from .examples import SMALL

BRIEF = {"nstart": 1, "seed": 1}
HALVES = SMALL.gt(SMALL.median()).astype(int).astype(str).astype("category")
ALL_METHODS = ["RKM", "FKM", "mixedRKM", "mixedFKM", "clusCA", "iFCB", "MCAk"]
# Whole numbers, so that every platform has the same bits.
MIDDLES, WIDTHS = SMALL.median().round(), (SMALL.max() - SMALL.min()).round()
SCALINGS = {
    "both": {"center": MIDDLES, "scale": WIDTHS.to_numpy()},
    "center": {"center": MIDDLES.tolist(), "scale": True},
    "scale": {"center": True, "scale": WIDTHS},
}


def test_choices_that_are_shortened_or_pasted(parity, assert_identical):
    assert_identical(
        parity.check(cluspca, SMALL, 3, 2, method=["RKM", "FKM"], **BRIEF),
        parity.check(cluspca, SMALL, 3, 2, method="F", **BRIEF),
        parity.check(cluspcamix, SMALL.assign(rent=HALVES.rent), 3, 2, ["mixedRKM", "mixedFKM"], **BRIEF),
        parity.check(clusmca, HALVES, 3, 2, "iF", **BRIEF),
        parity.check(kmeans, SMALL, 3, algorithm="L", seed=1),
        parity.check(kmeans, SMALL, 3, algorithm=["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"], seed=1),
        parity.check(tuneclus, SMALL, [3, 4], 2, ALL_METHODS, "cr", ["low", "full"], **BRIEF),
        parity.check(tuneclus, SMALL, [3, 4], 2, "F", "a", "l", **BRIEF),
        parity.check(global_bootclus, SMALL, 3, 2, ALL_METHODS, 2, scale=False, **BRIEF),
        parity.check(local_bootclus, SMALL, 3, 2, "R", False, nboot=2, **BRIEF),
    )


def test_a_beginning_that_r_finds_in_several_spellings(parity):
    for outcome in (
        parity.check(cluspca, SMALL, 3, 2, method="f", **BRIEF),
        parity.check(tuneclus, HALVES, 3, 2, method="clus", **BRIEF),
        parity.check(kmeans, SMALL, 3, algorithm="l", seed=1),
    ):
        assert [entry.name for entry in outcome.differences] == ["letter-case"]


@pytest.mark.parametrize("form", SCALINGS)
def test_vectors_for_center_and_scale(parity, assert_identical, form):
    scaling = SCALINGS[form]
    assert_identical(
        parity.check(prcomp, SMALL, **scaling),
        parity.check(cluspca, SMALL, 3, 2, **scaling, **BRIEF),
        parity.check(
            cluspca, SMALL, 3, 2, method="FKM", rotation="varimax", **scaling, nstart=2, seed=RRandom(1)
        ),
        parity.check(tuneclus, SMALL, [3, 4], 2, **scaling, **BRIEF),
    )
    for bootstrap in (global_bootclus, local_bootclus):
        assert parity.check(bootstrap, SMALL, 3, 2, nboot=2, **scaling, **BRIEF).verdict is Verdict.KNOWN


@pytest.mark.parametrize("function", [prcomp, cluspca])
def test_the_audit_sees_a_vector_taken_for_a_flag(parity, function):
    arguments = {"nclus": 3, "ndim": 2, **BRIEF} if function is cluspca else {}
    case = parity.check(function, SMALL, **SCALINGS["both"], **arguments).case
    for name in ("center", "scale"):
        wrong = function(SMALL, **SCALINGS["both"] | {name: True}, **arguments)
        assert {check.name for check in audit(case, wrong, STRICT) if not check.passed} > {name}
