"""CDPCA as a scikit-learn estimator."""

from pyclustrd.fitting.estimator import Clusterer
from pyclustrd.methods.disjoint.spec import DisjointSpec


class CDPCA(DisjointSpec, Clusterer):
    """Clustering and disjoint PCA (Vichi & Saporta 2009): each variable loads on one component.

    Maximises the between-cluster sum of squares of the scores of the data, standardised with divisor n;
    `objective_` is R's `F`. The loadings are the exact optimum for the final partitions, and the components
    come in order of variance. The arguments are those of `ReducedKMeans`.

    Attributes:
        variable_labels_: the component that each variable belongs to.
    """
