"""A script computes the same under `migrate` as under Rscript."""

import subprocess
from pathlib import Path

from pyclustrd.parity.migration.capture import read_call, run_script
from pyclustrd.parity.r.locate import r_environment

SCRIPT = r"""sink(commandArgs(TRUE))
show <- function(x) cat(deparse(x), sep = "\n")
scale(cars[1:2, ]); exists(".Random.seed"); withVisible(dist(1:3))$visible
set.seed(1)
hclust(dist(cars), "ave")
passing <- function(...) hclust(...); show(passing(dist(cars), method = "single")$call)
show(attr(lapply(list(1:3), dist)[[1]], "call")); show(prcomp(~ speed + dist, cars)$call)
cat(try(kmeans(cars, 100), silent = TRUE))
cat(try(kmeans(stop("mine"), 2), silent = TRUE), try(scale(stop("mine")), silent = TRUE))
cat(try(scale(), silent = TRUE), try((function(n) kmeans(cars, 2, nstart = n))(), silent = TRUE))
show(tryCatch(kmeans(quakes, 20, iter.max = 1), warning = identity))
kmeans(cars, 3, , 2)$size; prcomp(cars, , scale = TRUE, )$sdev
withCallingHandlers(prcomp(cars, cor = print("never"))$sdev, warning = show)
cutree(hclust(dist(1:5)), k = 2, h = stop("never"))
said <- function(word, value) { print(word); value }
kmeans(iter.max = said("c", sample(10:20, 1)), said("a", cars + rnorm(50)), said("b", sample(3:4, 1)))$size
scale.mine <- function(x, by) {
  on.exit(print("the method ends"))
  show(list(substitute(x), substitute(by), sys.call(), identical(parent.frame(), globalenv())))
  invisible(unclass(x) / 2)
}
mine <- structure(as.matrix(cars), class = "mine"); scale(mine, never(1)); scale(mine)
early <- function() { on.exit(print("early ends")); kmeans(return("early"), 2); "late" }; early()
nested <- function() dist(c(sys.nframe(), length(sys.call()), identical(parent.frame(), globalenv())))
nested(); kmeans(assigned <- cars, 2)$size; dim(assigned); methods("prcomp"); runif(1)
"""


def test_watching_changes_nothing_that_a_script_can_print(live_r, tmp_path):
    script, plain, watched = (tmp_path / name for name in ("script.R", "plain.txt", "watched.txt"))
    script.write_text(SCRIPT)
    environment = r_environment()
    command = [Path(environment["R_HOME"], "bin", "Rscript"), script, plain]
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)
    run = run_script(script, [str(watched)], tmp_path, 20, 60)
    assert run.stop is None
    assert watched.read_text() == plain.read_text()

    calls = {(call.name, call.lines[0]): call for call in map(read_call, run.saved)}
    assert "larger than the population" in calls["kmeans", 8].error
    assert (calls["kmeans", 9].error, calls["kmeans", 11].result) == (None, None)
    assert (calls["cutree", 14].unknown, calls["kmeans", 16].interleaved) == (["h"], ["iter.max"])
    assert calls["scale", 22].method == "scale.mine"
