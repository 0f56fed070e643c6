"""The commands that cluster a file: read the file, run a task, and deliver what it finds."""

import sys
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from pyclustrd.cli import output, record
from pyclustrd.cli.choice import Choice
from pyclustrd.cli.options import Cells, File, Jobs, Layout, Out, Overwrite, Reading
from pyclustrd.cli.output import MODEL, RECORD
from pyclustrd.cli.record import Invocation
from pyclustrd.cli.tasks import FitTask, PredictTask, StabilityTask, TuneTask
from pyclustrd.core.errors import BadArgument, CategoricalColumn

if TYPE_CHECKING:
    from pyclustrd.cli.findings import Findings
    from pyclustrd.tables import Table

_SUMMARY = "summary.txt"
# The options that stand for the library's parameters.
_OPTIONS = {
    **dict.fromkeys(["n_clusters", "nclusrange", "nclus", "P"], "--clusters"),
    **dict.fromkeys(["n_components", "ndimrange", "ndim", "Q"], "--dimensions"),
    **dict.fromkeys(["n_init", "nstart"], "--starts"),
    "nboot": "--replicates",
    "dst": "--space",
}


@dataclass(frozen=True)
class Delivery:
    """Options that change no result."""

    out: Out = None
    overwrite: Overwrite = False
    plots: Annotated[bool, Option(help="Draw the plots for --out.")] = True
    json: Annotated[bool, Option("--json", help="Print the run's JSON record in place of the summary.")] = (
        False
    )
    jobs: Jobs = None


def fit(file: File, task: FitTask, choice: Choice, delivery: Delivery, reading: Reading) -> None:
    """Cluster the rows of FILE and print a summary.

    \b
    Examples:
      pyclustrd fit economies --method fkm -k 7 -d 4
      pyclustrd fit economies --method cdpca -k 7 -d 4 --like-r --seed 2101
      pyclustrd fit economies --method hierarchical -k 5 --exclude crime --out results
    """
    _start(Invocation(file, reading, choice.settled(), task), delivery)


def tune(file: File, task: TuneTask, choice: Choice, delivery: Delivery, reading: Reading) -> None:
    """Choose the numbers of clusters and dimensions.

    Every pair with more clusters than dimensions is fitted and scored.

    \b
    Examples:
      pyclustrd tune economies -k 3:6 -d 2:3
      pyclustrd tune simulated --method fkm --criterion ch --space low --out tuned
    """
    _start(Invocation(file, reading, choice.settled(), task), delivery)


def stability(file: File, task: StabilityTask, choice: Choice, delivery: Delivery, reading: Reading) -> None:
    """Measure how well the clusters survive resampling.

    \b
    Examples:
      pyclustrd stability economies -k 3:5 -d 2
      pyclustrd stability economies -k 4 -d 2 --local --replicates 20
    """
    _start(Invocation(file, reading, choice.settled(), task), delivery)


def predict(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that --out wrote for a fit.")],
    file: File,
    delivery: Delivery,
    cells: Cells,
    layout: Layout,
) -> None:
    """Give the rows of FILE the clusters of an earlier fit.

    Columns are found by name, and gaps and missing codes are treated as they were in the fit.

    \b
    Examples:
      pyclustrd fit economies -k 4 --out wave1
      pyclustrd predict wave1 economies --out scored
    """
    _start(
        Invocation(file, Reading(**vars(cells), **vars(layout)), Choice(), PredictTask(str(folder))), delivery
    )


def repeat(
    path: Annotated[Path, Argument(metavar="RECORD", help="A record.json, or the folder that holds it.")],
    delivery: Delivery,
    file: Annotated[
        str | None, Option("--file", metavar="FILE", help="Where the data are, if they have moved.")
    ] = None,
) -> None:
    """Run a record again, and check that it gives the same results.

    \b
    Examples:
      pyclustrd repeat results
      pyclustrd repeat results/record.json --file economies --out again
    """
    run, recorded = record.load(path)
    run = replace(run, file=file or run.file, choice=run.choice.settled())
    findings = _deliver(run, _read_again(run, recorded), delivery, recorded.get("files", ()))
    if changed := record.differences(recorded, findings.results):
        made_by = recorded.get("pyclustrd")
        print(f"Not as recorded by pyclustrd {made_by}: {', '.join(changed)}", file=sys.stderr)
        if findings.fit is not None and (gain := record.improvement(recorded, findings.fit)):
            print(gain, file=sys.stderr)
        raise Exit(1)
    print("The results are as recorded.", file=sys.stderr)


def _read_again(run: Invocation, recorded: dict[str, Any]) -> "Table":
    from pyclustrd.tables import TableError

    try:
        table = run.read()
    except FileNotFoundError:
        if Path(run.file).exists():
            raise
        raise ValueError(f"there is no file {run.file!r}: say where the data are with --file") from None
    except TableError as error:
        fault = str(error)
    else:
        if record.fingerprint(table) == recorded.get("data_sha256"):
            return table
        fault = f"the numbers in {run.file} are not those of the recorded run"
    raise ValueError(
        "the data now read differently, because the file has changed or because a misreading by "
        f"pyclustrd {recorded.get('pyclustrd')} has since been mended: {fault}"
    )


def _start(run: Invocation, delivery: Delivery) -> None:
    _deliver(run, run.read(), delivery)


def _deliver(run: Invocation, table: "Table", delivery: Delivery, files: Sequence[str] = ()) -> "Findings":
    """Without --out, the record lists `files`."""
    with _draft(run, delivery) as draft:
        findings = _compute(run, table, delivery.jobs)
        summary = _summary(run, table, findings)
        if draft:
            (draft / _SUMMARY).write_text(summary, "utf-8")
            _write(run, table, findings, draft, delivery.plots)
            files = sorted([RECORD, *(path.name for path in draft.iterdir())])
        json = record.dumps(run, table, findings.results, list(files)) if draft or delivery.json else ""
        if draft:
            (draft / RECORD).write_text(json, "utf-8")
    print(json if delivery.json else summary, end="", flush=True)
    if draft:
        print(f"Wrote {', '.join(files)} to {delivery.out}", file=sys.stderr)
    return findings


def _draft(run: Invocation, delivery: Delivery) -> AbstractContextManager[Path | None]:
    if (out := delivery.out) is None:
        return nullcontext()
    if isinstance(run.task, PredictTask) and out.exists() and out.samefile(run.task.folder):
        raise ValueError(f"the results would replace the fit in {out}: give another folder")
    always = [RECORD, _SUMMARY]
    return output.folder(out, delivery.overwrite, always, record.files_in(out), keep=Path(run.file))


def _write(run: Invocation, table: "Table", findings: "Findings", draft: Path, plots: bool) -> None:
    from pyclustrd.cli import report
    from pyclustrd.cli.findings import model_of

    findings.write_tables(draft)
    if findings.fit is not None:
        model_of(findings.fit, table, run.reading).save(draft / MODEL)
    if plots:
        findings.write_plots(draft)
    report.write(run, table, findings, draft)


def _compute(run: Invocation, table: "Table", n_jobs: int | None) -> "Findings":
    if not isinstance(run.task, PredictTask):
        _refuse_constant(table, scales=run.choice.options.get("scale", True))
    try:
        return run.task.run(table, run.choice, n_jobs)
    except BadArgument as error:
        words = _OPTIONS.get(error.name, error.name), error.value, error.complaint
        raise ValueError(" ".join(str(word) for word in words if word is not None)) from error
    except CategoricalColumn as error:
        fault = f"{error.column} is categorical, and this method takes only numbers"
        raise ValueError(f"{fault}: leave it out, or give --method mixedrkm") from error


def _refuse_constant(table: "Table", scales: bool) -> None:
    """All at once, where a fit would stop at the first. A constant number is harmless unless it is scaled."""
    from pyclustrd.core.names import listing

    counts = table.data.nunique()
    if names := [name for name in counts.index[counts < 2] if scales or table.data[name].dtype == "category"]:
        empty = listing([column.name for column in table.roles.empty], len(table.roles.empty))
        raise ValueError(
            f"these variables are constant, or have a single level, in the rows to be fitted: "
            f"{listing(names, len(names))}. Give --skip-constant to leave them all out"
            + (f". These are empty, and are left out in any case: {empty}" if empty else "")
        )


def _summary(run: Invocation, table: "Table", findings: "Findings") -> str:
    notes = [textwrap.fill(note, 100, subsequent_indent="  ") for note in table.notes]
    if isinstance(run.task, PredictTask):
        notes.append(f"Model: {run.task.folder}")
    elif run.choice.is_random:
        notes.append(f"Seed: {run.choice.seed}{', as in R' if run.choice.like_r else ''}")
    text = "\n".join([f"Data: {run.file}, {len(table.data):,} rows", *notes, "", findings.summary, ""])
    return text.replace("\x1b", "\\x1b")  # a name is no command to the terminal
