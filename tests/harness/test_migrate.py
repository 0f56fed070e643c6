"""`pyclustrd migrate`, from a script to a project that passes without R."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pyclustrd import kmeans
from pyclustrd.cli import main
from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.engine import recordings

SCRIPT = """\
library(biplotbootGUI)
rm(list = ls())
x <- USArrests
head <- c <- function(...) stop("mine")
keep <- function(fit) cat(fit$cluster, "\\n", file = "clusters.txt", append = TRUE)
set.seed(5)
keep(kmeans(x, 6, iter = 20,
            nst = 2))
keep(stats::kmeans(x + rnorm(50), 7, trace = FALSE))
for (fit in lapply(5:6, kmeans, x = x)) keep(fit)
keep(do.call(kmeans, list(x, centers = 8, algorithm = "Lloyd", iter.max = 50)))
axes <- function(...) {
  prcomp(...)
}
axes(x, scale = TRUE, rank = 2)
prcomp(~ Murder + Rape, x)
cutree(hclust(dist(x), "ward.D2"), k = 4)
heatmap(as.matrix(x)); plot(1)
for (i in 1:30) keep(kmeans(x$Murder, 9))
suppressWarnings(set.seed(1, sample.kind = "Rounding"))
CDpca(x, P = 3, Q = 2, maxit = 10, r = 1)
sapply(x, median); try(kmeans(x, 100)); RNGkind("Wichmann-Hill"); kmeans(x, 2)
`<i>\\")` <- x; prcomp(`<i>\\")`) # \f import os <script>
if (sys.nframe() == 0) lm(Murder ~ Rape, x)
stop("<b>", commandArgs(TRUE), "</b>")
kmeans(x, 2)
"""


@pytest.fixture
def migrate(live_r, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def migrate(script, *options):
        if isinstance(script, str):
            Path("analysis.R").write_text(script, encoding="utf-8")
        source = "analysis.R" if isinstance(script, str) else str(script)
        return main(["migrate", source, "--out", "ported", *options]), "".join(capsys.readouterr())

    return migrate


def passed(folder, *options):
    """The number of tests in a run of pytest, which must pass."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *options]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-3000:]
    assert not re.search("was not used|have no recording", run.stdout)
    return int(re.search(r"(\d+) passed", run.stdout)[1])


def calls_in(module):
    """The line of R and the Python call of each test."""
    source = module.read_text(encoding="utf-8")
    tests = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    calls = [ast.unparse(test.body[-1]).removeprefix("parity.check") for test in tests]
    return list(zip(map(int, re.findall(r"^# line (\d+)", source, re.MULTILINE)), calls, strict=True))


def test_a_script_becomes_a_project(migrate):
    code, said = migrate(SCRIPT, "--max-calls", "2", "--", "enough")
    assert code == 2
    assert "begins in line 25, so any later calls are missing.\nError: <b>enough</b>" in said
    assert "28 more call(s) of kmeans in line 19" in said
    assert calls_in(Path("ported/test_analysis.py")) == [
        (7, "(kmeans, data, centers=6, iter_max=20, nstart=2, seed=5)"),
        (9, "(kmeans, data, centers=7, seed=parity.stored('stream'))"),
        (10, "(kmeans, data, centers=5, seed=parity.stored('stream-2'))"),
        (10, "(kmeans, data, centers=6, seed=parity.stored('stream-3'))"),
        (11, "(kmeans, data, centers=8, iter_max=50, algorithm='Lloyd', seed=parity.stored('stream-4'))"),
        (13, "(prcomp, data, scale=True, rank=2)"),
        (17, "(dist, data)"),
        (17, "(hclust, data, method='ward.D2')"),
        (17, "(cutree, data, k=4)"),
        (19, "(kmeans, data, centers=9, seed=parity.stored('stream-5'))"),
        (19, "(kmeans, data, centers=9, seed=parity.stored('stream-6'))"),
        (21, "(CDpca, data, P=3, Q=2, maxit=10, r=1, seed=RRandom(1, sample_kind='Rounding'))"),
        (23, "(prcomp, data)"),
    ]
    assert passed("ported", "--no-r") == 13

    # The tests repeat what the script itself computed, and not merely some call that both sides agree on.
    class Parity:
        def stored(self, name):
            return recordings.stored_input(
                Path(f"ported/parity_recordings/test_analysis/inputs/{name}.json"), None, ""
            )

        def check(self, function, *arguments, **keywords):
            clusters.extend([function(*arguments, **keywords).cluster] if function is kmeans else [])

    clusters, module = [], {}
    exec(Path("ported/test_analysis.py").read_text(encoding="utf-8"), module)
    for name in filter(lambda name: name.startswith("test_"), list(module)):
        module[name](Parity())
    np.testing.assert_array_equal(clusters, np.loadtxt("clusters.txt")[:7])

    page = Path("ported/report.html").read_text(encoding="utf-8")
    assert not re.search("<b>|<i>|<script", page)
    for words in ("is a formula", "fails on both sides", "not Wichmann-Hill", "holds your data", "&lt;b&gt;"):
        assert words in page
    listed = set(re.findall("<code>(.*?)</code>", page))
    assert {"lm", "median", "heatmap", "RRandom.rnorm"} <= listed
    assert not {"keep", "axes", "kmeans"} & listed
    assert sorted(path.name for path in Path().iterdir()) == ["analysis.R", "clusters.txt", "ported"]


def test_a_seed_is_written_as_a_number_only_where_that_gives_the_same(migrate):
    code, _ = migrate(
        "set.seed(2); clustrd::cluspca(USArrests, 5, 2, nstart = 1)\n"
        "set.seed(2); clustrd::tuneclus(USArrests, 5:6, 2:3, nstart = 1)\n"
        "clustrd::cluspca(USArrests, 3, 2, nstart = 1, seed = 9)\n"
    )
    seeds = [call.partition("seed=")[2] for _, call in calls_in(Path("ported/test_analysis.py"))]
    assert (code, seeds) == (0, ["2)", "RRandom(2))", "9)"])


def test_nothing_is_overwritten_or_run_unasked(migrate):
    script = "cat('ran\\n', file = 'log', append = TRUE); prcomp({})"
    assert migrate(script.format("cars"))[0] == 0
    code, said = migrate(script.format("women"))
    assert (code, "give --overwrite" in said) == (2, True)
    code, said = migrate(script.format("women") + "\n)", "--overwrite")
    assert (code, "nothing was run" in said) == (2, True)
    assert "byte-order mark" in migrate("\ufeff" + script.format("women"), "--overwrite")[1]
    assert Path("log").read_text() == "ran\n"
    Path("ported/mine.txt").touch()
    assert migrate(script.format("women"), "--overwrite")[0] == 0
    assert "women" in Path("ported/test_analysis.py").read_text()
    assert Path("ported/mine.txt").exists()


def test_the_exit_code_tells_a_wrong_port_from_an_r_that_could_not_run(migrate, monkeypatch):
    code, said = migrate("prcomp(cars)\nrepeat {}", "--timeout", "4")
    assert (code, "1 of 1 passed" in said, "begins in line 2" in said) == (3, True, True)
    monkeypatch.setattr("pyclustrd.methods.prcomp.principal_axes", lambda x, **_: (np.ones(2), np.eye(2)))
    code, said = migrate("prcomp(cars)", "--overwrite")
    assert (code, "mismatch" in said) == (1, True)


EXAMPLES = """
function(folder) {
  pages <- tools::Rd_db("clustrd")
  files <- file.path(folder, names(pages))
  Map(tools::Rd2ex, pages, files, commentDontrun = FALSE)
  lapply(files[file.exists(files)], readLines)
}
"""


def assert_passes_everywhere(count):
    assert passed("ported", "--no-r") == count
    if os.environ.get("PYCLUSTRD_RUN_PROJECTS_LIVE"):  # slow, and `migrate` has just made the same checks
        assert passed("ported", "--require-r") == count


def test_the_thesis_script(migrate):
    code, said = migrate(R_SCRIPTS / "thesis.R")
    assert (code, "no test" in said) == (0, False), said
    assert_passes_everywhere(14)


def test_the_examples_on_clustrds_help_pages(migrate, live_r, tmp_path):
    (tmp_path / "examples.R").write_text(EXAMPLES)
    pages = live_r.call(tmp_path / "examples.R", {"folder": tmp_path}).unwrap()
    code, said = migrate(
        "library(clustrd)\n" + "".join("\n".join(["set.seed(1)", *page, ""]) for page in pages)
    )
    assert (code, "no test" in said) == (0, False), said
    assert_passes_everywhere(17)


def test_the_manuals_example(migrate):
    page = (Path(__file__).parents[2] / "docs" / "migrating-a-script.md").read_text("utf-8")
    script, test = re.findall(r"```(?:r|python)\n(.*?)```", page, re.DOTALL)
    assert migrate(script)[0] == 0
    assert Path("ported/test_analysis.py").read_text("utf-8").endswith(test.partition("\n")[2])
    assert passed("ported", "--require-r") == 1


def test_a_call_too_large_to_store_gets_no_test(migrate, monkeypatch):
    monkeypatch.setattr("pyclustrd.parity.migration.steps.MOST_NUMBERS", 1000)
    code, said = migrate("prcomp(cars); dist(cars)")
    assert (code, "1 of 1 passed" in said, "the limit is 1,000" in said) == (0, True, True)
