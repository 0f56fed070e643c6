import matplotlib as mpl
import pytest
from matplotlib import pyplot

from pyclustrd import CDpca, cluspca, datasets


@pytest.fixture(autouse=True)
def no_windows():
    mpl.use("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def economies():
    return datasets.economies()


@pytest.fixture(scope="session")
def reduced(economies):
    return cluspca(economies, 7, 3, nstart=5, seed=1)


@pytest.fixture(scope="session")
def disjoint(economies):
    return CDpca(economies, P=5, Q=3, r=3, seed=1)
