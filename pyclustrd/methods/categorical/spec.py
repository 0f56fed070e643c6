"""The specifications of clusCA, iFCB and MCAk."""

from dataclasses import dataclass
from functools import partial

from pyclustrd.core import parallel
from pyclustrd.core.inputs import Data, check_categorical
from pyclustrd.fitting.categories import encode_mixed
from pyclustrd.fitting.solution import Solution
from pyclustrd.fitting.spec import JointSpec, RandomSpec, effort_spent
from pyclustrd.methods.categorical.function import clusmca
from pyclustrd.methods.categorical.maps import clusca_map
from pyclustrd.solvers.search import subspace_optimum
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem

_USUAL_STARTS = 100


class ClusCASpec(JointSpec):
    """The search of reduced k-means, which has the same optimum, with clusCA's map and criterion."""

    _read = staticmethod(check_categorical)

    def solve(self, data: Data) -> Solution:
        with parallel.single_blas_thread():
            encoded, counts = encode_mixed(data), self._counts(data)
            problem = build_problem(encoded.matrix, *counts, REDUCED, encoded.column_name)
            best = self._run(partial(subspace_optimum, problem), encoded, *counts)
            found = clusca_map(encoded, best.labels, best.loadings.T).tidied(gamma=True)
            return found.solution(encoded, **effort_spent(best))


class _BestOfStarts(RandomSpec):
    """The steps of iFCB and MCAk need not lower their criteria, so their fits are those of R's starts."""

    _read = staticmethod(check_categorical)

    def _best(self, data: Data, method: str, alphak: float = 0.5) -> Solution:
        self._workers()
        starts, seed = self._budget() or _USUAL_STARTS, self._draw_seed()
        return clusmca(data, *self._counts(data), method, alphak, starts, seed=seed).solution


class IfcbSpec(_BestOfStarts):
    def solve(self, data: Data) -> Solution:
        return self._best(data, "iFCB")


@dataclass(eq=False, repr=False, kw_only=True)
class McakSpec(_BestOfStarts):
    alphak: float = 0.5

    def solve(self, data: Data) -> Solution:
        return self._best(data, "MCAk", self.alphak)
