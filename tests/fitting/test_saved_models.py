import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyclustrd import ReducedKMeans, cluspca, datasets, load
from pyclustrd.fitting import storage
from pyclustrd.fitting.model import Rule

ECONOMIES = datasets.economies()
FROZEN = Path(__file__).with_name("format-1")


@pytest.fixture
def path(tmp_path):
    cluspca(ECONOMIES, 4, 2, nstart=2, seed=1).save(tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("name", ["promax", "tree"])
def test_models_of_format_1_still_score_the_same(name):
    """Each was fitted to the first 30 economies, and scored the others before it was saved."""
    model, then = load(FROZEN / f"{name}.json"), pd.read_csv(FROZEN / f"{name}.csv", index_col=0)
    np.testing.assert_array_equal(model.predict(ECONOMIES[30:]), then.pop("cluster"))
    np.testing.assert_allclose(model.transform(ECONOMIES[30:]), then, atol=1e-6)
    assert "30 rows and 12 variables, 4 clusters in 3 dimensions" in repr(model)


def test_another_process_scores_the_same_without_scikit_learn_or_r(path):
    fit = ReducedKMeans(5, 2, rotation="varimax", n_init=5, random_state=0).fit(ECONOMIES)
    fit.save(path)
    script = (
        "import sys; sys.modules.update(sklearn=None, rpy2=None); from pyclustrd import datasets, load;"
        "print(load(sys.argv[1]).predict(datasets.economies().iloc[:, ::-1]).tolist())"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, timeout=120)
    assert json.loads(done.stdout) == fit.labels_.tolist()


def test_the_file_does_not_grow_with_the_rows(path):
    before = path.stat().st_size
    cluspca(pd.concat([ECONOMIES] * 50), 4, 2, nstart=1, seed=1).save(path)
    assert path.stat().st_size < before + 100


@pytest.mark.parametrize(
    "names",
    [
        ["日本", 2, 2.5, "a\nb"],
        pd.date_range("2020", periods=4),
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
    ],
)
def test_any_kind_of_name_is_matched_after_loading(path, names):
    data = ECONOMIES.iloc[:, :4].set_axis(names, axis=1)
    fit = cluspca(data, 3, 2, seed=1)
    fit.save(path)
    assert load(path).predict(data.iloc[:, ::-1]).equals(fit.cluster)


def test_another_layout_of_the_same_json_loads(path):
    expected = load(path).loadings
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2, sort_keys=True), "utf-8-sig")
    np.testing.assert_array_equal(load(path).loadings, expected)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "is damaged, or is not a saved model"),
        (lambda text: "", "is damaged, or is not a saved model"),
        (lambda text: "[" * 100_000, "is damaged, or is not a saved model"),
        (lambda text: "[1]", "is not a model that pyclustrd saved"),
        (lambda text: '{"format": 1}', "is not a model that pyclustrd saved"),
        (lambda text: text.replace("0.", "1.", 3), "has been changed since it was saved"),
        (lambda text: text.replace('"first_label": 1, ', ""), "has been changed since it was saved"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "needs a newer version.* format 3"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(path, damage, message):
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=f"model.json .*{message}"):
        load(path)


def test_a_part_from_a_later_version_is_named(path, monkeypatch):
    monkeypatch.delitem(storage.Stored.kinds, "standardiser")
    with pytest.raises(ValueError, match=r"needs a newer version.*standardiser"):
        load(path)


def test_a_rule_that_would_load_as_another_is_not_saved(path):
    class Unnamed(Rule):
        pass

    with pytest.raises(TypeError, match="Unnamed needs a kind"):
        replace(load(path), rule=Unnamed()).save(path)


def test_a_failed_save_leaves_the_old_file_and_no_other(path, monkeypatch):
    def fill_the_disk(self, text, *_):
        self.write_bytes(text[:50].encode())
        raise OSError("no space left")

    before = path.read_bytes()
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        cluspca(ECONOMIES, 3, 2, nstart=1).save(path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: before}
