"""The worker process in which R runs, and the only module that imports rpy2.

R starts once in a process and cannot be stopped there, so `session` runs this module as a program.
Each request and each answer is one pickled `Vector`. Data reach R as values, never as source.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

import numpy as np
from rpy2 import rinterface as r
from rpy2.rinterface_lib import callbacks, embedded

from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.r.locate import unsuitable
from pyclustrd.parity.r.vectors import DEEPEST, DTYPES, NULL, TOO_DEEP, Vector, text

_ANSWERED = 211  # the status of a copy that has answered, which R code is unlikely to quit with


def _built(vector: Vector) -> Any:
    if vector.type == "NULL":
        return r.NULL
    if vector.type == "list":
        value = r.ListSexpVector([_built(item) for item in vector.cells])
    elif vector.type == "character":
        value = r.StrSexpVector([r.NA_Character if cell is None else cell for cell in vector.cells])
    else:
        bits = r.ByteSexpVector.from_memoryview(memoryview(vector.cells.tobytes()))
        value = r.baseenv["readBin"](bits, vector.type, len(vector.cells), endian="little")
    for name, attribute in vector.attributes.items():
        value = r.baseenv["attr<-"](value, name, _built(attribute))
    return value


def _read(value: Any, prepared: Any, depth: int = 0) -> Vector:
    """`prepared` is R's function of that name, in bridge.R."""
    if depth > DEEPEST + 1:
        raise RecursionError(TOO_DEEP)
    if value.typeof == r.RTYPES.NILSXP:
        return NULL
    # In a list, since R would evaluate a call or a name that it was handed as it is.
    cells, attributes, kind = prepared(r.ListSexpVector([value]))
    type = kind[0]
    if type == "list":
        cells = [_read(item, prepared, depth + 1) for item in cells]
    elif type == "character":
        cells = [None if cell is r.NA_Character else cell for cell in cells]
    elif type in DTYPES:
        cells = np.frombuffer(np.asarray(cells).tobytes() if len(cells) else b"", DTYPES[type])
    else:
        cells = ()
    names = attributes.names if len(attributes) else ()
    return Vector(
        type, cells, {name: _read(each, prepared) for name, each in zip(names, attributes, strict=True)}
    )


def _start_r() -> Any:
    callbacks.consolewrite_print = callbacks.consolewrite_warnerror = lambda text: None
    callbacks.consoleread = lambda prompt: ""
    callbacks.cleanup = lambda save, status, run_last: os._exit(status)
    embedded.set_initoptions(("pyclustrd", "--no-echo", "--no-save", "--no-restore", "--no-init-file"))
    r.initr(interactive=False)
    # The library that rpy2 links to and the packages under R_HOME can belong to two versions of R.
    loaded = ".".join(r.evalr(f".Internal(Version())${part}")[0] for part in ("major", "minor"))
    if unsuitable(Path(os.environ["R_HOME"]), loaded):
        sys.exit(f"rpy2 has loaded R {loaded}")
    for tools in ("originals.R", "mending.R"):
        r.baseenv["source"](str(R_SCRIPTS / tools))
    # From there, base R's functions are found before any that users' code defines under their names.
    home = r.evalr("new.env(parent = asNamespace('stats'))")
    return r.baseenv["source"](str(R_SCRIPTS / "bridge.R"), local=home)[0](str(R_SCRIPTS / "wrappers"))


def _listen(pipe: BinaryIO, requests: SimpleQueue[Vector]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(pipe))
    os._exit(0)  # the parent is gone, and a busy R must not outlive it


def serve(questions: BinaryIO, answers: BinaryIO, forking: bool) -> None:
    run, prepared = _start_r()
    if forking:  # each copy would compile our R functions for a single use. code.R compiles users' code
        r.evalr("compiler::enableJIT(0)")
    requests: SimpleQueue[Vector] = SimpleQueue()
    Thread(target=_listen, args=(questions, requests), daemon=True).start()
    while True:
        request = requests.get()
        if forking and not _is_copy():
            continue
        try:
            answer = _read(run(_built(request)), prepared)
        except RecursionError as fault:
            answer = Vector("list", [text(str(fault))], {"names": text("error")})
        pickle.dump(answer, answers)
        answers.flush()
        if forking:
            os._exit(_ANSWERED)


def _is_copy() -> bool:
    """Fork. The original waits for the copy, and shares its fate unless it ends by giving an answer."""
    lifeline, held = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of the listening thread
        copy = os.fork()
    if copy == 0:
        os.close(held)
        Thread(target=lambda: os.read(lifeline, 1) or os._exit(1), daemon=True).start()
        return True
    status = os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])
    if status != _ANSWERED:
        if status < 0:
            with suppress(OSError):  # SIGKILL has no handler
                signal.signal(-status, signal.SIG_DFL)
            signal.raise_signal(-status)
        os._exit(status)
    os.close(lifeline)
    os.close(held)
    return False


if __name__ == "__main__":
    # The pipes leave the standard streams. Only answers may reach the one, whatever R or a library prints.
    # A thread always waits on the other, and on Windows a library that looks at standard input as it loads
    # would wait behind that thread for ever.
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(*pipes, forking="--fork" in sys.argv)
