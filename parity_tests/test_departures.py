"""A summary names the register's entry when its call departs from R, and is silent when it does not."""

import pickle

import pytest

from pyclustrd import ReducedKMeans, cluspca, tune
from pyclustrd.methods.departures import REASONS
from pyclustrd.parity.report.register import entries

from .examples import IDENTICAL, KNOWN, TALL, call


def lines_of(result):
    return [line for line in result.summary().lines if "differs from R" in line]


def test_every_name_is_in_the_register():
    assert set(REASONS) <= set(entries())


@pytest.mark.parametrize("name", REASONS)
def test_the_call_that_shows_an_entry_names_it(name):
    result = KNOWN[name].port_answer().value
    assert [line for line in lines_of(result) if f"({name})" in line] == [
        f"differs from R on purpose ({name}): {REASONS[name]}"
    ]


@pytest.mark.parametrize(
    "name", ["cluspca", "cluspca-promax", "cdpca", "kmeans", "tuneclus", "global", "local"]
)
def test_a_call_with_rs_answer_names_none(name):
    assert lines_of(IDENTICAL[name].run_port()) == []


def test_the_line_begins_at_700_rows_and_is_inherited():
    assert not cluspca(TALL[:699], 3, 2, method="FKM", nstart=1, seed=1).departures
    for function, counts in [
        ("tuneclus", {"nclusrange": 3, "ndimrange": 2}),
        ("local_bootclus", {"nclus": 3}),
    ]:
        result = call(function, TALL, **counts, method="FKM", nstart=1).run_port()
        assert "eigenvalues-by-magnitude" in pickle.loads(pickle.dumps(result)).departures


def test_estimators_make_no_claim_about_r():
    assert lines_of(tune(ReducedKMeans(alpha=0, n_init=1), TALL, [2, 3], 2, seed=1)) == []
