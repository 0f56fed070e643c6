"""Imports point one way, as docs/contributing.md draws it."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import pyclustrd

# Each may import from itself and from the lines above it.
LAYERS = [
    "core",
    "rbase",
    "solvers",
    "fitting",
    "selection stability",
    "methods",
    "datasets pages plots tables",
    "parity thesis",
    "cli",
    "__main__",
]
HEIGHT = {name: height for height, line in enumerate(LAYERS) for name in line.split()}
PACKAGE = Path(pyclustrd.__file__).parent


def parts_used(source):
    """The parts of the package that `source` imports, in any way and at any depth."""
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "pyclustrd":
            # One way up: a result's plot() fetches `pyclustrd.plots` when it is called.
            names = [f"pyclustrd.{node.attr}"] * (node.attr != "plots")
        for name in names:
            package, part, *_ = *name.split("."), ""
            if package == "pyclustrd" and part and not part.startswith("__"):
                yield pyclustrd._HOMES.get(part, part).partition(".")[0]


def upward(part, source):
    return {used for used in parts_used(source) if used != part and HEIGHT[used] >= HEIGHT[part]}


def test_imports_point_one_way():
    """The other way up: a summary fetches the words for a departure from the register, when it has one."""
    faults = {
        str(path): found
        for path in PACKAGE.rglob("*.py")
        if (part := path.relative_to(PACKAGE).parts[0].removesuffix(".py")) not in ("__init__", "bundled")
        and (found := upward(part, path.read_text("utf-8")))
    }
    assert faults == {str(PACKAGE / "core" / "summary.py"): {"parity"}}


@pytest.mark.parametrize(
    "source",
    [
        "import pyclustrd.methods.kmeans",
        "from pyclustrd import cluspca",
        "def later():\n    from pyclustrd.methods import METHODS",
        "import pyclustrd\npyclustrd.cluspca",
    ],
)
def test_each_way_of_importing_is_seen(source):
    assert upward("solvers", source) == {"methods"}


def test_type_checkers_see_the_names_that_load_lazily():
    imports = [
        node for node in ast.walk(ast.parse((PACKAGE / "__init__.py").read_text())) if hasattr(node, "module")
    ]
    homes = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    lazy = {name: f"pyclustrd.{home}" for name, home in pyclustrd._HOMES.items()}
    assert homes == lazy | dict.fromkeys(pyclustrd._SUBMODULES, "pyclustrd")


@pytest.mark.parametrize("part", ["cli", "fitting", "tables"])
def test_the_modules_of_a_part_import_each_other_in_no_circle(part):
    def imported(path):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))

    graph = {f"pyclustrd.{part}.{path.stem}": set(imported(path)) for path in (PACKAGE / part).glob("*.py")}
    TopologicalSorter(graph).prepare()  # raises CycleError
