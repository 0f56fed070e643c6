"""Arguments as an R script gives them."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import ReducedKMeans, clusmca, cluspca, cluspcamix, datasets, kmeans, load, prcomp, tuneclus

ECO = datasets.economies().iloc[:, :5]
THIRDS = ECO.apply(pd.qcut, q=3, labels=list("abc"))
BRIEF = {"nstart": 1, "seed": 1}


@pytest.mark.parametrize(
    ("function", "data", "given", "meant"),
    [
        (cluspca, ECO, ["RKM", "FKM"], "RKM"),
        (cluspca, ECO, ("FKM", "RKM"), "FKM"),
        (cluspca, ECO, "F", "FKM"),
        (cluspcamix, ECO, np.array(["mixedRKM", "mixedFKM"]), "mixedRKM"),
        (cluspcamix, ECO, "mixedF", "mixedFKM"),
        (clusmca, THIRDS, ["clusCA", "iFCB", "MCAk"], "clusCA"),
        (clusmca, THIRDS, "i", "iFCB"),
    ],
)
def test_a_method_is_the_first_of_several_or_is_begun(function, data, given, meant):
    assert function(data, 3, 2, method=given, **BRIEF).method == meant


def test_letter_case_decides_between_two_beginnings():
    tuned = tuneclus(THIRDS, 3, 2, "M", "a", "l", **BRIEF)
    assert (tuned.clusobjbest.method, tuned.crit, tuned.dst) == ("MCAk", "asw", "low")


def test_fitted_matches_its_choice():
    for fit in (cluspca(ECO, 3, 2, **BRIEF), kmeans(ECO, 3, seed=1)):
        assert fit.fitted("cl").equals(fit.cluster)
        assert fit.fitted(["centers", "classes"]).equals(fit.fitted())


@pytest.mark.parametrize("center", [True, False, ECO.median()], ids=["means", "raw", "medians"])
@pytest.mark.parametrize("scale", [True, False, ECO.max().tolist()], ids=["spreads", "raw", "maxima"])
def test_vectors_are_the_same_as_scaling_first(center, scale, tmp_path):
    scaled = ECO - (ECO.mean() if center is True else center)
    scaled /= np.sqrt((scaled**2).sum() / 76) if scale is True else scale or 1
    fit = cluspca(ECO, 3, 2, center=center, scale=scale, **BRIEF)
    np.testing.assert_allclose(
        fit.obscoord, cluspca(scaled, 3, 2, center=False, scale=False, **BRIEF).obscoord
    )
    assert ("not centred" in repr(fit), "not scaled" in repr(fit)) == (center is False, scale is False)
    fit.save(tmp_path / "fit.json")
    np.testing.assert_allclose(load(tmp_path / "fit.json").transform(ECO), fit.obscoord)
    pca = prcomp(ECO, center=center, scale=scale)
    np.testing.assert_allclose(pca.predict(ECO), scaled @ pca.rotation, atol=1e-10)
    model = ReducedKMeans(3, 2, center=center, scale=scale, n_init=1, random_state=0).fit(ECO)
    np.testing.assert_allclose(model.transform(ECO), scaled @ model.components_.T, atol=1e-10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tuneclus(ECO, criterion="c"), "could mean 'ch' or 'crit'"),
        (lambda: cluspca(ECO, 3, method=[]), "method must be one of"),
        (lambda: cluspca(ECO, 3, method=""), "method must be one of"),
        (lambda: kmeans(ECO, 3, algorithm=["Lloyd", "Forgy"]), "must be a single choice"),
        (lambda: cluspca(ECO, 3, center=[1, 2]), "a number for each of the 5 columns"),
        (lambda: cluspca(ECO, 3, center=ECO.mean()[::-1]), "another order than the data"),
        (lambda: prcomp(ECO, scale=[1, 1, np.nan, 1, 1]), "scale cannot be nan, as it is for column"),
        (
            lambda: prcomp(ECO.assign(rent=2), center=[2] * 5, scale=True),
            r"'rent' is constant \(every row is 2\)",
        ),
        (lambda: cluspcamix(ECO, 3, center=ECO.mean()), "center must be True or False, not"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
