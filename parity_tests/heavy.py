"""factoextra brings over a hundred R packages, so only the benchmark's environment has it.

Its calls are recorded there: `.venv-benchmark/bin/pytest parity_tests --record-r -k fviz`.
"""

from pyclustrd.parity import Mode
from pyclustrd.parity.r.session import shared_session


def fall_back_on_recordings(parity, monkeypatch):
    """Even in a run that requires R, or records."""
    if parity.mode is not Mode.RECORDED and shared_session().problem(["factoextra"]):
        monkeypatch.setattr(type(parity), "mode", Mode.RECORDED)
