"""Reading a saved model. Every kind of part that a file can name must be imported here."""

import os
from pathlib import Path

from pyclustrd.fitting import categories, medoids, storage  # noqa: F401
from pyclustrd.fitting.model import Model


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model that `fit.save(path)` wrote. It has the fit's `predict` and `transform`."""
    return storage.read(Path(path))
