from console.model import kinds
from tests import builders as b
from tests.remedies.fixture import refusal


def proposal_for(propose, message, config="legacy"):
    spec, status = {"grpcPodConfig": {"securityContextConfig": config}}, {"message": message}
    catalog = b.obj(kinds.CATALOG_SOURCE, "own", spec=spec, status=status)
    return propose("set-catalog-security", catalog, catalog=catalog)


def test_it_is_set_only_where_pod_security_rejects_a_legacy_pod(propose):
    rejected = 'pods "own-x" is forbidden: violates PodSecurity "restricted:latest"'
    changes = proposal_for(propose, rejected).plan.steps[0].changes
    assert changes == {"spec": {"grpcPodConfig": {"securityContextConfig": "restricted"}}}
    assert "restricted already" in refusal(proposal_for(propose, rejected, "restricted"))
    assert "does not reject" in refusal(proposal_for(propose, 'pods "own-x" is forbidden: exceeded quota'))
