import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyclustrd
from pyclustrd import datasets
from pyclustrd.cli import commands

MANUAL = Path(__file__).parents[2] / "docs" / "command-line.md"


@pytest.mark.parametrize(
    ("options", "estimator", "parameters"),
    [
        ("--alpha 0.25 -d 2", "ReducedKMeans", {"alpha": 0.25, "n_components": 2, "random_state": 5}),
        ("-m FKM --no-scale --starts 2", "FactorialKMeans", {"scale": False, "n_init": 2, "random_state": 5}),
        ("--rotation promax", "ReducedKMeans", {"rotation": "promax", "random_state": 5}),
        ("-m cdpca", "CDPCA", {"random_state": 5}),
        ("-m tandem -d 0.9", "TandemKMeans", {"n_components": 0.9, "random_state": 5}),
        ("-m hierarchical -d 1 --linkage ward", "TandemHierarchical", {"n_components": 1, "linkage": "ward"}),
    ],
)
def test_fit_is_the_estimators_fit_numbered_from_one(run, options, estimator, parameters):
    record = json.loads(run(f"fit economies -k 4 --seed 5 --json {options}").out)
    model = getattr(pyclustrd, estimator)(n_clusters=4, **parameters).fit(datasets.economies())
    assert record["labels"] == (model.labels_ + 1).tolist()
    assert record["objective"] == pytest.approx(model.objective_, rel=1e-12)


@pytest.mark.parametrize(
    ("method", "in_r"), [("fkm", 4.35905144884316), ("cdpca", 625.9719246653281), ("tandem", 162.4341)]
)
def test_like_r_gives_the_figures_of_r(run, method, in_r):
    record = json.loads(run(f"fit economies -m {method} -k 7 -d 4 --seed 2101 --like-r --json").out)
    assert record["objective"] == pytest.approx(in_r, abs=5e-5 if method == "tandem" else 1e-9)


def test_tune_and_stability_like_r_are_the_r_named_functions(run):
    def record(line):
        return json.loads(run(f"{line} --like-r --starts 3 --seed 4 --json").out)

    data, shared = datasets.economies(), {"nstart": 3, "seed": 4}
    tuned = pyclustrd.tuneclus(data, [3, 5], [2, 3], **shared)
    scores = [cell["score"] for cell in record("tune economies -k 3,5 -d 2:3")["grid"]]
    assert scores == pytest.approx(tuned.grid.to_numpy()[tuned.grid.notna()])
    whole = pyclustrd.global_bootclus(data, [3, 4], 2, nboot=2, **shared)
    assert record("stability economies -k 3-4 -d 2 --nboot 2")["adjusted_rand"]["4"] == whole.rand[4].tolist()
    local = pyclustrd.local_bootclus(data, 3, 2, nboot=2, **shared)
    jaccard = record("stability economies -d 2 --nboot 2 --local")["jaccard"]
    np.testing.assert_array_equal(list(jaccard.values()), local.Jaccard.T)


@pytest.mark.parametrize(
    ("options", "cells"),
    [
        ("-k 2:3", [(2, 1), (3, 1), (3, 2)]),
        ("", [(3, 2), (4, 2), (4, 3)]),
        ("-k 4 --columns rent,crime", [(4, 2)]),
    ],
)
def test_tune_tries_every_number_of_clusters(run, options, cells):
    grid = json.loads(run(f"tune economies {options} --starts 1 --json").out)["grid"]
    assert [(cell["clusters"], cell["dimensions"]) for cell in grid] == cells


def test_the_summary_says_what_was_read(run):
    datasets.economies().to_csv("data.csv")
    out = run("fit data.csv --exclude crime --seed 1").out
    assert "Variables (11): age_0_14, age_over_65, cost_of_living" in out
    assert "Labels, not clustered: code (row names)\nLeft out: crime\nSeed: 1\n" in out
    assert "ARG" in out.partition("Members:")[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit", "Missing argument"),
        ("fitt economies", "No such command"),
        ("fit economies -k many", "not a valid int"),
        ("fit economies --colour", "No such option"),
        ("fit nowhere.csv", "there is no file 'nowhere.csv'"),
        ("fit economies -k 100", "--clusters 100 is more than the 77 rows"),
        ("fit economies -k 100 -m cdpca --like-r", "--clusters 100 is more than the 77 rows"),
        ("fit economies -k 0", "--clusters must be at least 1"),
        ("fit economies -d 13 -k 20", "--dimensions 13 is more than the 12"),
        ("fit economies -d 0.5", "--dimensions must be a whole number"),
        ("fit economies -m pam", "--method must be one of"),
        ("fit economies -m fkm --alpha 0", "--alpha applies to rkm, mixedrkm, not to fkm"),
        ("fit economies -m hierarchical --like-r", "--like-r applies to"),
        ("fit economies -m cdpca --no-scale", "--no-scale applies to"),
        ("fit economies -m cdpca --rotation varimax", "--rotation applies to rkm, fkm, mixedrkm"),
        ("fit economies --similarity 50", "needs --method hierarchical"),
        ("fit economies --columns crme", "economies: there is no column 'crme': did you mean 'crime'?"),
        ("fit economies --encoding klingon", "not a known encoding"),
        ("fit economies --seed 99999999999", "seed"),
        ("tune economies -k 6:3", "rising range"),
        ("tune economies -k 2:99999999999999999999", "rising range"),
        ("tune economies -k 2:4 -d 2:3", "--clusters holds 2, which would never be tried"),
        ("tune economies --space high", "--space must be one of"),
        ("fit economies -m tandem -d 1.5", "--dimensions must be an integer, or a share"),
        ("stability economies -k 3:4 --local", "give -k one number"),
        ("stability economies --replicates 0", "--replicates must be at least 1"),
        ("repeat nowhere.json", "nowhere.json: No such file"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    result = run(line, code=2)
    assert message in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)


def test_help_and_version_load_no_numpy():
    script = (
        "import sys; from pyclustrd.cli import main\n"
        "for line in [[], ['--version'], *([name, '--help'] for name in sys.argv[1:])]: \n"
        "    assert main(line) == 0\n"
        "assert not {'numpy', 'pandas'} & set(sys.modules)"
    )
    names = ["fit", "tune", "stability", "predict", "repeat", "parity", "thesis", "doctor"]
    done = subprocess.run([sys.executable, "-c", script, *names], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert f"pyclustrd {pyclustrd.__version__}\n" in done.stdout


def test_fit_loads_only_what_it_uses():
    script = "import sys; from pyclustrd.cli import main; main(['fit', 'economies']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "pyclustrd.methods.subspace.spec" in loaded
    assert not loaded & {"sklearn", "matplotlib", "narwhals", "scipy.cluster", "pyclustrd.selection"}


def test_the_module_passes_on_the_exit_code():
    done = subprocess.run([sys.executable, "-m", "pyclustrd", "fit"], capture_output=True, timeout=60)
    assert done.returncode == 2


@pytest.mark.parametrize(
    "text", [MANUAL.read_text("utf-8"), inspect.getsource(commands)], ids=["manual", "help"]
)
def test_the_examples_run(run, text):
    lines = re.findall(r"(?m)^ *pyclustrd (.*)$", text)
    assert len(lines) > 5
    for line in lines:
        assert run(f"{line} --no-plots").out
