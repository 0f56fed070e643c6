"""The specifications of tandem analysis: the step that its two kinds share, and k-means."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, check_cluster_count
from pyclustrd.fitting.categories import encode
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.solution import Solution
from pyclustrd.fitting.spec import RandomSpec, Spec
from pyclustrd.methods.tandem.importance import USUAL_SHARE, check_components
from pyclustrd.methods.tandem.solution import tandem_solution
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.search import kmeans_labels


@dataclass(eq=False, repr=False)
class TandemSpec(Spec):
    """Principal components, and then a subclass's clustering of their scores."""

    n_components: float | None = USUAL_SHARE
    _: KW_ONLY
    center: bool = True
    scale: bool = True

    def _cluster(self, encoded: Encoded, scores: Floats) -> tuple[Ints, dict[str, Any]]:
        """The labels, numbered by size, and further fields of the solution."""
        raise NotImplementedError

    def solve(self, data: Data) -> Solution:
        encoded = encode(data, self.center, self.scale)
        with parallel.single_blas_thread():
            deviations, axes = encoded.principal_axes()
            if self.n_components is not None:
                axes = axes[:, : check_components("n_components", self.n_components, deviations)]
            axes = fix_signs(axes)
            scores = encoded.matrix @ axes
            labels, more = self._cluster(encoded, scores)
            return tandem_solution(encoded, labels, axes, scores, deviations, **more)

    def _fillable(self, encoded: Encoded, scores: Floats) -> int:
        """Distinct rows can share their scores, and rounding can part the scores of equal rows."""
        check_cluster_count(
            "n_clusters", self.n_clusters, encoded.data.values if encoded.data.factors else encoded.points
        )
        return check_cluster_count("n_clusters", self.n_clusters, scores)


@dataclass(eq=False, repr=False)
class KMeansSpec(RandomSpec, TandemSpec):
    n_components: float | None = USUAL_SHARE

    def _cluster(self, encoded: Encoded, scores: Floats) -> tuple[Ints, dict[str, Any]]:
        count = self._fillable(encoded, scores)
        return by_size(kmeans_labels(scores, count, self._budget(), self._draw_seed(), self._workers())), {}
