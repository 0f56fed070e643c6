"""Every declared method gets these tests by being declared."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import pyclustrd
from pyclustrd.fitting.declaration import imported
from pyclustrd.methods import METHODS

ESTIMATORS = list(
    dict.fromkeys(imported(method.estimator) for method in METHODS.values() if method.estimator)
)


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_common_checks(method, common_check):
    common_check(method)


@parametrize_with_checks([kind(n_init=8) if hasattr(kind, "n_init") else kind() for kind in ESTIMATORS])
def test_scikit_learn_protocol(estimator, check):
    check(estimator)


def test_each_estimator_is_a_public_name():
    assert [getattr(pyclustrd, kind.__name__) for kind in ESTIMATORS] == ESTIMATORS
