"""Shows that the recorded suite, without R, catches faults put into the port on purpose.

    python parity_tests/inject_faults.py

Each fault goes into a temporary copy of the tree. Most make Numba compile again, so this takes minutes.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
# Only comparisons with R's recorded results count, so the properties and the register stay out.
SUITE = ["parity_tests", "--ignore=parity_tests/drawn", "--ignore=parity_tests/test_register.py"]

# What is wrong: the file, the text that is there, and what takes its place.
FAULTS = {
    "cluspca scales by n, not n - 1": (
        "methods/subspace/function.py",
        "encode(table, center, scale)",
        "encode(table, center, scale, ddof=0)",
    ),
    "CDpca scales by n - 1, not n": ("methods/disjoint/function.py", "ddof=0", "ddof=1"),
    "CDpca's variances divide by n": ("methods/disjoint/function.py", "var(axis=0, ddof=1)", "var(axis=0)"),
    "components sorted by rising variance": (
        "methods/disjoint/function.py",
        "argsort(-shares",
        "argsort(shares",
    ),
    "clusters not numbered by size": (
        "methods/subspace/function.py",
        "by_size(labels, keep_ties=True)",
        "labels",
    ),
    "a draw skipped before the seeds": (
        "solvers/subspace_starts.py",
        "stream.draw_seeds(n_starts)",
        "stream.draw_seeds(n_starts + 1)[1:]",
    ),
    "the stream left one draw short": (
        "solvers/subspace_starts.py",
        "runif(n_rows + n_variables * n_axes)",
        "runif(n_rows + n_variables * n_axes - 1)",
    ),
    "eigenvalues picked by magnitude": (
        "solvers/linalg.py",
        "bands[0, position] > bands[0, largest]",
        "bands[0, position] > -np.inf and (bands[0, largest] == -np.inf"
        " or abs(bands[0, position]) > abs(bands[0, largest]))",
    ),
    "Hartigan-Wong weighs a joining row wrongly": (
        "rbase/hartigan_wong.py",
        "= size / (size + 1.0)",
        "= size / (size + 2.0)",
    ),
    "an empty cluster takes the farthest row": (
        "solvers/assignment.py",
        "distances[row] < distances[chosen]",
        "distances[row] > distances[chosen]",
    ),
    "CDpca refills with a third, not half": (
        "solvers/assignment.py",
        "sizes[largest] // 2",
        "(sizes[largest] + 2) // 3",
    ),
    "the power method stops early": ("solvers/components.py", "_R_STEPS = 1e-6,", "_R_STEPS = 1e-4,"),
    "varimax without Kaiser's normalisation": (
        "rbase/rotation.py",
        "np.where(lengths > 0, lengths, 1)",
        "1",
    ),
    "promax with the third power": ("rbase/rotation.py", "** (power - 1)", "** (power - 2)"),
}


def first_failure(tree):
    """The first recorded test that fails in `tree`, or None."""
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--no-r", "-xq", "--tb=line", "-p", "no:cacheprovider", *SUITE],
        cwd=tree,
        env={**os.environ, "PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": "1", "COLUMNS": "200"},
        capture_output=True,
        text=True,
        timeout=1800,
    )
    if done.returncode == 0:
        return None
    # A fault that only breaks the code, and so crashes a test, would prove nothing about the comparison.
    verdict = re.search(r"^FAILED (\S+).* - (Failed|AssertionError|assert)", done.stdout, re.MULTILINE)
    if verdict is None:
        raise SystemExit(f"the suite did not reach a verdict:\n{done.stdout[-3000:]}{done.stderr[-1000:]}")
    return verdict[1]


def main():
    for name, (file, right, _) in FAULTS.items():
        if (ROOT / "pyclustrd" / file).read_text(encoding="utf-8").count(right) != 1:
            raise SystemExit(f"{name}: {file} does not hold {right!r} exactly once")
    missed = 0
    with TemporaryDirectory() as folder:
        tree = Path(folder)
        for part in ("pyclustrd", "parity_tests", "fixtures", "r_scripts"):
            shutil.copytree(ROOT / part, tree / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", tree)
        if failure := first_failure(tree):
            raise SystemExit(f"{failure} fails without any fault")
        for name, (file, right, wrong) in FAULTS.items():
            path = tree / "pyclustrd" / file
            source = path.read_text(encoding="utf-8")
            path.write_text(source.replace(right, wrong), encoding="utf-8")
            failure = first_failure(tree)
            path.write_text(source, encoding="utf-8")
            print(f"{name}: {f'caught by {failure}' if failure else 'MISSED'}", flush=True)
            missed += failure is None
    print(f"{len(FAULTS) - missed} of {len(FAULTS)} faults caught")
    return int(missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
