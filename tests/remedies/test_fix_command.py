"""Each of these faults is made on the real API server, found, repaired by `fix`, and stays gone."""

import pytest

from tests.apiserver.waiting import eventually
from tests.command import run, run_json

CODES = (
    "stale-owner-uid",
    "condition-name-flapping",
    "replaces-cycle",
    "copied-csv-adopted",
    "copied-csv-missing",
    "copied-csv-stale",
    "target-rbac-missing",
    "target-not-watched",
)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("code", CODES)
def test_fix_cures_it_and_a_second_run_changes_nothing(olm, clean_apiserver, monkeypatch, code):
    monkeypatch.setenv("KUBECONFIG", str(clean_apiserver.kubeconfig))
    olm.run_scenario(code)

    def fix_once_seen():
        """A loop or a flap takes longer to show on a busy machine."""
        result = run("fix", code, "--yes", "--watch-for", "16s" if code in CODES[:2] else "6s")
        return None if code in CODES[:2] and "Nothing to do" in result.output else result

    first = eventually(fix_once_seen, code, 60)
    assert first.exit_code == 0, first.output
    assert "has not returned" in first.output

    second = run("fix", code, "--yes", "--watch-for", "10s")
    assert (second.exit_code, "Nothing to do" in second.output) == (0, True), second.output
    assert len(run_json("runs", "list")) == 1
