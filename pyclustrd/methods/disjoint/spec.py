"""The specification of CDPCA."""

from functools import partial

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import Data, check_data
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import Solution
from pyclustrd.fitting.spec import JointSpec, effort_spent
from pyclustrd.methods.disjoint.solution import disjoint_solution
from pyclustrd.solvers.canonical import by_size
from pyclustrd.solvers.search import disjoint_optimum


class DisjointSpec(JointSpec):
    _read = staticmethod(check_data)  # a factor's levels would be dealt out to several components

    def solve(self, data: Data) -> Solution:
        counts = self._counts(data)
        with parallel.single_blas_thread():
            encoded = standardise(data, ddof=0)
            best = self._run(partial(disjoint_optimum, encoded.points, *counts), encoded, *counts)
            order = np.argsort(-best.scores.var(axis=0), kind="stable")
            more = effort_spent(best, variable_labels=np.argsort(order)[best.groups])
            return disjoint_solution(
                encoded, by_size(best.labels), best.loadings.T, best.scores, order, **more
            )

    def _losses(self, fit: Solution, data: Data, scores: Floats, within: Floats) -> Floats:
        return within - (scores**2).sum(axis=1)
