import shlex
from types import SimpleNamespace

import pytest

from pyclustrd.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder, and insist on its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        returned = main(shlex.split(line))
        out, err = capsys.readouterr()
        assert returned == code, err
        return SimpleNamespace(out=out, err=err)

    return run
