"""What `fit`, `tune` and `stability` compute. Each task's fields are its options, and go into the record."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias

from typer import Option

from pyclustrd.cli.model import Model

if TYPE_CHECKING:
    from pyclustrd.cli.outcome import Outcome
    from pyclustrd.tables import Table

_MOST_IN_RANGE = 1000


def _clusters(metavar: str, text: str) -> Any:
    return Option("--clusters", "-k", metavar=metavar, help=text)


def _dimensions(metavar: str, text: str) -> Any:
    return Option("--dimensions", "-d", metavar=metavar, help=text)


@dataclass(frozen=True)
class Fit:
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

    def run(self, table: "Table", model: Model, n_jobs: int | None) -> "Outcome":
        from pyclustrd.cli import outcome
        from pyclustrd.core.inputs import check_data
        from pyclustrd.methods.tandem.importance import USUAL_SHARE

        if self.similarity is not None and (model.method != "hierarchical" or self.clusters is not None):
            raise ValueError("--similarity needs --method hierarchical, and takes the place of -k")
        clusters: Any = 3 if self.clusters is None and self.similarity is None else self.clusters
        dimensions: Any = self.dimensions
        if dimensions is None:
            dimensions = USUAL_SHARE if model.method == "tandem" else None
        elif float(dimensions).is_integer():
            dimensions = int(dimensions)
        assert model.seed is not None
        fitter = model.fitter(n_jobs, similarity=self.similarity)
        return outcome.of_fit(fitter(check_data(table.data), clusters, dimensions, model.seed), table)


@dataclass(frozen=True)
class Tune:
    command: ClassVar[str] = "tune"
    clusters: Annotated[str, _clusters("RANGE", "The numbers of clusters, as in 3:6 or 3,5,7.")] = "3:4"
    dimensions: Annotated[str, _dimensions("RANGE", "The numbers of dimensions.")] = "2:3"
    criterion: Annotated[
        str,
        Option(
            metavar="NAME", help="asw (silhouette width), ch (Calinski-Harabasz) or crit (the method's own)."
        ),
    ] = "asw"
    space: Annotated[str, Option(metavar="NAME", help="Measure asw and ch in the full or the low space.")] = (
        "full"
    )

    def run(self, table: "Table", model: Model, n_jobs: int | None) -> "Outcome":
        from pyclustrd import selection
        from pyclustrd.cli import outcome

        grid = _counts("--clusters", self.clusters), _counts("--dimensions", self.dimensions)
        fitter = model.fitter(n_jobs)
        result = selection.tune(fitter, table.data, *grid, self.criterion, self.space, model.seed, n_jobs)
        return outcome.of_tuning(result, table)


@dataclass(frozen=True)
class Stability:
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

    def run(self, table: "Table", model: Model, n_jobs: int | None) -> "Outcome":
        from pyclustrd.cli import outcome
        from pyclustrd.stability import global_stability, local_stability

        clusters = _counts("--clusters", self.clusters or ("3" if self.local else "3:4"))
        fitter, rest = model.fitter(n_jobs), (self.dimensions, self.replicates, model.seed, n_jobs)
        if not self.local:
            return outcome.of_global_stability(global_stability(fitter, table.data, clusters, *rest))
        if len(clusters) > 1:
            raise ValueError("--local judges the clusters of one fit: give -k one number")
        return outcome.of_local_stability(local_stability(fitter, table.data, clusters[0], *rest), table)


Task: TypeAlias = Fit | Tune | Stability
TASKS: dict[str, type[Task]] = {Fit.command: Fit, Tune.command: Tune, Stability.command: Stability}


def _counts(option: str, text: str) -> list[int]:
    """The numbers of a list such as "2,4:6". A range may be written 4-6 or 4..6 too."""
    counts: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"(\d+)(?:(?::|-|\.\.)(\d+))?", part.strip())
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span or span[_MOST_IN_RANGE:]:
            raise ValueError(
                f"{option} takes a number, a list such as 3,5,7, or a rising range such as 3:6 "
                f"of up to {_MOST_IN_RANGE:,} numbers, not {text!r}"
            )
        counts += span
    return counts
