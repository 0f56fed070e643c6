"""Prints the declared dependencies under their conda-forge names; --oldest pins their lower bounds."""

import sys
import tomllib
from pathlib import Path

for need in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    if ";" in need:  # a bound for another platform
        continue
    need = need.replace("matplotlib", "matplotlib-base")
    print(need.partition(",")[0].replace(">=", "=") if "--oldest" in sys.argv else need)
