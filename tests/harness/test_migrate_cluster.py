"""`pyclustrd migrate` of a script that hands functions and results to the cluster package."""

import re
import subprocess
import sys

from pyclustrd.cli import main

SCRIPT = """\
library(cluster)
x <- scale(USArrests)
d <- daisy(data.frame(x, south = state.region == "South", part = state.region), type = list(symm = "south"))
fit <- pam(d, 3)
silhouette(fit)
silhouette(fit$clustering, d)
cutree(agnes(x, method = "ward"), k = 3)
set.seed(3)
gap <- clusGap(x, FUN = kmeans, K.max = 3, B = 2, nstart = 2, iter.max = 20, spaceH0 = "original")
maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"], "Tibs")
clusGap(x, pam, 3, 2, spaceH0 = "original")
clusGap(x, function(x, k) pam(x, k), 3, 2)
pam(x, 4, variant = "faster", cluster.only = TRUE)
diana(d)
cmdscale(d, eig = TRUE)
promax(varimax(princomp(USArrests, cor = TRUE)$loadings[, 1:2])$loadings)
"""
TESTED = "scale daisy pam silhouette silhouette agnes cutree clusgap maxse clusgap pam diana cmdscale"


def test_each_call_gets_a_test_that_passes_without_r(live_r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "analysis.R").write_text(SCRIPT, encoding="utf-8")
    status = main(["migrate", "analysis.R", "--out", "ported"])
    module = (tmp_path / "ported" / "test_analysis.py").read_text(encoding="utf-8")
    assert re.findall(r"def test_\d+_(\w+)", module) == [*TESTED.split(), "princomp", "varimax", "promax"]
    assert "FUNcluster=kmeans" in module and "parity.check(pam, data, k=3)" in module
    assert "No test for clusGap in line 12: `FUNcluster` is a function" in module
    assert status == 0

    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", "--no-r", "ported"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert "16 passed" in run.stdout and "16 identical" in run.stdout, run.stdout[-3000:]
