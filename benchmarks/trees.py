"""Trees of five-point answers, against R's hclust and SciPy's linkage."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

import pyclustrd
from benchmarks.data import generated
from benchmarks.measure import duration, in_r, timed
from pyclustrd.core.arrays import Floats
from pyclustrd.rbase.agglomeration import METHODS

_IN_SCIPY = {"ward.D2": "ward", "ward.D": "ward", "mcquitty": "weighted"}
# R's clock counts milliseconds, so a small tree is grown many times.
_IN_R = """{{
  seconds <- system.time(for (each in 1:{repeats}) tree <- hclust(dist(X), "{method}"))[["elapsed"]]
  list(seconds = seconds / {repeats}, values = c(t(tree$merge), tree$height, tree$order))
}}"""


def _ours(answers: Floats, method: str) -> Any:
    return pyclustrd.hclust(pyclustrd.dist(answers), method)


def _scipys(answers: Floats, method: str) -> Any:
    return linkage(pdist(answers), _IN_SCIPY.get(method, method))


def trees() -> Iterator[dict[str, Any]]:
    """`hclust(dist(x), method)` on five-point answers, against R and SciPy"""
    for shape, methods in {
        (50, 10): ["ward.D2", "single"],
        (300, 10): ["ward.D2", "single"],
        (2500, 20): METHODS,
        (7000, 8): ["ward.D2", "single"],
    }.items():
        answers = np.round(generated(*shape, planted=True) + 3).clip(1, 5)
        for method in methods:
            _ours(answers[:3], method)
            theirs = in_r(answers, _IN_R.format(method=method, repeats=max(10**7 // shape[0] ** 2 // 4, 1)))
            repeats = 3 if shape[0] > 1000 else 15
            ours, tree = timed(partial(_ours, answers, method), repeats)
            scipys = timed(partial(_scipys, answers, method), repeats)[0]
            same = np.array_equal(
                theirs.values, np.concatenate([tree.merge.ravel(), tree.height, tree.order])
            )
            yield {
                "data": "{:,} x {}".format(*shape),
                "method": method,
                "pyclustrd": duration(ours),
                "times faster than R": round(theirs.seconds / ours, 1),
                "times faster than SciPy": round(scipys / ours, 1),
                "R's tree, bit for bit": "yes" if same else "no",
            }
