"""The timeline against the managedFields that a real API server writes."""

import signal

from console.model import kinds
from tests.apiserver.waiting import eventually
from tests.builders import HOME, subscription
from tests.command import run_json
from tests.programs import SCRIPTS, running


def edits(*source):
    entries = run_json("timeline", "etcd", *source)["entries"]
    return [(found["who"], found["text"]) for found in entries if found["type"] == "edit"]


def test_edits_are_attributed_in_a_recording_and_on_the_cluster(clean_apiserver, tmp_path):
    server, path = clean_apiserver, tmp_path / "incident.jsonl"
    server.apply(subscription(spec={"startingCSV": "etcd.v1.0.0"}))
    patch = ("patch", kinds.KINDS[kinds.SUBSCRIPTION].plural, "etcd", "-n", HOME, "--type=merge", "-p")
    with running(SCRIPTS / "olmconsole", "record", path, "--kubeconfig", server.kubeconfig) as process:
        assert "Recording to" in process.stderr.readline()
        server.kubectl(*patch, '{"spec": {"channel": "fast"}}', "--field-manager=argocd-controller")
        server.kubectl(*patch, '{"spec": {"startingCSV": null}}', "--field-manager=leaves-no-trace")
        server.kubectl(*patch, '{"spec": {"channel": "candidate"}}')
        eventually(lambda: '"candidate"' in path.read_text(), "the last edit to be recorded")
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 0
    assert set(edits("--from", path)) == {
        ("argocd-controller", "Changed spec.channel from stable to fast."),
        (None, "Removed spec.startingCSV."),
        ("kubectl-patch", "Changed spec.channel from fast to candidate."),
    }
    assert "kubectl-patch" in " ".join(who or "" for who, _ in edits("--kubeconfig", server.kubeconfig))
