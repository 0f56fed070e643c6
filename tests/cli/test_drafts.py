"""A folder holds one run or the other, and nothing hidden, however a run ends."""

import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from pyclustrd.cli.output import folder

OLD = {"record.json": "old", "a.csv": "old", "stale.csv": "old"}
NEW = {"record.json": "new", "a.csv": "new", "b.csv": "new"}


def write(out, files, earlier=None):
    with folder(out, True, files, earlier) as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def held(out):
    return {path.name: path.is_file() and path.read_text() for path in out.iterdir()}


@pytest.mark.parametrize("moment", range(12))
def test_ctrl_c_during_the_moves_leaves_the_old_run(tmp_path, monkeypatch, moment):
    def move(source, target):
        """Interrupted just before a move, or just after it."""
        for step in (lambda: replace(source, target), lambda: None):
            if next(moments) == moment:
                raise KeyboardInterrupt
            step()
        assert len({text for text in held(tmp_path).values() if text}) <= 1

    write(tmp_path, OLD)
    replace, moments = Path.replace, count()
    monkeypatch.setattr(Path, "replace", move)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, NEW, OLD)
    assert held(tmp_path) == OLD
    write(tmp_path, NEW, OLD)
    assert held(tmp_path) == NEW


def test_the_next_run_clears_the_draft_of_a_killed_one_and_no_other(tmp_path):
    script = (
        "import os, pathlib, sys; from pyclustrd.cli.output import folder\n"
        "with folder(pathlib.Path(sys.argv[1]), False, []) as new: (new / 'left.csv').touch(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", script, out := tmp_path / "new" / "out"], timeout=60)
    assert list(tmp_path.rglob("left.csv"))
    (out / ".pyclustrd-settings").mkdir()
    with folder(out, False, []) as running:
        (running / "c.csv").write_text("c")
        write(out, NEW)
    assert not list(tmp_path.rglob("left.csv"))
    assert held(out) == NEW | {"c.csv": "c", ".pyclustrd-settings": False}


def test_a_draft_has_the_permissions_of_any_new_folder(tmp_path):
    (tmp_path / "plain").mkdir()
    with folder(tmp_path / "out", False, []) as draft:
        assert {path.stat().st_mode for path in (draft, draft.parent)} == {
            (tmp_path / "plain").stat().st_mode
        }
