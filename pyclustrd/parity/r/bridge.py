"""The worker process in which R runs, and the only module that imports rpy2.

R starts once in a process and cannot be stopped there, so `session` runs this module as a program.
It reads one JSON request a line and answers each with one line. Data reach R as values, never as source.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, TextIO

import numpy as np
import pandas as pd
from rpy2 import rinterface as r
from rpy2.rinterface_lib import callbacks, embedded

from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.r.locate import unsuitable
from pyclustrd.parity.r.values import decode, encode


def to_r(value: Any) -> Any:
    if value is None:
        return r.NULL
    if isinstance(value, r.Sexp):
        return value
    if isinstance(value, dict):
        return _with(r.ListSexpVector([to_r(item) for item in value.values()]), {"names": list(value)})
    if isinstance(value, pd.DataFrame):
        # R's data frames cannot hold a row name twice.
        named = value.index.is_unique and not isinstance(value.index, pd.RangeIndex)
        frame = r.ListSexpVector([to_r(column.to_numpy()) for _, column in value.items()])
        rows = list(value.index) if named else r.IntSexpVector([r.NA_Integer, -len(value)])
        names = [str(name) for name in value.columns]
        return _with(frame, {"names": names, "row.names": rows, "class": "data.frame"})
    if isinstance(value, list) and not all(np.isscalar(item) for item in value):
        return r.ListSexpVector([to_r(item) for item in value])

    array = np.asarray(value)
    cells = array.ravel(order="F")
    if array.dtype.kind == "b":
        vector = r.BoolSexpVector(cells.tolist())
    elif array.dtype.kind in "iuf":
        vector = r.FloatSexpVector(cells.astype(np.float64))
    else:
        vector = r.StrSexpVector([r.NA_Character if pd.isna(cell) else str(cell) for cell in cells])
    return _with(vector, {"dim": array.shape}) if array.ndim > 1 else vector


def _with(vector: Any, attributes: dict[str, Any]) -> Any:
    for name, value in attributes.items():
        vector = r.baseenv["attr<-"](vector, name, to_r(value))
    return vector


def from_r(value: Any) -> Any:
    if value.typeof == r.RTYPES.NILSXP:
        return None
    attributes = {name: r.baseenv["attr"](value, name, True) for name in value.list_attrs()}
    names = list(attributes["names"]) if "names" in attributes else None

    if value.typeof == r.RTYPES.VECSXP:
        if "data.frame" in value.rclass:
            rows = attributes["row.names"]
            table = pd.DataFrame(
                {position: _cells(column) for position, column in enumerate(value)},
                index=list(rows) if rows.typeof == r.RTYPES.STRSXP else None,
            )
            return table.set_axis(names or [], axis="columns")
        items = [from_r(item) for item in value]
        return items if names is None else dict(zip(names, items, strict=True))

    cells = _cells(value)
    if "dim" in attributes:
        cells = cells.reshape(tuple(attributes["dim"]), order="F")
        labels = [
            None if side.typeof == r.RTYPES.NILSXP else list(side) for side in attributes.get("dimnames", ())
        ]
        if cells.ndim == 2 and any(labels):
            return pd.DataFrame(cells, labels[0], labels[1])
        return pd.Series(cells, labels[0]) if cells.ndim == 1 and any(labels) else cells
    if names is not None:
        return pd.Series(cells, names)
    return cells[0] if len(cells) == 1 else cells


def _cells(vector: Any) -> Any:
    if "factor" in vector.rclass or vector.typeof == r.RTYPES.STRSXP:
        texts = r.baseenv["as.character"](vector)
        return np.array([None if text is r.NA_Character else text for text in texts], dtype=object)
    kinds = {r.RTYPES.REALSXP: float, r.RTYPES.INTSXP: int, r.RTYPES.LGLSXP: bool}
    if vector.typeof not in kinds:
        raise TypeError(f"R returned a value of class {vector.rclass[0]}, which the bridge does not carry")
    numbers = np.array(r.baseenv["as.double"](vector).memoryview() if len(vector) else [])
    return numbers if np.isnan(numbers).any() else numbers.astype(kinds[vector.typeof])


def _start_r() -> Any:
    callbacks.consolewrite_print = callbacks.consolewrite_warnerror = lambda text: None
    callbacks.consoleread = lambda prompt: ""
    callbacks.cleanup = lambda save, status, run_last: os._exit(status)
    embedded.set_initoptions(("pyclustrd", "--quiet", "--no-save", "--no-restore"))
    r.initr()
    # The library that rpy2 links to and the packages under R_HOME can belong to two versions of R.
    loaded = ".".join(r.evalr(f".Internal(Version())${part}")[0] for part in ("major", "minor"))
    if unsuitable(Path(os.environ["R_HOME"]), loaded):
        sys.exit(f"rpy2 has loaded R {loaded}")
    for tools in ("originals.R", "mending.R"):
        r.baseenv["source"](str(R_SCRIPTS / tools))
    return r.baseenv["source"](str(R_SCRIPTS / "bridge.R"))[0](str(R_SCRIPTS / "wrappers"))


def _listen(requests: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # the parent is gone, and a busy R must not outlive it


def serve(answers: TextIO) -> None:
    run = _start_r()
    requests: SimpleQueue[str] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        request = decode(json.loads(requests.get()))
        answer = from_r(run(**{name: to_r(value) for name, value in request.items()}))
        print(json.dumps(encode(answer)), file=answers, flush=True)


if __name__ == "__main__":
    # Only answers may reach the pipe, whatever R or a library prints.
    pipe = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    serve(pipe)
