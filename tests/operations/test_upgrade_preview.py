"""`upgrade --dry-run`, from files."""

import gzip
import json

import pytest
import yaml

from console.model import kinds
from tests.builders import HOME, csv, subscription
from tests.checks.faults import manifest
from tests.command import as_dump, run, run_json
from tests.preview.plans import (
    MANAGER,
    NEW,
    OLD,
    crd,
    custom_resource,
    plan,
    reference,
    unpacked,
    upgrade,
    version,
    waiting,
    workload,
)

CHANGED = upgrade(version(NEW, workload(label="new")))


def preview(documents, *options, name="etcd"):
    return run("upgrade", name, "--dry-run", "--from", "-", *options, input=as_dump(*documents))


def test_a_predicted_failure_exits_with_1_in_every_format():
    text, document, markdown = (preview(CHANGED, "-o", output) for output in ("text", "json", "markdown"))
    assert (text.exit_code, document.exit_code, markdown.exit_code) == (1, 1, 1)
    assert "etcd: 1.0.0 → 2.0.0" in text.stdout and "The Deployment must be deleted" in text.stdout
    assert "### Blocker: selector-changed" in markdown.stdout
    (operator,) = json.loads(document.stdout)["operators"]
    assert [(blocker["kind"], blocker["automatic"]) for blocker in operator["blockers"]] == [("selector-changed", True)]


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["Notepad", "PowerShell", "gzip"],
)
def test_the_bundle_is_found_however_the_dump_was_saved(saved_as):
    dump = saved_as(yaml.safe_dump_all(CHANGED))
    assert run("upgrade", "etcd", "--dry-run", "--from", "-", input=dump).exit_code == 1


def test_a_file_says_what_it_could_not_check():
    result = preview(upgrade(version(minKubeVersion="1.20.0")))
    assert result.exit_code == 0
    for words in ("minKubeVersion", "dry runs", "ResourceQuotas", "existing Cluster resources", "can be pulled"):
        assert words in result.stdout.partition("Not checked")[2]


def test_resources_and_schemas_in_a_dump_are_used():
    result = preview(upgrade(crds=[crd(required=["size"], properties={"size": {}})], cluster=[custom_resource()]), "-v")
    assert (
        "operators/main: spec.size is required" in result.stdout
        and "+ clusters.etcd.example v1 .spec.size" in result.stdout
    )


def test_a_file_without_the_bundle_predicts_nothing():
    without = [document for document in CHANGED if document["kind"] != kinds.CONFIG_MAP]
    result = preview(without, "-o", "json")
    assert (result.exit_code, json.loads(result.stdout)["predictsFailure"]) == (2, None)


def test_a_must_gather_has_the_bundle_among_its_config_maps_and_no_deployment(tmp_path):
    for document in (document for document in CHANGED if document["kind"] != kinds.DEPLOYMENT):
        kind, metadata = kinds.KINDS[document["kind"]], document["metadata"]
        place = f"namespaces/{metadata['namespace']}" if kind.namespaced else "cluster-scoped-resources"
        path = tmp_path / "image" / place / (kind.group or "core") / kind.plural / f"{metadata['name']}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(document))
    assert run("upgrade", "etcd", "-n", HOME, "--dry-run", "--from", tmp_path).exit_code == 1
    assert "installplan-will-fail" in [finding["code"] for finding in run_json("check", "--from", tmp_path)["findings"]]


def test_a_neighbour_that_the_plan_carries_is_shown_after_the_one_asked_about():
    vault = version("vault.v2.0.0", workload("vault"), customresourcedefinitions=None)
    neighbour = (waiting("vault", "vault.v1.0.0", "vault.v2.0.0"), csv("vault.v1.0.0"), unpacked("vault.v2.0.0", vault))
    documents = upgrade(cluster=[*neighbour, plan(reference(), reference("vault.v2.0.0", "vault.v1.0.0"))])
    text = preview(documents, name="vault").stdout
    assert f"also installs {NEW}" in text and text.index("vault: 1.0.0") < text.index("etcd: 1.0.0")


@pytest.mark.parametrize(
    ("head", "name", "status", "says"),
    [(OLD, "etcd", 0, "up to date"), (NEW, "etcd", 2, "nothing to preview"), (OLD, "etdc", 2, "operators/etcd")],
)
def test_with_no_plan_it_says_why(head, name, status, says):
    result = preview([subscription(), csv(), manifest(stable=[head])], name=name)
    assert (result.exit_code, says in result.output) == (status, True)


@pytest.mark.parametrize("output", ["text", "json", "markdown"])
def test_text_from_a_bundle_stays_text(output):
    image = "\x1b[2J[/bold]```\n# forged"
    result = preview(
        upgrade(version(NEW, workload(pod={"containers": [MANAGER | {"image": image}]}))), "-v", "-o", output
    )
    assert "[/bold]" in result.stdout and "\x1b" not in result.stdout and "\n# forged" not in result.stdout
