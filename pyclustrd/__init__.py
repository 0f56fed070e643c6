"""Reduced k-means, factorial k-means and CDPCA: a port of R's clustrd and biplotbootGUI::CDpca."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.4.0"

if TYPE_CHECKING:
    from pyclustrd import datasets as datasets
    from pyclustrd import parity as parity
    from pyclustrd import plots as plots
    from pyclustrd.fitting.loading import load as load
    from pyclustrd.methods.bootclus import global_bootclus as global_bootclus
    from pyclustrd.methods.bootclus import local_bootclus as local_bootclus
    from pyclustrd.methods.categorical.function import clusmca as clusmca
    from pyclustrd.methods.cmdscale import cmdscale as cmdscale
    from pyclustrd.methods.daisy import daisy as daisy
    from pyclustrd.methods.disjoint.estimator import CDPCA as CDPCA
    from pyclustrd.methods.disjoint.function import CDpca as CDpca
    from pyclustrd.methods.dist import as_dist as as_dist
    from pyclustrd.methods.dist import dist as dist
    from pyclustrd.methods.gap import clusGap as clusGap
    from pyclustrd.methods.gap import maxSE as maxSE
    from pyclustrd.methods.hclust import as_hclust as as_hclust
    from pyclustrd.methods.hclust import cutree as cutree
    from pyclustrd.methods.hclust import hclust as hclust
    from pyclustrd.methods.kmeans import kmeans as kmeans
    from pyclustrd.methods.mixed.function import cluspcamix as cluspcamix
    from pyclustrd.methods.nbclust import fviz_nbclust as fviz_nbclust
    from pyclustrd.methods.pam import pam as pam
    from pyclustrd.methods.prcomp import prcomp as prcomp
    from pyclustrd.methods.princomp import princomp as princomp
    from pyclustrd.methods.rotations import promax as promax
    from pyclustrd.methods.rotations import varimax as varimax
    from pyclustrd.methods.scale import scale as scale
    from pyclustrd.methods.silhouette import silhouette as silhouette
    from pyclustrd.methods.subspace.estimator import FactorialKMeans as FactorialKMeans
    from pyclustrd.methods.subspace.estimator import ReducedKMeans as ReducedKMeans
    from pyclustrd.methods.subspace.function import cluspca as cluspca
    from pyclustrd.methods.tandem.estimator import TandemHierarchical as TandemHierarchical
    from pyclustrd.methods.tandem.estimator import TandemKMeans as TandemKMeans
    from pyclustrd.methods.tuneclus import tuneclus as tuneclus
    from pyclustrd.methods.twins import agnes as agnes
    from pyclustrd.methods.twins import diana as diana
    from pyclustrd.rbase.random import RRandom as RRandom
    from pyclustrd.selection import calinski_harabasz_scorer as calinski_harabasz_scorer
    from pyclustrd.selection import silhouette_scorer as silhouette_scorer
    from pyclustrd.selection import tune as tune
    from pyclustrd.stability import global_stability as global_stability
    from pyclustrd.stability import local_stability as local_stability

# Names load on first use, so that `--help` and the pytest plugin import no NumPy.
_SUBMODULES = ("datasets", "parity", "plots")
_HOMES = {
    "CDPCA": "methods.disjoint.estimator",
    "FactorialKMeans": "methods.subspace.estimator",
    "ReducedKMeans": "methods.subspace.estimator",
    "TandemHierarchical": "methods.tandem.estimator",
    "TandemKMeans": "methods.tandem.estimator",
    "RRandom": "rbase.random",
    "CDpca": "methods.disjoint.function",
    "clusmca": "methods.categorical.function",
    "cluspca": "methods.subspace.function",
    "cluspcamix": "methods.mixed.function",
    "global_bootclus": "methods.bootclus",
    "kmeans": "methods.kmeans",
    "local_bootclus": "methods.bootclus",
    "prcomp": "methods.prcomp",
    "tuneclus": "methods.tuneclus",
    "scale": "methods.scale",
    "dist": "methods.dist",
    "as_dist": "methods.dist",
    "hclust": "methods.hclust",
    "cutree": "methods.hclust",
    "agnes": "methods.twins",
    "diana": "methods.twins",
    "as_hclust": "methods.hclust",
    "clusGap": "methods.gap",
    "maxSE": "methods.gap",
    "fviz_nbclust": "methods.nbclust",
    "cmdscale": "methods.cmdscale",
    "daisy": "methods.daisy",
    "pam": "methods.pam",
    "princomp": "methods.princomp",
    "promax": "methods.rotations",
    "varimax": "methods.rotations",
    "silhouette": "methods.silhouette",
    "load": "fitting.loading",
    "tune": "selection",
    "silhouette_scorer": "selection",
    "calinski_harabasz_scorer": "selection",
    "global_stability": "stability",
    "local_stability": "stability",
}


def __dir__() -> list[str]:
    return sorted([*_SUBMODULES, *_HOMES])


if not TYPE_CHECKING:  # type checkers take the imports above, and so still catch a misspelt name
    __all__ = __dir__()

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
            return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
