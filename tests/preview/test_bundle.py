import base64
import copy
import gzip
import json
from functools import reduce
from operator import getitem

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from console.model import kinds
from tests.builders import merged, obj
from tests.checks.test_every_code import GONE, JUNK, places
from tests.preview.plans import (
    NEW,
    OLD,
    blocker_kinds,
    crd,
    custom_resource,
    plan,
    previewed,
    step,
    unpacked,
    upgrade,
    version,
    workload,
)

CHANGED = version(NEW, workload(label="new"), replaces=OLD)


@pytest.mark.parametrize(
    "holder",
    [
        unpacked(NEW, "not: [yaml", yaml.safe_dump(CHANGED) + "---\nkind: Ignored\n"),
        obj(kinds.CONFIG_MAP, NEW, "olm", data={"csv.yaml": yaml.safe_dump(CHANGED)}),
        plan(step(NEW, CHANGED)),
        unpacked(NEW, merged(CHANGED, {"metadata": {"annotations": {"olm.operatorNamespace": "authors"}}})),
    ],
    ids=["gzip, beside files that OLM skips", "plain", "in the step", "exported from a cluster"],
)
def test_a_manifest_is_read_wherever_olm_keeps_it(holder):
    assert blocker_kinds(upgrade(cluster=[holder])) == ["selector-changed"]


def test_yaml_is_read_as_kubernetes_reads_it():
    schema = yaml.safe_dump(crd(properties={"on": {"enum": ["EQUALS", "DATE"]}}))
    text = schema.replace("EQUALS", "=").replace("DATE", "2021-01-01").replace("'on'", "on")
    cases = [upgrade(crds=[text], cluster=[custom_resource(on=value)]) for value in ("=", "2021-01-01", "<")]
    assert list(map(blocker_kinds, cases)) == [[], [], ["schema-rejects-resources"]]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"not gzip", "Cannot decode"),
        (gzip.compress(b"kind: x")[:-9], "is truncated"),
        (gzip.compress(bytes(65 << 20), 1), "limit"),
        (gzip.compress(b"- " * 100_000), "nested deeper"),
        (gzip.compress(b'{"a":' * 201 + b"1" + b"}" * 201), "nested deeper"),
        (gzip.compress(b'{"a": [' + b"0," * 400_000 + b"0]}"), "values"),
        (gzip.compress("".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)).encode()), "values"),
        (gzip.compress(b"&a [*a]"), "values"),
    ],
    ids=["corrupt", "is truncated", "too large", "deep YAML", "deep JSON", "dense", "aliases", "a loop"],
)
def test_a_damaged_bundle_is_not_read_and_not_called_safe(content, says):
    damaged = merged(unpacked(NEW), {"binaryData": {"a": base64.b64encode(base64.b64encode(content)).decode()}})
    preview = previewed(upgrade(cluster=[damaged]))
    assert (preview.bundles_read, preview.fails) == (False, False)
    assert says in preview.operators[0].unchecked[0].reason


@given(data=st.data())
def test_no_rule_fails_on_fields_that_are_missing_null_or_of_the_wrong_type(data):
    manifests = json.loads(json.dumps([version(), crd(properties={"size": {"type": "integer"}})]))
    for _ in range(data.draw(st.integers(1, 6))):
        *path, last = data.draw(st.sampled_from([place for place in places(manifests) if place[1:]]))
        parent, junk = reduce(getitem, path, manifests), data.draw(JUNK)
        if junk is GONE:
            del parent[last]
        else:
            parent[last] = copy.deepcopy(junk)
    preview = previewed(upgrade(manifests[0], crds=manifests[1:], cluster=[custom_resource(size=1)]), readonly=True)
    assert all(operator.unchecked for operator in preview.operators)
