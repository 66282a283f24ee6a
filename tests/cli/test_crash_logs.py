import pytest

from console.model import kinds
from tests.builders import HOME, csv
from tests.checks import faults as t
from tests.command import run_json
from tests.files import ROOT, gathered, gathered_list, packed

LOG = "".join(f"line {number}\n" for number in range(30)) + "panic: cannot reach pg://me:hunter2@db\n\n"


def evidence(folder, pod, logs):
    files = {
        **gathered(t.waiting_csv()),
        **gathered_list(kinds.DEPLOYMENT, HOME, t.unavailable(csv())),
        **gathered_list(kinds.POD, HOME, pod),
    }
    place = f"{ROOT}/namespaces/{HOME}/pods/{pod['metadata']['name']}/manager/manager/logs"
    files |= {f"{place}/{name}.log": text for name, text in logs.items()}
    findings = run_json("check", "--from", packed(folder, files))["findings"]
    (finding,) = (found for found in findings if found["code"] == "deployment-not-ready")
    return [line for line in finding["evidence"] if line.startswith("> ")]


@pytest.mark.parametrize("logs", [{"previous": LOG}, {"previous": "", "current": LOG}])
def test_a_crash_comes_with_the_last_lines_of_its_log(tmp_path, logs):
    lines = evidence(tmp_path, t.pod("CrashLoopBackOff", ended="Error"), logs)
    assert (len(lines), lines[0], lines[-1]) == (10, "> line 21", "> panic: cannot reach pg://(masked)@db")


def test_without_a_log_or_without_a_crash_there_are_none(tmp_path):
    assert evidence(tmp_path / "a", t.pod("CrashLoopBackOff", ended="Error"), {}) == []
    assert evidence(tmp_path / "b", t.pod("ImagePullBackOff"), {"current": LOG}) == []
