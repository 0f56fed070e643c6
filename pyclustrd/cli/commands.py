"""`fit`, `tune`, `stability` and `repeat`: read the file, run a task, and deliver what it finds."""

import re
import sys
import textwrap
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from pyclustrd.cli import output, record
from pyclustrd.cli.choice import Choice
from pyclustrd.cli.options import File, Jobs, Out, Overwrite, Reading
from pyclustrd.cli.record import Invocation
from pyclustrd.cli.tasks import FitTask, StabilityTask, TuneTask

if TYPE_CHECKING:
    from pyclustrd.cli.findings import Findings
    from pyclustrd.tables import Table

# The library's errors name its own parameters.
_OPTIONS = {
    "--clusters": "n_clusters|nclusrange|nclus|^P",
    "--dimensions": "n_components|ndimrange|ndim|^Q",
    "--replicates": "nboot",
    "--starts": "n_init|nstart",
    "--space": "dst",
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
    _deliver(Invocation(file, reading, choice.settled(), task), reading.load(file), delivery)


def tune(file: File, task: TuneTask, choice: Choice, delivery: Delivery, reading: Reading) -> None:
    """Choose the numbers of clusters and dimensions.

    Every pair with more clusters than dimensions is fitted and scored.

    \b
    Examples:
      pyclustrd tune economies -k 3:6 -d 2:3
      pyclustrd tune simulated --method fkm --criterion ch --space low --out tuned
    """
    _deliver(Invocation(file, reading, choice.settled(), task), reading.load(file), delivery)


def stability(file: File, task: StabilityTask, choice: Choice, delivery: Delivery, reading: Reading) -> None:
    """Measure how well the clusters survive resampling.

    \b
    Examples:
      pyclustrd stability economies -k 3:5 -d 2
      pyclustrd stability economies -k 4 -d 2 --local --replicates 20
    """
    _deliver(Invocation(file, reading, choice.settled(), task), reading.load(file), delivery)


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
    try:
        table = run.reading.load(run.file)
    except FileNotFoundError:
        raise ValueError(f"there is no file {run.file!r}: say where the data are with --file") from None
    if record.fingerprint(table) != recorded.get("data_sha256"):
        raise ValueError(f"the numbers in {run.file} are not those of the recorded run")
    findings = _deliver(run, table, delivery)
    if changed := record.differences(recorded, findings.results):
        made_by = recorded.get("pyclustrd")
        print(f"Not as recorded by pyclustrd {made_by}: {', '.join(changed)}", file=sys.stderr)
        if findings.fit is not None and (gain := record.improvement(recorded, findings.fit)):
            print(gain, file=sys.stderr)
        raise Exit(1)
    print("The results are as recorded.", file=sys.stderr)


def _deliver(run: Invocation, table: "Table", delivery: Delivery) -> "Findings":
    out, always = delivery.out, [record.NAME, "summary.txt"]
    with output.folder(out, delivery.overwrite, always) if out else nullcontext() as draft:
        findings = _compute(run, table, delivery.jobs)
        json, summary = record.dumps(run, table, findings.results), _summary(run, table, findings)
        if out and draft:
            (draft / record.NAME).write_text(json, "utf-8")
            (draft / "summary.txt").write_text(summary, "utf-8")
            findings.write_tables(draft)
            if delivery.plots:
                findings.write_plots(draft)
            written = sorted(path.name for path in draft.iterdir())
            if any((out / name).resolve() == Path(run.file).resolve() for name in written):
                raise ValueError(
                    f"the results would replace {run.file}, which is the input: give another folder"
                )
    print(json if delivery.json else summary, end="", flush=True)
    if out:
        print(f"Wrote {', '.join(written)} to {out}", file=sys.stderr)
    return findings


def _compute(run: Invocation, table: "Table", n_jobs: int | None) -> "Findings":
    try:
        return run.task.run(table, run.choice, n_jobs)
    except ValueError as error:
        message = str(error)
        for option, parameters in _OPTIONS.items():
            message = re.sub(rf"(?<!\S)(?:{parameters})(?:[= ]|$)", f"{option} ", message)
        raise ValueError(message.rstrip()) from error


def _summary(run: Invocation, table: "Table", findings: "Findings") -> str:
    notes = [textwrap.fill(note, 100, subsequent_indent="  ") for note in table.notes]
    seed = f"Seed: {run.choice.seed}{', as in R' * run.choice.like_r}\n" * run.choice.is_random
    text = "\n".join([f"Data: {run.file}, {len(table.data):,} rows", *notes, seed, findings.summary, ""])
    return text.replace("\x1b", "\\x1b")  # a name is no command to the terminal
