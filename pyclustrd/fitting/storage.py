"""Saved models as JSON. A file names its parts by their `kind`, and can make nothing else run."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyclustrd import __version__
from pyclustrd.core.files import atomic

FORMAT = 2
_MARK = "pyclustrd model"
_ARRAYS = {"floats": np.float64, "integers": np.int64}


@dataclass(frozen=True, eq=False, repr=False)
class Stored:
    """A dataclass that is saved by its fields: numbers, text, arrays, names, lists, dicts and its own kind.

    `class Part(Stored, kind="part")` makes it known to `read`. A field that is added later needs a default,
    which older files then get.
    """

    kind: ClassVar[str]
    kinds: ClassVar[dict[str, type[Stored]]] = {}

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is not None:
            cls.kind, Stored.kinds[kind] = kind, cls


def write(model: Stored, path: Path) -> None:
    content = _plain(model)
    head = {"content": _MARK, "format": FORMAT, "pyclustrd": __version__, "sha256": _checksum(content)}
    with atomic(path) as draft:
        draft.write_text(json.dumps({**head, "model": content}) + "\n", "utf-8")


def read(path: Path) -> Any:
    try:
        file = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a saved model: it is not JSON ({error})") from None
    if not isinstance(file, dict) or file.get("content") != _MARK:
        raise ValueError(f"{path} is not a model that pyclustrd saved")
    newer = f"{path} was saved by pyclustrd {file.get('pyclustrd')}, and needs a newer version than this one"
    if isinstance(version := file.get("format"), int) and version > FORMAT:
        raise ValueError(f"{newer}: it has format {version}, and {__version__} reads up to {FORMAT}")
    if version not in (1, FORMAT) or file.get("sha256") != _checksum(file.get("model")):
        raise ValueError(f"{path} is damaged: it has been changed since it was saved")
    try:
        return _rebuilt(file["model"] if version == FORMAT else _from_format_1(file["model"]))
    except (KeyError, TypeError) as error:  # the file is whole, so this is a part that we do not have yet
        raise ValueError(f"{newer}: it has an unknown part ({error})") from None


def _from_format_1(model: dict[str, Any]) -> dict[str, Any]:
    """Of a file's questions, format 1 kept only the codes and the fills, as `gaps`."""
    gaps, encoder = model.pop("gaps", None), model["encoder"]
    if gaps is None and model.get("reach") is None:  # it was not fitted to a file
        return model
    count = encoder["n_variables"]
    codes, fills = (gaps["codes"], gaps["fills"]) if gaps else ([[]] * count, [None] * count)
    questions = [
        {
            "kind": "question",
            "levels": levels or None,
            "codes": [str(code).removesuffix(".0") for code in own],
            "fill": fill,
        }
        for levels, own, fill in zip(encoder.get("levels", [[]] * count), codes, fills, strict=True)
    ]
    missing = None if None in fills else "impute"
    return model | {
        "questionnaire": {
            "kind": "questionnaire",
            "questions": questions,
            "missing": missing,
            "is_partial": True,
        }
    }


def _checksum(content: Any) -> str:
    """Of the values and not of the bytes, so that a file survives other line ends or indentation."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, Stored):
        if "kind" not in vars(type(value)):  # it would come back as its parent, and score otherwise
            raise TypeError(f"{type(value).__name__} needs a kind of its own to be saved")
        return {"kind": value.kind} | {
            field.name: _plain(getattr(value, field.name)) for field in fields(value)
        }
    if isinstance(value, np.ndarray):
        return {"floats" if value.dtype.kind == "f" else "integers": value.tolist()}
    if isinstance(value, pd.Index):
        return {"names": [name if type(name) in (str, int) else str(name) for name in value.tolist()]}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):  # of text to text or numbers
        return {"entries": value}
    return value.item() if isinstance(value, np.generic) else value


def _rebuilt(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_rebuilt, value))
    if not isinstance(value, dict):
        return value
    if "kind" in value:
        parts = {name: _rebuilt(part) for name, part in value.items() if name != "kind"}
        return Stored.kinds[value["kind"]](**parts)
    [(form, cells)] = value.items()
    if form == "entries":
        return cells
    return pd.Index(cells) if form == "names" else np.array(cells, _ARRAYS[form])
