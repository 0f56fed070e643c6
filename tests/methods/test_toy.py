"""What is particular to the toy method. test_every_method.py runs the common checks on it."""

import json

import pytest

from pyclustrd import datasets, tune
from pyclustrd.cli import main
from pyclustrd.methods import METHODS

from .toy import SLICES, Slices


def test_it_is_tuned_towards_a_higher_objective():
    assert tune(Slices(), datasets.economies(), [3, 6, 4], 2, "crit").nclusbest == 6


@pytest.mark.parametrize("way", [[], ["--like-r"]])
def test_its_option_is_on_the_command_line(monkeypatch, capsys, way):
    monkeypatch.setitem(METHODS, "slices", SLICES)
    assert main(["fit", "economies", "-m", "slices", "--skew", "2", "--json", *way]) == 0
    assert json.loads(capsys.readouterr().out)["sizes"] == [9, 25, 43]
    assert main(["fit", "economies", "--skew", "2", *way]) == 2
    assert "--skew applies to slices, not to rkm" in capsys.readouterr().err
