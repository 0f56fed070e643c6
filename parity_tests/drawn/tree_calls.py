"""Strategies for dist, hclust and cutree, on tables that are full of equal distances."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from pyclustrd import dist, hclust, scale
from pyclustrd.parity import Case
from pyclustrd.rbase.agglomeration import METHODS
from pyclustrd.rbase.distances import METRICS


@dataclass(frozen=True)
class Answers:
    n_rows: int
    n_columns: int
    n_levels: int
    form: str
    seed: int

    def values(self):
        random = np.random.default_rng(self.seed)
        values = 1.0 * random.integers(self.n_levels, size=(self.n_rows, self.n_columns))
        values[:2] = [[0], [1]]
        if self.form == "gaps":
            values[2:][random.random(values[2:].shape) < 0.2] = np.nan
        # Equal distances between scaled values, or tenths, are equal only up to rounding.
        return {"scaled": scale(values), "tenths": (values - 1) / 10}.get(self.form, values)


@dataclass(frozen=True)
class TreeCall:
    function: str
    answers: Answers
    measure: dict
    power: int = 1
    method: str = ""
    weighted: bool = False
    shares: tuple = ()  # of the merges, at which to cut
    by_height: bool = False

    def case(self):
        data, arguments = self.answers.values(), self.measure
        if self.function in ("hclust", "cutree"):
            members = {"members": 1 + np.arange(len(data)) % 3} if self.weighted else {}
            data, arguments = dist(data, **arguments) ** self.power, {"method": self.method, **members}
        if self.function == "cutree":
            data = hclust(data, **arguments)
            steps = [int(share * (len(data.height) - 1)) for share in self.shares]
            by_height = self.by_height and (np.diff(data.height) >= 0).all()
            arguments = {"h": data.height[steps]} if by_height else {"k": [step + 1 for step in steps]}
        return Case(self.answers.form, self.function, data, arguments)


def answers(rows, *forms):
    sizes = st.integers(*rows), st.integers(1, 8), st.sampled_from([2, 3, 5])
    return st.builds(
        Answers, *sizes, st.sampled_from(["raw", "scaled", "tenths", *forms]), st.integers(0, 2**31)
    )


def measures(metrics):
    return st.fixed_dictionaries(
        {"method": st.sampled_from(metrics), "p": st.sampled_from([0.5, 1, 2, 3, 1.7])}
    )


def dist_calls(rows):
    return st.builds(TreeCall, st.just("dist"), answers(rows, "gaps"), measures(METRICS))


def hclust_calls(rows, function="hclust", **more):
    measure = measures([metric for metric in METRICS if metric != "canberra"])  # two rows of zeros have none
    how = st.sampled_from([1, 2]), st.sampled_from(METHODS), st.booleans()
    return st.builds(TreeCall, st.just(function), answers(rows), measure, *how, **more)


def cutree_calls(rows):
    shares = st.lists(st.floats(0, 1), min_size=1, max_size=3).map(tuple)
    return hclust_calls(rows, "cutree", shares=shares, by_height=st.booleans())
