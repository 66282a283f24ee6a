import pytest

from console.model import kinds, names
from tests import builders as b
from tests.command import as_dump, run_json
from tests.remedies.fixture import refusal


def proposal_for(propose, message, config="legacy"):
    spec, status = {"grpcPodConfig": {"securityContextConfig": config}}, {"message": message}
    catalog = b.obj(kinds.CATALOG_SOURCE, "own", spec=spec, status=status)
    return propose("set-catalog-security", catalog, catalog=catalog)


def test_it_is_set_only_where_pod_security_rejects_a_legacy_pod(propose):
    rejected = 'pods "own-x" is forbidden: violates PodSecurity "restricted:latest"'
    changes = proposal_for(propose, rejected).plan.steps[0].changes
    assert changes == {"spec": {"grpcPodConfig": {"securityContextConfig": "restricted"}}}
    assert "already uses the restricted" in refusal(proposal_for(propose, rejected, "restricted"))
    assert "no longer rejects" in refusal(proposal_for(propose, 'pods "own-x" is forbidden: exceeded quota'))


@pytest.mark.parametrize(("pod_of", "remedies"), [("other", [["set-catalog-security"]]), ("own", [])])
def test_a_catalog_without_a_pod_is_down_though_it_still_says_ready(pod_of, remedies):
    connection = {"lastObservedState": "READY", "lastConnect": b.ago(1800)}
    status = {"connectionState": connection, "reason": "RegistryServerError", "message": "violates PodSecurity"}
    catalog = b.obj(kinds.CATALOG_SOURCE, "own", spec={"image": "registry.example/index"}, status=status)
    running = {"phase": "Running", "conditions": [b.condition("Ready")]}
    pod = b.obj(kinds.POD, "index", labels={names.CATALOG_POD: pod_of}, age=1, status=running)
    findings = run_json("check", "--from", "-", input=as_dump(catalog, pod))["findings"]
    assert [finding["remedies"] for finding in findings] == remedies
