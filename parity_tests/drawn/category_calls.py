"""Strategies for calls on tables with categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from .calls import SEEDS, Call, distinct, mostly

KINDS = ("planted", "structureless", "binary", "ratings", "rare levels", "whole numbers")
MIXED, CATEGORICAL = ("mixedRKM", "mixedFKM"), ("clusCA", "iFCB", "MCAk")


@dataclass(frozen=True)
class Survey:
    kind: str
    n_rows: int
    n_factors: int
    n_numeric: int
    seed: int

    def values(self):
        random = np.random.default_rng(self.seed)
        groups = random.integers(
            1 if self.kind == "structureless" else random.integers(2, 5), size=self.n_rows
        )
        columns = {f"q{number}": self._factor(groups, random) for number in range(self.n_factors)}
        for number in range(self.n_numeric):
            noisy = 2 * random.normal(size=4)[groups] + random.normal(size=self.n_rows)
            columns[f"x{number}"] = (10 * noisy + 50).round(0 if self.kind == "whole numbers" else 3)
        return pd.DataFrame(columns).iloc[:, random.permutation(len(columns))]

    def _factor(self, groups, random):
        count = {"binary": 2, "ratings": 5}.get(self.kind) or random.integers(2, 6)
        chances = random.dirichlet(np.full(count, 0.3 if self.kind == "rare levels" else 1.5), 4)
        codes = (random.random(len(groups))[:, None] > chances.cumsum(axis=1)[groups]).sum(axis=1)
        codes[0] = (codes[1] + 1) % count  # never a single level
        if self.kind == "whole numbers" and not self.n_numeric:
            return codes**2
        factor = pd.Categorical.from_codes(codes, list("ebdac")[:count], ordered=self.kind == "ratings")
        return factor if self.kind == "rare levels" else factor.remove_unused_categories()


@st.composite
def surveys(draw, rows, method):
    n_numeric = draw(st.integers(1, 4)) if method in MIXED else 0
    n_rows, n_factors = draw(st.integers(*rows)), draw(st.integers(1 if n_numeric else 3, 7))
    return Survey(draw(st.sampled_from(KINDS)), n_rows, n_factors, n_numeric, draw(st.integers(0, 2**31)))


@st.composite
def models(draw, methods):
    model = {"method": draw(st.sampled_from(methods)), "nstart": draw(st.integers(1, 3))}
    if model["method"] == "MCAk":
        model["alphak"] = draw(mostly(0.5, 0.2, 0.8, 0.95, 1))
    if model["method"] in MIXED:
        model |= {"alpha": draw(mostly(None, 0.25, 0.75, 1))}
        model |= {name: draw(mostly(True, False)) for name in ("center", "scale")}
    return model


@st.composite
def _fits(draw, function, methods, rows):
    model, nclus = draw(models(methods)), draw(st.integers(2, 6))
    table = draw(surveys(rows, model["method"]))
    most = min(table.n_factors + table.n_numeric, nclus - draw(mostly(1, int(function == "cluspcamix"))))
    arguments = {"nclus": nclus, "ndim": draw(st.integers(1, most)), **model}
    if function == "clusmca":
        arguments["gamma"] = draw(mostly(True, False))
    else:
        arguments["rotation"] = draw(mostly("none", "varimax", "promax"))
    if draw(mostly(False, True)):
        arguments["smartStart"] = [1 + row % nclus for row in range(table.n_rows)]
    return Call(function, table, arguments, draw(SEEDS), draw(mostly(False, True)))


def clusmca_calls(rows):
    return _fits("clusmca", CATEGORICAL, rows)


def cluspcamix_calls(rows):
    return _fits("cluspcamix", MIXED, rows)


@st.composite
def category_tuneclus_calls(draw, rows):
    model, clusters = draw(models(MIXED + CATEGORICAL)), draw(distinct(2, 5))
    arguments = {
        "nclusrange": clusters,
        "ndimrange": draw(distinct(1, min(2, max(clusters) - 1))),
        "criterion": draw(st.sampled_from(["asw", "ch", "crit"])),
        "dst": draw(mostly("full", "low")),
        **model,
    }
    return Call(
        "tuneclus", draw(surveys(rows, model["method"])), arguments, draw(SEEDS), draw(mostly(False, True))
    )


@st.composite
def category_bootstrap_calls(draw, rows):
    model, clusters = draw(models(MIXED + CATEGORICAL)), draw(distinct(2, 4))
    function = draw(st.sampled_from(["global_bootclus", "local_bootclus"]))
    arguments = {
        **({"nclusrange": clusters} if function == "global_bootclus" else {"nclus": clusters[0]}),
        "ndim": draw(st.none() | st.integers(1, min(2, min(clusters) - 1))),
        "nboot": 1,
        **model,
    }
    return Call(
        function, draw(surveys(rows, model["method"])), arguments, draw(SEEDS), draw(mostly(False, True))
    )
