"""Manifests are read as people keep them, and a mistake is named with its file and line."""

import json

import pytest
import yaml

from console.cli.manifests import load_desired_state
from console.cli.options import Options
from console.model.manifests import InvalidManifest
from tests.desired.manifests import wanted, wanted_group

ETCD = """\
# The database.
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: etcd
  namespace: operators
spec:
  name: etcd
  channel: 4.10
  source: community
  startingCSV: etcd.v1.0.0
"""
OTHER_KINDS = """\
apiVersion: messaging.knative.dev/v1
kind: Subscription
metadata: {name: events}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: alerts}
spec: {summary: "{{ $labels.pod }} is down"}
---
"""


def load(folder, files, namespace=None):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_desired_state([str(folder)], Options(namespace=namespace))


@pytest.mark.parametrize(
    "files",
    [
        {"etcd.yaml": ETCD},
        {"a/b/etcd.YML": OTHER_KINDS + ETCD, "README.md": "{{", ".git/x.yaml": ETCD, "empty.yaml": ""},
        {"etcd.yaml": ETCD.replace("\n", "\r\n").encode("utf-16")},
        {"etcd.yaml": ETCD.encode("utf-8-sig")},
        {"etcd.yaml": ETCD, "kustomization.yaml": "resources: [etcd.yaml]\nnamespace: operators"},
        {"etcd.json": json.dumps({"kind": "List", "items": [wanted(version="1.0.0", channel="4.10")]}, indent="\t")},
    ],
)
def test_it_reads_the_same_however_it_is_kept(tmp_path, files):
    (operator,) = load(tmp_path, files).operators
    assert (operator.key.path, operator.version, operator.spec["channel"]) == ("operators/etcd", "etcd.v1.0.0", "4.10")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("etcd.v1.0.0", "{{ .Values.version }}", 11, "not rendered"),
        ("etcd.v1.0.0", '"etcd.v{{ version }}"', 11, "not rendered"),
        ("etcd.v1.0.0", "etcd.v${VERSION}", 11, "not rendered"),
        ("startingCSV", "startingCsv", 11, "Did you mean startingCSV"),
        ("  startingCSV", "startingCSV", 11, "no field startingCSV"),
        ("  source: community\n", "  source: community\n  channel: beta\n", 11, "also set on line 9"),
        ("  source: community\n", "", 7, "no spec.source"),
        ("  namespace: operators\n", "", 4, "no namespace"),
        ("namespace: operators", "namespace: My_Team", 6, "not a valid namespace"),
        ("channel: 4.10", "installPlanApproval: manual", 9, "Manual or Automatic"),
        ("channel: 4.10", "channel: [a]", 9, "must be text"),
        ("channel: 4.10", "config: {env: [{name: A, value: (masked)}]}", 9, "masked"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, line, words):
    with pytest.raises(InvalidManifest, match=words) as raised:
        load(tmp_path, {"etcd.yaml": ETCD.replace(old, new)})
    assert raised.value.message.startswith(f"{tmp_path}/etcd.yaml:{line}: ")


def test_two_entries_for_one_operator_are_both_named(tmp_path):
    with pytest.raises(InvalidManifest, match=r"b\.yaml:11: .*two entries.*a\.yaml:2"):
        load(tmp_path, {"a.yaml": ETCD, "b.yaml": OTHER_KINDS + ETCD.replace("  name: etcd\n  ", "  name: db\n  ", 1)})


def test_a_group_may_be_repeated_but_not_contradicted(tmp_path):
    own, everywhere = (yaml.safe_dump(wanted_group(**spec)) for spec in ({"targetNamespaces": ["operators"]}, {}))
    assert list(load(tmp_path, {"a.yaml": ETCD, "b.yaml": own, "c.yaml": own}).groups) == ["operators"]
    with pytest.raises(InvalidManifest, match="only one OperatorGroup"):
        load(tmp_path, {"c.yaml": everywhere})
    with pytest.raises(InvalidManifest, match="must be a list"):
        load(tmp_path, {"b.yaml": yaml.safe_dump(wanted_group(targetNamespaces="operators"))})


@pytest.mark.parametrize(
    "kustomization",
    ["resources: []", "resources: [etcd.yaml]\nnamespace: prod", "resources: [etcd.yaml]\npatches: [{path: p}]"],
)
def test_a_folder_that_kustomize_would_change_is_refused(tmp_path, kustomization):
    with pytest.raises(InvalidManifest, match="kustomize build"):
        load(tmp_path, {"etcd.yaml": ETCD, "kustomization.yaml": kustomization})


def test_the_namespace_may_come_from_the_command_line(tmp_path):
    (operator,) = load(tmp_path, {"etcd.yaml": ETCD.replace("  namespace: operators\n", "")}, "db").operators
    assert operator.key.namespace == "db"


def test_a_misspelt_kind_is_not_passed_over(tmp_path):
    with pytest.raises(InvalidManifest, match="no kind subscription"):
        load(tmp_path, {"a.yaml": ETCD, "b.yaml": ETCD.replace("Subscription", "subscription")})
