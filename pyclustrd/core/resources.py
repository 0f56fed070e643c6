"""Where fixtures/ and r_scripts/ are: inside an installed wheel, or at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

FIXTURES = _ROOT / "fixtures"
R_SCRIPTS = _ROOT / "r_scripts"
