"""The `pyclustrd` command. Commands import what they need when they run, so that --help answers at once."""

import atexit
import gc
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from pyclustrd import __version__
from pyclustrd.cli.options import with_groups

# Each command, by the module that defines it.
_COMMANDS = {
    "fit": "commands",
    "tune": "commands",
    "stability": "commands",
    "predict": "commands",
    "repeat": "commands",
    "parity": "parity",
    "migrate": "migrate",
    "thesis": "thesis",
    "doctor": "parity",
}
_MISTAKE, _INTERRUPTED = 2, 130


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pyclustrd {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Cluster the rows of a table and reduce its columns, in one step.

    \b
    Examples:
      pyclustrd fit economies --method fkm -k 7 -d 4
      pyclustrd tune economies -k 3:6 -d 2:3
      pyclustrd fit --help
    """


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_overview)
    for name in [arguments[0]] if arguments[0] in _COMMANDS else _COMMANDS:
        app.command(name)(with_groups(getattr(import_module(f"{__name__}.{_COMMANDS[name]}"), name)))
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code: 1 for a check that failed, 2 for a mistake in its input."""
    if arguments is None:  # the process is ours, and collecting would add a quarter to a first fit
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)  # or the exit would sift all that Numba has left behind
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name need not fit the terminal's encoding
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print("Warning:", message, file=sys.stderr)
            return _app(arguments)(arguments, prog_name="pyclustrd", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except Exception as error:
        if (message := _explain(error)) is None:
            raise
        print("Error:", " ".join(message.splitlines()), file=sys.stderr)
        return _MISTAKE


def _explain(error: Exception) -> str | None:
    """One line for a user's mistake, and None for a fault of the program's own."""
    if hasattr(error, "format_message"):  # a usage error, whose class Typer does not export
        return error.format_message()
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "there is not enough memory for these data"
    return str(error) if isinstance(error, ValueError | OSError | NotImplementedError) else None
