"""Reduced k-means, factorial k-means and CDPCA: a port of R's clustrd and biplotbootGUI::CDpca."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pyclustrd import datasets as datasets
    from pyclustrd import parity as parity
    from pyclustrd import plots as plots
    from pyclustrd.estimators.disjoint import CDPCA as CDPCA
    from pyclustrd.estimators.hierarchical import TandemHierarchical as TandemHierarchical
    from pyclustrd.estimators.subspace import FactorialKMeans as FactorialKMeans
    from pyclustrd.estimators.subspace import ReducedKMeans as ReducedKMeans
    from pyclustrd.estimators.tandem import TandemKMeans as TandemKMeans
    from pyclustrd.rbase.random import RRandom as RRandom
    from pyclustrd.rstyle.bootstrap import global_bootclus as global_bootclus
    from pyclustrd.rstyle.bootstrap import local_bootclus as local_bootclus
    from pyclustrd.rstyle.disjoint import CDpca as CDpca
    from pyclustrd.rstyle.partition import kmeans as kmeans
    from pyclustrd.rstyle.pca import prcomp as prcomp
    from pyclustrd.rstyle.subspace import cluspca as cluspca
    from pyclustrd.rstyle.tuning import tuneclus as tuneclus
    from pyclustrd.rstyle.unported import clusmca as clusmca
    from pyclustrd.rstyle.unported import cluspcamix as cluspcamix

# Names load on first use, so that `--help` and the pytest plugin import no NumPy.
_SUBMODULES = ("datasets", "parity", "plots")
_HOMES = {
    "CDPCA": "estimators.disjoint",
    "FactorialKMeans": "estimators.subspace",
    "ReducedKMeans": "estimators.subspace",
    "TandemHierarchical": "estimators.hierarchical",
    "TandemKMeans": "estimators.tandem",
    "RRandom": "rbase.random",
    "CDpca": "rstyle.disjoint",
    "clusmca": "rstyle.unported",
    "cluspca": "rstyle.subspace",
    "cluspcamix": "rstyle.unported",
    "global_bootclus": "rstyle.bootstrap",
    "kmeans": "rstyle.partition",
    "local_bootclus": "rstyle.bootstrap",
    "prcomp": "rstyle.pca",
    "tuneclus": "rstyle.tuning",
}


def __dir__() -> list[str]:
    return sorted([*_SUBMODULES, *_HOMES])


if not TYPE_CHECKING:  # type checkers take the imports above, and so still catch a misspelt name
    __all__ = __dir__()

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
