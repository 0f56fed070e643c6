"""The checks that every method must pass. A method gets them by being declared."""

import json
import pickle
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.utils.estimator_checks import parametrize_with_checks

import pyclustrd
from pyclustrd import datasets, plots
from pyclustrd.cli import main
from pyclustrd.fitting.declaration import imported
from pyclustrd.fitting.estimator import Clusterer
from pyclustrd.fitting.model import OwnCluster
from pyclustrd.fitting.solution import ClusteringResult
from pyclustrd.methods import METHODS
from pyclustrd.methods.by_name import method_fitter

from .toy import SLICES

ESTIMATORS = list(
    dict.fromkeys(imported(method.estimator) for method in METHODS.values() if method.estimator)
)


@pytest.fixture(params=[*METHODS.values(), SLICES], ids=lambda method: method.name.lower())
def method(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(METHODS, request.param.name.lower(), request.param)
    return request.param


def tables(method):
    """Rows to fit and new rows, with kinds of column that the method takes."""
    data = datasets.economies().iloc[:, :6]
    categorical = {"check_mixed": data.columns[1::2], "check_categorical": data.columns}
    for name in categorical.get(imported(method.reader).__name__, []):
        data[name] = pd.qcut(data[name].rank(method="first"), 3, ["low", "middle", "high"])
    return data[:50], data[50:]


@cache
def _as_estimator(spec):
    return type("Estimator", (imported(spec), Clusterer), {})


def estimator(method, **parameters):
    """A method without an estimator has its specification tested in the form of one."""
    model = imported(method.estimator or _as_estimator(method.spec))(n_clusters=4, n_components=2)
    quick = {"n_init": 6, "random_state": 1} | parameters
    return model.set_params(**{name: quick[name] for name in quick.keys() & model.get_params()})


def r_fit(method, data):
    fitter = method_fitter(method.name, nstart=3)
    return fitter.fit(fitter.read(data), 4, 2, 1)


def fits(method, data):
    return [estimator(method).fit(data), *([r_fit(method, data)] if method.function else [])]


def test_fitted_rows_get_their_clusters_and_scores_back(method):
    known, _ = tables(method)
    for fit in fits(method, known):
        solution = fit.solution
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            moved = (fit.predict(known) != solution.labels + solution.first_label).any()
        if method.estimator or isinstance(fit, ClusteringResult):
            assert moved == bool(said) == ("predict gives" in repr(fit.summary()))
        if not (moved and isinstance(solution.rule, OwnCluster)):
            np.testing.assert_allclose(fit.transform(known), solution.scores, atol=1e-10)


def test_a_row_is_scored_alone_as_among_others(method):
    known, new = tables(method)
    for fit in fits(method, known):
        labels, scores = np.asarray(fit.predict(new)), np.asarray(fit.transform(new))
        assert set(labels) <= set(fit.solution.cluster_names)
        assert [np.asarray(fit.predict(new.iloc[[row]])).item() for row in range(5)] == labels[:5].tolist()
        np.testing.assert_allclose(fit.transform(new[:1]), scores[:1], atol=1e-12)


def test_columns_are_matched_by_name_or_refused(method):
    known, new = tables(method)
    model, *results = fits(method, known)
    shuffled = new.iloc[:, ::-1]
    with pytest.raises(ValueError, match="same order"):
        model.predict(shuffled)
    for fit in [model.solution, *results]:
        pd.testing.assert_series_equal(fit.predict(shuffled.assign(note="text")), fit.predict(new))


def test_bad_new_rows_are_named(method):
    known, new = tables(method)
    gap = new.copy()
    gap.iloc[2, 1] = None
    for fit in fits(method, known):
        for score in (fit.predict, fit.transform):
            with pytest.raises(ValueError, match=new.columns[1]):
                score(new.drop(columns=new.columns[1]))
            with pytest.raises(ValueError, match=f"{new.columns[1]}.*{new.index[2]}"):
                score(gap)


def test_a_saved_model_scores_the_same(method):
    known, new = tables(method)
    for fit in fits(method, known):
        fit.save("model.json")
        for model in (
            pyclustrd.load("model.json"),
            pickle.loads(pickle.dumps(fit if method.estimator else fit.solution)),
        ):
            np.testing.assert_array_equal(model.predict(new), fit.predict(new))
            np.testing.assert_array_equal(model.transform(new), fit.transform(new))
        pyclustrd.load("model.json").save("again.json")
        assert Path("again.json").read_bytes() == Path("model.json").read_bytes()
        assert known.index[0] not in Path("model.json").read_text()


def test_names_are_kept_and_the_input_is_unchanged(method):
    known, new = (table.copy() for table in tables(method))
    for fit in fits(method, known):
        assert fit.solution.rows.equals(known.index)
        assert fit.solution.columns.equals(known.columns)
        assert fit.solution.predict(new).index.equals(new.index)
        assert known.columns[0] in repr(fit.summary())
    for table, original in zip((known, new), tables(method), strict=True):
        pd.testing.assert_frame_equal(table, original)


def test_any_number_of_workers_gives_the_same(method):
    known, _ = tables(method)

    def results(n_jobs):
        model = estimator(method, n_jobs=n_jobs)
        return (
            pd.DataFrame(model.fit_transform(known)).assign(cluster=model.labels_),
            pyclustrd.tune(model, known, [3, 4], 2, seed=1, n_jobs=n_jobs).grid,
            pyclustrd.global_stability(model, known, 3, nboot=2, seed=1, n_jobs=n_jobs).rand,
            pyclustrd.local_stability(model, known, 3, nboot=2, seed=1, n_jobs=n_jobs).Jaccard,
        )

    for one, several in zip(results(1), results(3), strict=True):
        pd.testing.assert_frame_equal(one, several, check_exact=True)


def test_a_nonsensical_number_of_workers_is_named(method):
    known, _ = tables(method)
    with pytest.raises(ValueError, match="n_jobs"):
        pyclustrd.tune(estimator(method), known, 3, 2, "ch", seed=pyclustrd.RRandom(1), n_jobs=0)
    if hasattr(model := estimator(method, n_init=1, n_jobs="all"), "n_jobs"):
        with pytest.raises(ValueError, match="n_jobs"):
            model.fit(known)


def test_tuning_follows_the_direction_of_the_objective(method):
    known, _ = tables(method)
    tuned = [pyclustrd.tune(estimator(method), known, [3, 5], 2, "crit")]
    if method.function:
        tuned.append(pyclustrd.tuneclus(known, [3, 5], 2, method.name, "crit", nstart=3, seed=1))
    for result in tuned:
        best = max if result.solution.higher_is_better else min
        assert result.solution.objective == best(result.grid[2])


def test_each_plot_is_drawn(method):
    for fit in fits(method, tables(method)[0]):
        for name in method.all_plots:
            assert getattr(plots, name)(fit, Figure().subplots()).has_data()
        assert fit.solution.method in fit.plot(Figure().subplots()).get_title()


def test_each_command_runs_and_repeats(method):
    (known := tables(method)[0]).to_csv("data.csv")
    factors = "".join(f" --categorical {name}" for name in known.select_dtypes("category"))
    starts = ["--starts", "2"] if hasattr(estimator(method), "n_init") else []
    for way in [starts, ["--like-r", "--starts", "2"]] if method.function else [starts]:
        for command in ("fit", "tune -k 3:4", "stability -k 3 --nboot 2", "stability --local --nboot 2"):
            line = f"{command} data.csv -m {method.name} -d 2 --out out --overwrite --no-plots{factors}"
            assert main([*line.split(), *way]) == 0
            assert json.loads(Path("out/record.json").read_bytes())["model"]["method"] == method.name.lower()
        assert main(["repeat", "out"]) == 0
    assert all(Path(f"out/{name}.csv").exists() for name in method.tables)


def test_the_declared_options_are_the_estimators(method):
    assert isinstance(estimator(method), imported(method.spec))
    assert {option.name for option in method.options} <= set(estimator(method).get_params())


@parametrize_with_checks([kind(n_init=8) if hasattr(kind, "n_init") else kind() for kind in ESTIMATORS])
def test_scikit_learn_protocol(estimator, check):
    check(estimator)


def test_each_estimator_is_a_public_name():
    assert [getattr(pyclustrd, kind.__name__) for kind in ESTIMATORS] == ESTIMATORS
