"""What real OLM v1 did with four small bundles, with Helm and with revisions, replayed through the checks.

lantern is upgraded twice. beacon is upgraded to a version that removes a field, compass to one that crashes, and anchor
is pinned three hops ahead.
"""

import lzma
import re
from contextlib import closing
from pathlib import Path

import pytest

from console.model import kinds
from console.session.session import Session
from console.sources.files.source import FileSource
from tests.real_olm.test_recordings import replay

each_recording = pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("v1").iterdir()), ids=lambda it: it.name
)


@each_recording
def test_each_fault_gets_its_cause_and_the_healthy_upgrades_never_get_a_finding(path):
    findings, offered = replay(path)
    roots = {finding.object.key.name: finding for finding in findings if not finding.caused_by}

    assert {name: finding.code for name, finding in roots.items()} == {
        "anchor": "extension-not-installed",
        "beacon": "extension-not-installed",
        "compass": "deployment-not-ready",
    }
    assert "--to 1.3.0" in " ".join(roots["anchor"].commands[0].arguments)
    assert "preflight" in roots["beacon"].message and "spec.color" in " ".join(roots["beacon"].evidence)
    assert "crashes" in roots["compass"].message
    assert not offered


@each_recording
def test_the_tree_leads_from_the_extension_to_its_pod(path):
    with closing(Session(FileSource([str(path)]))) as session:
        session.load()
        nodes = [node for root in session.snapshot().forest.roots for node in root.walk()]
    lantern = next(node for node in nodes if node.key == (kinds.CLUSTER_EXTENSION, "", "lantern"))
    below = {node.key.kind for node in lantern.walk()}

    assert {kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD, kinds.CLUSTER_CATALOG} <= below
    assert (kinds.CLUSTER_OBJECT_SET in below) == path.name.startswith("revisions")


@each_recording
def test_a_recording_is_small_and_says_nothing_of_the_machine(path):
    assert path.stat().st_size < 40_000
    assert re.findall(r"/(?:tmp|home|root|Users|work)/[\w/-]*", lzma.decompress(path.read_bytes()).decode()) == []
