"""What a new process loads, compiles and says."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyclustrd

DRAW = "from pyclustrd import RRandom; print(RRandom(1).runif(1)[0])"


def python(code, cwd=None, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, cwd=cwd, env=inherited | environment, capture_output=True, text=True, timeout=300, check=True
    )


@pytest.fixture
def copy(tmp_path):
    """A folder with a copy of the package, which a process started there imports."""
    source = Path(pyclustrd.__file__).parent
    shutil.copytree(source, tmp_path / "pyclustrd", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import pyclustrd", {"numpy", "pandas"}),
        (
            "from pyclustrd import cluspca, datasets; cluspca(datasets.economies(), 3, 2)",
            {"sklearn", "matplotlib", "rpy2", "joblib"},
        ),
    ],
)
def test_only_what_is_needed_is_loaded(code, absent):
    loaded = set(python(f"{code}; import sys; print(*sys.modules)").stdout.split())
    assert "pyclustrd" in loaded
    assert not absent & loaded


def test_every_public_name_loads():
    assert all(getattr(pyclustrd, name) is not None for name in pyclustrd.__all__)


def test_an_edit_to_a_file_that_a_kernel_imports_compiles_afresh_with_one_notice(copy):
    def notices():
        return python(f"import sys; sys.stderr.isatty = lambda: True; {DRAW}", copy).stderr.count("compiling")

    assert (notices(), notices()) == (1, 0)
    for file, expected in (("solvers/linalg.py", 0), ("core/jit.py", 1)):
        with (copy / "pyclustrd" / file).open("a") as source:
            source.write("# edited\n")
        assert notices() == expected


def test_two_kinds_of_processor_never_write_to_one_file(tmp_path):
    """Each begins with an empty folder, as it would find a shared one if both began at once."""
    another = "from llvmlite import binding; binding.get_host_cpu_name = lambda: 'generic'; "
    ways = [(DRAW, {}), (another + DRAW, {}), (DRAW, {"NUMBA_CPU_FEATURES": ""})]
    names = []
    for number, (code, environment) in enumerate(ways):
        python(code, NUMBA_CACHE_DIR=str(tmp_path / str(number)), **environment)
        names += [file.name for file in (tmp_path / str(number)).rglob("*.nb?")]
    assert len(set(names)) == len(names) > len(ways)


@pytest.mark.parametrize(
    ("before", "plain"),
    [("import numba; numba.version_info = numba.version_info._replace(short=(9, 0))", ""), ("pass", "1")],
)
def test_an_untested_numba_or_the_switch_gets_none_of_the_hooks(before, plain):
    code = f"{before}; {DRAW}; import sys; print(*sys.modules)"
    draw, *loaded = python(code, PYCLUSTRD_PLAIN_NUMBA=plain).stdout.split()
    assert float(draw) == pyclustrd.RRandom(1).runif(1)[0]
    assert not [name for name in loaded if name.startswith("pyclustrd.core.compiler")]


@pytest.mark.parametrize("plain", ["", "1"])
def test_it_runs_silently_where_no_cache_can_be_written(copy, plain):
    # Files in place of the folders stop root too, which permissions would not.
    blocked = copy / "pyclustrd" / "rbase" / "__pycache__"
    blocked.touch()
    done = python(DRAW, copy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked), PYCLUSTRD_PLAIN_NUMBA=plain)
    assert float(done.stdout) == pyclustrd.RRandom(1).runif(1)[0]
    assert done.stderr == ""
    assert not list(copy.rglob("*.nbi"))
