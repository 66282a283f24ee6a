import json

import msgspec
import pytest
from msgspec import structs

from console.model import kinds, names
from console.model.masking import MASK, masked, masked_body, masked_text
from console.model.parsing import parse_record
from tests.builders import csv, deployment, obj, subscription
from tests.files import as_yaml

ENV = [{"name": "DB_PASS", "value": "hunter2"}, {"name": names.WATCH_NAMESPACE, "value": "team"}]
POD = {"containers": [{"name": "main", "env": ENV}], "initContainers": [{"name": "init", "env": ENV}]}
TEMPLATE = {"template": {"spec": POD}}
CSV = csv(spec={"install": {"spec": {"deployments": [{"name": "a", "spec": TEMPLATE}]}}})
SUBSCRIPTION = subscription(spec={"config": {"env": ENV}})
APPLIED = subscription(annotations={names.LAST_APPLIED: json.dumps(SUBSCRIPTION)})
SECRET = {"kind": "Secret", "metadata": {"name": "a"}, "stringData": {"password": "hunter2"}}


def plan(manifest):
    return obj(kinds.INSTALL_PLAN, "plan", status={"plan": [{"resource": {"manifest": manifest}}]})


def failed(message):
    return csv(phase="Failed", status={"message": message})


VARIABLES = {
    "pod": obj(kinds.POD, "a", spec=POD),
    "csv": CSV,
    "subscription": SUBSCRIPTION,
    "last applied": APPLIED,
    "json manifest": plan(json.dumps(CSV)),
    "last applied in a manifest": plan(json.dumps(APPLIED)),
    "yaml manifest": plan(as_yaml(CSV)),
    "manifest that is cut off": plan(json.dumps(CSV)[:-5]),
    "message in go": failed('Invalid value: Env:[]core.EnvVar{core.EnvVar{Name:"DB_PASS", Value:"hunter2", V'),
    "message in json": failed('Invalid value: {"Env":[{"Name":"DB_PASS","Value":"hunter2"}]}'),
}
CREDENTIALS = {
    "json secret": plan(json.dumps(SECRET)),
    "yaml secret": plan(as_yaml(SECRET)),
    "address": failed("proxyconnect http://me:hunter2@proxy.example:3128 refused"),
    "flag": obj(kinds.POD, "a", spec={"containers": [{"args": ["--db-password=hunter2", "--token", "hunter2"]}]}),
}


def leaks(document, **options):
    return b"hunter2" in masked_body(msgspec.json.encode(document), **options)


@pytest.mark.parametrize("where", VARIABLES)
def test_a_variable_is_masked_wherever_it_sits_unless_asked_for(where):
    assert not leaks(VARIABLES[where])
    assert leaks(VARIABLES[where], show_env=True)


@pytest.mark.parametrize("where", CREDENTIALS)
def test_a_credential_is_always_masked(where):
    assert not leaks(CREDENTIALS[where])
    assert not leaks(CREDENTIALS[where], show_env=True)


def test_all_that_a_diagnosis_needs_is_kept():
    document = deployment(csv(), env=ENV)
    # The values of other variables only show that one was edited.
    assert structs.replace(parse_record(masked(document)), settings={}) == structs.replace(
        parse_record(document), settings={}
    )
    assert masked(SUBSCRIPTION)["spec"]["config"]["env"] == [{"name": "DB_PASS", "value": MASK}, ENV[1]]
    message = 'registry.example:5000/a@sha256:1 https://registry.example:5000/a@b {Name:"WATCH_NAMESPACE", Value:"a"'
    assert masked_text(message) == message
