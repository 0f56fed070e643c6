"""What each command computes. A task's fields are its options, and go into the record."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias

from typer import Option

from pyclustrd.cli.choice import Choice, methods_with
from pyclustrd.fitting.declaration import imported

if TYPE_CHECKING:
    from pyclustrd.cli.findings import Findings
    from pyclustrd.cli.wave import SavedFit
    from pyclustrd.tables import Table

_MOST_IN_RANGE = 1000


def _clusters(metavar: str, text: str) -> Any:
    return Option("--clusters", "-k", metavar=metavar, help=text)


def _dimensions(metavar: str, text: str) -> Any:
    return Option("--dimensions", "-d", metavar=metavar, help=text)


@dataclass(frozen=True)
class FitTask:
    command: ClassVar[str] = "fit"
    clusters: Annotated[int | None, _clusters("N", "The number of clusters. [default: 3]")] = None
    dimensions: Annotated[
        float | None,
        _dimensions(
            "N",
            "The number of dimensions. [default: one less than the clusters] For tandem and hierarchical, "
            "also a share of the variance. [default: 0.8]",
        ),
    ] = None
    similarity: Annotated[
        float | None,
        Option(metavar="LEVEL", help="For hierarchical: cut at this similarity, in place of -k."),
    ] = None

    def run(self, table: "Table", choice: Choice, n_jobs: int | None) -> "Findings":
        from pyclustrd.cli import findings

        spec = imported(choice.declared.spec)
        if self.similarity is not None and (not hasattr(spec, "similarity") or self.clusters is not None):
            takers = " or ".join(methods_with("similarity"))
            raise ValueError(f"--similarity needs --method {takers}, and takes the place of -k")
        clusters = spec.n_clusters if self.clusters is None and self.similarity is None else self.clusters
        dimensions = spec.n_components if self.dimensions is None else self.dimensions
        if dimensions is not None and float(dimensions).is_integer():
            dimensions = int(dimensions)
        assert choice.seed is not None
        fitter = choice.fitter(n_jobs, similarity=self.similarity)
        fit = fitter.fit(fitter.read(table.data), clusters, dimensions, choice.seed)
        return findings.of_fit(fit, choice.declared, table)


@dataclass(frozen=True)
class TuneTask:
    command: ClassVar[str] = "tune"
    clusters: Annotated[str, _clusters("RANGE", "The numbers of clusters, as in 3:6 or 3,5,7.")] = "3:4"
    dimensions: Annotated[
        str | None, _dimensions("RANGE", "The numbers of dimensions. [default: 2:3, or 1:3 if -k has 2]")
    ] = None
    criterion: Annotated[
        str,
        Option(
            metavar="NAME", help="asw (silhouette width), ch (Calinski-Harabasz) or crit (the method's own)."
        ),
    ] = "asw"
    space: Annotated[str, Option(metavar="NAME", help="Measure asw and ch in the full or the low space.")] = (
        "full"
    )

    def run(self, table: "Table", choice: Choice, n_jobs: int | None) -> "Findings":
        from pyclustrd import selection
        from pyclustrd.cli import findings

        dimensions = None if self.dimensions is None else counts("--dimensions", self.dimensions)
        grid = counts("--clusters", self.clusters), dimensions
        if (least := min(grid[0])) <= (fewest := min(dimensions or [1])):
            raise ValueError(
                f"--clusters holds {least}, which would never be tried: "
                f"a fit needs more clusters than dimensions, and the fewest of those is {fewest}"
            )
        fitter = choice.fitter(n_jobs)
        result = selection.tune(fitter, table.data, *grid, self.criterion, self.space, choice.seed, n_jobs)
        return findings.of_tuning(result, choice.declared, table)


@dataclass(frozen=True)
class StabilityTask:
    command: ClassVar[str] = "stability"
    clusters: Annotated[
        str | None,
        _clusters("RANGE", "The numbers of clusters, as in 3:6. [default: 3:4, or 3 with --local]"),
    ] = None
    dimensions: Annotated[int | None, _dimensions("N", "The number of dimensions. [default: as for fit]")] = (
        None
    )
    replicates: Annotated[
        int, Option("--replicates", "--nboot", metavar="N", help="Pairs of bootstrap samples.")
    ] = 10
    local: Annotated[bool, Option("--local", help="Judge each cluster of one fit, not whole partitions.")] = (
        False
    )

    def run(self, table: "Table", choice: Choice, n_jobs: int | None) -> "Findings":
        from pyclustrd.cli import findings
        from pyclustrd.stability import global_stability, local_stability

        clusters = counts("--clusters", self.clusters or ("3" if self.local else "3:4"))
        fitter, rest = choice.fitter(n_jobs), (self.dimensions, self.replicates, choice.seed, n_jobs)
        if not self.local:
            return findings.of_global_stability(global_stability(fitter, table.data, clusters, *rest))
        if len(clusters) > 1:
            raise ValueError("--local judges the clusters of one fit: give -k one number")
        return findings.of_local_stability(
            local_stability(fitter, table.data, clusters[0], *rest), choice.declared, table
        )


@dataclass(frozen=True)
class PredictTask:
    command: ClassVar[str] = "predict"
    folder: str

    @cached_property
    def saved(self) -> "SavedFit":
        from pyclustrd.cli.wave import SavedFit

        return SavedFit.at(Path(self.folder))

    def run(self, table: "Table", choice: Choice, n_jobs: int | None) -> "Findings":
        return self.saved.score(table)


Task: TypeAlias = FitTask | TuneTask | StabilityTask | PredictTask
TASKS: dict[str, type[Task]] = {
    FitTask.command: FitTask,
    TuneTask.command: TuneTask,
    StabilityTask.command: StabilityTask,
    PredictTask.command: PredictTask,
}


def counts(option: str, text: str) -> list[int]:
    """The numbers of a list such as "2,4:6". A range may be written 4-6 or 4..6 too."""
    numbers: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"(\d+)(?:(?::|-|\.\.)(\d+))?", part.strip())
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span or span[_MOST_IN_RANGE:]:
            raise ValueError(
                f"{option} takes a number, a list such as 3,5,7, or a rising range such as 3:6 "
                f"of up to {_MOST_IN_RANGE:,} numbers, not {text!r}"
            )
        numbers += span
    return numbers
