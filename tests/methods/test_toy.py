"""A whole method in one file. Its objective rises, and it has its own option and rule for new rows."""

import json
from dataclasses import dataclass, replace

import numpy as np
import pytest

from pyclustrd import datasets, tune
from pyclustrd.cli import main
from pyclustrd.core.inputs import check_number
from pyclustrd.fitting.declaration import SCALE, Method, Option
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.estimator import Clusterer
from pyclustrd.fitting.model import Rule
from pyclustrd.fitting.search import Search
from pyclustrd.fitting.solution import Result, Solution
from pyclustrd.methods import METHODS, declare
from pyclustrd.solvers.principal import principal_axes


@dataclass(frozen=True, eq=False, kw_only=True)
class BetweenCuts(Rule, kind="between cuts"):
    cuts: np.ndarray

    def labels(self, projected, model):
        return np.searchsorted(self.cuts, projected[:, 0])


@dataclass(eq=False, repr=False, kw_only=True)
class SliceSearch(Search):
    """Cuts the first principal component at its quantiles, each raised to the power `skew`."""

    scale: bool = True
    skew: float = 1.0

    def solve(self, data):
        n_clusters, n_axes = self._counts(data)
        encoded = standardise(data, scale=self.scale)
        loadings = principal_axes(encoded.points)[1][:, :n_axes]
        scores = encoded.matrix @ loadings
        shares = (np.arange(1, n_clusters) / n_clusters) ** check_number("skew", self.skew, 0.5, 2)
        cuts = np.quantile(scores[:, 0], shares, method="midpoint")
        return Solution.of(
            encoded,
            np.searchsorted(cuts, scores[:, 0]),
            loadings,
            method="Slices",
            objective=float(np.ptp(cuts)),
            objective_name="spread of the cuts",
            higher_is_better=True,
            rule=BetweenCuts(cuts=cuts),
        )


class Slices(SliceSearch, Clusterer):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class SlicesResult(Result):
    solution: Solution


def slices(data, nclus, ndim, nstart, seed, scale=True, skew=1.0):
    return SlicesResult(replace(SliceSearch(nclus, ndim, scale=scale, skew=skew).solve(data), first_label=1))


@pytest.fixture
def toy():
    skew = Option("skew", float, "Above 1 makes the first slices smaller.")
    yield declare(Method("slices", SliceSearch, Slices, options=(SCALE, skew), function=slices))
    del METHODS["slices"]


def test_it_passes_the_common_checks(toy, common_check):
    common_check(toy)


def test_it_is_tuned_towards_a_higher_objective(toy):
    assert tune(Slices(), datasets.economies(), [3, 6, 4], 2, "crit").nclusbest == 6


@pytest.mark.parametrize("way", [[], ["--like-r"]])
def test_its_option_is_on_the_command_line(toy, capsys, way):
    assert main(["fit", "economies", "-m", "slices", "--skew", "2", "--json", *way]) == 0
    assert json.loads(capsys.readouterr().out)["sizes"] == [9, 25, 43]
    assert main(["fit", "economies", "--skew", "2", *way]) == 2
    assert "--skew applies to slices, not to rkm" in capsys.readouterr().err
