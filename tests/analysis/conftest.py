import pytest

from pyclustrd import datasets


@pytest.fixture(scope="module")
def economies():
    return datasets.economies()
