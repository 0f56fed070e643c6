"""`pyclustrd migrate`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from typer import Argument, Option

from pyclustrd.cli import output
from pyclustrd.cli.options import Overwrite
from pyclustrd.cli.parity import FAILED, NO_R

_MISTAKE = 2
_REPORT = "report.html"


def migrate(
    script: Annotated[Path, Argument(metavar="SCRIPT", exists=True, dir_okay=False, help="A script in R.")],
    arguments: Annotated[
        list[str] | None, Argument(metavar="[-- ARGUMENTS]", help="What the script reads by commandArgs().")
    ] = None,
    *,
    out: Annotated[Path, Option(metavar="DIR", help="Write the tests, their data and report.html there.")],
    overwrite: Overwrite = False,
    max_calls: Annotated[
        int, Option(metavar="N", min=1, help="Of one function in one line. Further calls are only counted.")
    ] = 20,
    timeout: Annotated[
        float, Option(metavar="SECONDS", min=0.001, max=1e6, help="For the script, and for each check.")
    ] = 3600,
) -> None:
    """Run a script in R, and write a pytest project that checks each of its calls of a ported function.

    The script really runs, as Rscript would run it from this folder: it reads, writes and deletes what it
    always does. Only its console and its plots on screen are dropped. DIR will hold the data of each call.

    Exits with 0 if no call fails, 1 if one does, 2 for a mistake in the input or an error in the script,
    and 3 if R could not run.

    \b
    Example:
      pyclustrd migrate analysis.R --out ported
      pytest ported
    """
    from pyclustrd.parity import INPUTS, SCRIPT_CALLS
    from pyclustrd.parity.migration import report
    from pyclustrd.parity.migration.capture import run_script
    from pyclustrd.parity.migration.findings import Standing, standing
    from pyclustrd.parity.migration.project import Project, module_of, recordings_of
    from pyclustrd.parity.r.locate import RFailure
    from pyclustrd.parity.r.session import limit_time

    limit_time(timeout)
    module, recordings = f"{module_of(script)}.py", out / recordings_of(script)
    stored = [str(path.relative_to(out)) for path in recordings.rglob("*.json")]
    with (
        output.folder(out, overwrite, (module, _REPORT, *stored)) as draft,
        output.folder(recordings / SCRIPT_CALLS, overwrite, ()) as calls,
        output.folder(recordings / INPUTS, overwrite, ()) as inputs,
        TemporaryDirectory(prefix="pyclustrd-") as captured,
    ):
        project = Project(calls, inputs)
        try:
            print(f"Running {script} in R, and then each of its calls in Python.", file=sys.stderr)
            run = run_script(script, arguments or [], Path(captured), max_calls, timeout)
        except RFailure as failure:
            print(f"Could not run: {failure}", file=sys.stderr)
            raise typer.Exit(NO_R) from None
        project.add_all(run, lambda step: print(report.line(step), flush=True))
        (draft / module).write_text(project.module(script), encoding="utf-8")
        (draft / _REPORT).write_text(report.as_html(script, run, project.steps), encoding="utf-8")

    print(*report.closing_lines(run, project.steps), sep="\n")
    print(f"Wrote {out / module} and {_REPORT}. The folder holds your data.", file=sys.stderr)
    if run.stop:
        print(report.stop_line(run), run.stop.message, sep="\n", file=sys.stderr)
        raise typer.Exit(_MISTAKE if run.stop.is_error else NO_R)
    if project.r_failed:
        raise typer.Exit(NO_R)
    if Standing.FAILED in map(standing, report.outcomes_of(project.steps)):
        raise typer.Exit(FAILED)
