"""The names of stored files."""

import hashlib
import re

_LONGEST_NAME = 100
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # on Windows, whatever follows the dot


def stems(name: str) -> list[str]:
    """The file names that stand for a name on every platform. New files get the first.

    A capital letter adds a digest, since macOS and Windows take `a` and `A` for one file, and the name of a
    device gets a prefix. The later names are those of files that earlier versions wrote.
    """
    plain = re.sub(r"[^A-Za-z0-9_.=+-]", "_", name)[:_LONGEST_NAME]
    marked = f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    found = [marked] if plain != name else [name] if name == name.lower() else [marked, name]
    return [f"_{marked}", *found] if _DEVICE.match(found[0]) else found
