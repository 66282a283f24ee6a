import codecs
import gzip
import json
import os
import threading
from contextlib import closing

import pytest

from console.model import kinds
from console.model.dynamic import ApiResource
from console.model.errors import CannotProceed
from console.model.events import Timing
from console.model.parsing import key_of, parse_record
from console.sources.files.source import FileSource
from tests.builders import HOME, NOW, csv, deployment, merged, namespace, obj, subscription
from tests.command import run, run_json
from tests.files import Loaded, as_yaml, listed, saved

SUB, CSV = subscription(), csv(spec={"description": "Schlüssel ✓\n\nWarning: a second paragraph"})
YAML = as_yaml(listed(SUB, CSV))
JSON = json.dumps(listed(SUB, CSV), indent=4, ensure_ascii=False)
WARNINGS = "Warning: v1 Endpoints is deprecated\nI0301 10:00:00.000000   12 request.go:700] Waited for 1s\n"


def typed(document):
    item = {name: value for name, value in document.items() if name not in ("kind", "apiVersion")}
    return listed(item, kind=f"{document['kind']}List") | {"apiVersion": document["apiVersion"]}


FORMS = {
    "yaml list": YAML,
    "json list": JSON,
    "documents": as_yaml(SUB, CSV),
    "empty documents": f"---\n---\n# nothing\n{as_yaml(SUB)}---\n\n---\n{as_yaml(CSV)}---\n",
    "yaml lists joined by cat": as_yaml(listed(SUB)) + as_yaml(listed(CSV)),
    "yaml objects joined by cat": as_yaml(SUB) + as_yaml(CSV),
    "an object and a list joined by cat": as_yaml(SUB) + as_yaml(listed(CSV)),
    "a list and an object joined by cat": as_yaml(listed(SUB)) + as_yaml(CSV),
    "json joined by cat": json.dumps(listed(SUB), indent=4) + json.dumps(CSV),
    "json with separators": f"{json.dumps(SUB)}\n---\n{json.dumps(CSV)}",
    "json array": json.dumps([SUB, CSV]),
    "lists in an array": json.dumps([listed(SUB), typed(CSV)]),
    "typed yaml lists": as_yaml(typed(SUB), typed(CSV)),
    "typed json lists": json.dumps(typed(SUB)) + json.dumps(typed(CSV)),
    "an empty list too": as_yaml(listed()) + YAML,
    "crlf": YAML.replace("\n", "\r\n"),
    "byte-order mark": codecs.BOM_UTF8 + JSON.encode(),
    "byte-order marks joined by cat": f"\ufeff{as_yaml(SUB)}\ufeff{as_yaml(CSV)}",
    "powershell yaml": YAML.replace("\n", "\r\n").encode("utf-16"),
    "powershell json": JSON.replace("\n", "\r\n").encode("utf-16"),
    "warnings above yaml": WARNINGS + YAML,
    "warnings above json": WARNINGS + JSON,
    "warnings between": as_yaml(listed(SUB)) + WARNINGS + as_yaml(listed(CSV)),
    "pasted from a ticket": f"```yaml\n$ oc get sub,csv -o yaml\n{YAML}```\n",
    "comments above json": f"# prod, 1 March\n// after the upgrade\n{JSON}",
    "indented": "".join(f"    {line}\n" for line in YAML.splitlines()),
    "gzip": gzip.compress(YAML.encode()),
}


def load(folder, *contents):
    return Loaded(*(saved(folder / f"dump{number}", content) for number, content in enumerate(contents)))


@pytest.mark.parametrize("form", FORMS)
def test_a_dump_reads_the_same_however_it_was_saved(tmp_path, form):
    loaded = load(tmp_path, FORMS[form])
    assert [loaded.document(key_of(each)) for each in (SUB, CSV)] == [SUB, CSV]
    assert loaded.coverage(kinds.CSV) == {None: "partial", HOME: "complete"}
    assert not loaded.notices


def test_json_reads_the_same_wherever_a_piece_of_it_ends(tmp_path, monkeypatch):
    for size in range(1, 14):
        monkeypatch.setattr("console.sources.files.text._CHUNK", size + 12)
        document = listed(SUB, CSV) | {"count": 1234567890123}
        assert load(tmp_path, json.dumps(document)).document(key_of(CSV)) == CSV


def test_yaml_keeps_as_text_what_kubernetes_has_as_text(tmp_path):
    spec = "{channel: 4.10, a: =, b: 2026-03-01T10:00:00Z, c: 0755, d: 1e3, e: '7', f: 7, g: true, h: ~, 8: i}"
    loaded = load(tmp_path, f"kind: Subscription\nmetadata: {{name: s}}\nspec: {spec}\n")
    assert loaded.document(kinds.Key(kinds.SUBSCRIPTION, "", "s"))["spec"] == {
        "channel": "4.10",
        "a": "=",
        "b": "2026-03-01T10:00:00Z",
        "c": "0755",
        "d": "1e3",
        "e": "7",
        "f": 7,
        "g": True,
        "h": None,
        "8": "i",
    }


def test_a_preview_reads_the_numbers_of_a_custom_resource_as_numbers(tmp_path):
    spec = "{ratio: 0.5, offset: -1.25e+21, rate: 1e-05, quoted: '4.10', version: 1.2.3, count: -9223372036854775808}"
    vault = f"apiVersion: secrets.example/v1\nkind: Vault\nmetadata: {{name: main}}\nspec: {spec}\n"
    with closing(FileSource([str(saved(tmp_path / "dump.yaml", f"{YAML}---\n{vault}"))])) as source:
        source.start(lambda event: None)
        (read,) = source.dynamic.list(ApiResource("secrets.example/v1", "Vault", "vaults"))
    fractions = {"ratio": 0.5, "offset": -1.25e21, "rate": 0.00001}
    assert read["spec"] == fractions | {"quoted": "4.10", "version": "1.2.3", "count": -(2**63)}


def test_anchors_and_merge_keys_are_followed(tmp_path):
    first = "- {kind: Subscription, metadata: {name: a}, spec: &spec {name: etcd, channel: alpha}}"
    second = "- {kind: Subscription, metadata: {name: b}, spec: {<<: *spec, channel: beta}}"
    records = load(tmp_path, f"{first}\n{second}\n").records.values()
    assert [(each.package, each.channel) for each in records] == [("etcd", "alpha"), ("etcd", "beta")]


def test_a_dump_is_judged_at_its_newest_timestamp(tmp_path):
    snapshot = load(tmp_path, as_yaml(SUB, csv(phase_age=60))).snapshot
    assert (snapshot.time, snapshot.source.type, snapshot.source.timing) == (NOW - 60, "dump", Timing.SNAPSHOT)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            merged(CSV, {"metadata": {"resourceVersion": "99"}}),
            merged(csv(phase="Failed"), {"metadata": {"resourceVersion": "100"}}),
        ),
        (CSV, csv(phase="Failed", phase_age=5)),
    ],
    ids=["by version", "by time"],
)
def test_of_an_object_that_appears_twice_the_newer_wins(tmp_path, old, new, order):
    assert list(load(tmp_path, *[as_yaml(old), as_yaml(new)][::order]).records.values()) == [parse_record(new)]


def test_one_bare_object_vouches_for_nothing(tmp_path):
    loaded = load(tmp_path, as_yaml(SUB))
    assert loaded.coverage(kinds.SUBSCRIPTION) == {None: "partial"}
    assert loaded.coverage(kinds.CSV) == {None: "not-collected"}


def test_dumps_that_span_namespaces_vouch_for_all(tmp_path):
    loaded = load(tmp_path, as_yaml(listed(SUB, namespace(HOME))), as_yaml(listed(csv(namespace="other"))))
    for kind in (kinds.SUBSCRIPTION, kinds.CSV, kinds.NAMESPACE):
        assert loaded.coverage(kind) == {None: "complete"}


def test_catalogs_and_their_pods_do_not_widen_a_dump(tmp_path):
    catalog = obj(kinds.CATALOG_SOURCE, "community", "olm")
    pod = obj(kinds.POD, "community-x", "olm", labels={"olm.catalogSource": "community"})
    loaded = load(tmp_path, as_yaml(listed(SUB, catalog, pod)))
    assert loaded.coverage(kinds.SUBSCRIPTION) == {None: "partial", HOME: "complete"}
    assert loaded.coverage(kinds.POD) == {None: "partial", "olm": "complete"}


def test_a_yaml_list_that_was_cut_off_vouches_for_nothing(tmp_path):
    text = as_yaml(listed(SUB, CSV, deployment(CSV)))
    loaded = load(tmp_path, text[: text.index("    template:")])
    assert loaded.names == ["etcd", "etcd.v1.0.0"]
    assert "cut off" in loaded.notices
    assert "etcd-operator" in loaded.notices
    assert loaded.coverage(kinds.CSV) == {None: "partial"}


def test_one_page_of_a_list_vouches_for_nothing(tmp_path):
    loaded = load(tmp_path, json.dumps(listed(SUB, CSV) | {"metadata": {"continue": "abc"}}))
    assert loaded.coverage(kinds.CSV) == {None: "partial"}


def test_an_error_from_kubectl_in_a_dump_is_passed_on(tmp_path):
    loaded = load(tmp_path, YAML + "Error from server (Forbidden): deployments.apps is forbidden\n")
    assert len(loaded.records) == 2
    assert "deployments.apps is forbidden" in loaded.notices


def test_a_misspelt_kind_is_pointed_out_and_not_vouched_for(tmp_path):
    loaded = load(tmp_path, as_yaml(SUB, CSV, subscription("typed") | {"kind": "subscription"}))
    assert "typed was left out: OLM has no kind subscription. Did you mean Subscription?" in loaded.notices
    assert loaded.coverage(kinds.SUBSCRIPTION) == {None: "partial"}


def test_standard_input_and_pipes_are_read(tmp_path):
    assert run_json("tree", "--from", "-", input=YAML)["roots"][0]["name"] == "etcd"
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=(YAML,), daemon=True).start()
    assert Loaded(pipe).names == ["etcd", "etcd.v1.0.0"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no Kubernetes objects"),
        ("NAME   PACKAGE   SOURCE\netcd   etcd      community\n", "a table from `kubectl get`"),
        ('{"answer": 42}', "no Kubernetes objects"),
        (as_yaml(listed()), "no Kubernetes objects"),
        ("error: You must be logged in to the server\n", "You must be logged in"),
        (as_yaml(SUB | {"apiVersion": "messaging.knative.dev/v1"}), "only Subscription.messaging.knative.dev"),
        ("kind: Subscription\nspec: {}\n", "no metadata.name"),
        ("kind: Subscription\nmetadata:\n\tname: a\n", "line 3.*tab"),
        ("kind: Subscription\nmetadata:\n\xa0\xa0name: a\n", "line 3.*no-break spaces"),
        ("kind:\xa0Subscription\nmetadata:\n  name: a\n", "line 2.*no-break spaces"),
        ("kind: Subscription\nmetadata:\n  name: {{ name }}\n", "line 3.*template"),
        ("kind: Subscription\nspec: &loop [*loop]\n", "alias"),
        (JSON[:900], "cut off"),
        (JSON.replace('"Subscription"', "Subscription"), "not valid JSON at line 6"),
        (json.dumps(subscription("\ud800", uid="1")), "not a valid Unicode character"),
        (gzip.compress(as_yaml(SUB, CSV).encode())[:-4], "cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
        (b"\x1f\x8b not gzip", "damaged"),
        (b"PK\x03\x04 not a zip", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 24 else "",
)
def test_bad_input_names_its_cause(tmp_path, content, cause):
    with pytest.raises(CannotProceed, match=cause) as refusal:
        load(tmp_path, content)
    assert "dump0" in str(refusal.value)


def test_a_missing_path_is_one_line_and_exit_2(tmp_path):
    result = run("check", "--from", tmp_path / "gone")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "no such file" in result.stderr
