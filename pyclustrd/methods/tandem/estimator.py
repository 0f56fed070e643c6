"""Tandem analysis as scikit-learn estimators."""

from pyclustrd.fitting.estimator import Clusterer
from pyclustrd.methods.tandem.hierarchical import TreeSpec
from pyclustrd.methods.tandem.spec import KMeansSpec


class TandemKMeans(KMeansSpec, Clusterer):
    """Principal components, then k-means on their scores, by the search that the other estimators use.

    Args:
        n_clusters: the number of clusters.
        n_components: a count of components, a share of the variance that they must hold, or None for all.
        center, scale: standardise the columns first, as R does.
        n_init: the number of descents. "auto" stops when independent rounds agree, or at a budget.
        random_state: a seed or a `RandomState`.
        n_jobs: the number of threads; by default all cores. It never changes the fit.

    Attributes:
        objective_: the within-cluster sum of squares of the scores.
        importance_: each principal component's eigenvalue, and percent and cumulative percent of variance.
        n_components_: the number of components kept.
    """


class TandemHierarchical(TreeSpec, Clusterer):
    """Principal components, then agglomerative clustering of at most 20,000 rows.

    Args:
        n_clusters: where to cut the tree; None with `similarity`.
        n_components: a count of components, a share of the variance, or None for the variables themselves.
        linkage: "single", "complete", "average", "centroid" or "ward".
        metric: "euclidean" or "mahalanobis".
        similarity: stop before the first merge below this level of Minitab's scale, 100 (1 - d / d_max).
        center, scale: standardise the columns first, as R does.

    Attributes:
        objective_, importance_, n_components_: as for `TandemKMeans`.
        n_clusters_: the number of clusters that the cut left.
        merges_: the table of merges, in which a cluster is named by its first row.
        linkage_matrix_: the same merges in SciPy's form.
        max_distance_: d_max, the largest distance between two rows.
    """
