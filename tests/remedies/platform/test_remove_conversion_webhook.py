from console.model import kinds
from tests import builders as b
from tests.remedies.fixture import refusal

NAME = "desks.office.example"
OTHERS = (b.csv(), b.obj(kinds.SERVICE, "other"))


def proposal_for(propose, *others, versions=("v1",)):
    webhook = {"clientConfig": {"service": {"namespace": b.HOME, "name": "office"}}}
    spec = {
        "conversion": {"strategy": "Webhook", "webhook": webhook},
        "versions": [{"name": name, "served": True} for name in versions],
    }
    crd = b.obj(kinds.CRD, NAME, spec=spec, status={"storedVersions": list(versions[:1])})
    return propose("remove-conversion-webhook", crd, *others, crd=crd)


def test_with_one_version_nothing_can_be_lost(propose):
    proposal = proposal_for(propose, *OTHERS)
    assert proposal.plan.steps[0].changes == {"spec": {"conversion": {"strategy": "None", "webhook": None}}}
    assert proposal.questions == []


def test_with_several_versions_the_loss_of_fields_is_asked_about(propose):
    (question,) = proposal_for(propose, *OTHERS, versions=("v1", "v2")).questions
    assert "can then lose fields" in question


def test_a_webhook_that_may_answer_again_is_kept(propose):
    assert "is still in use" in refusal(proposal_for(propose, *OTHERS, b.obj(kinds.SERVICE, "office")))
    hook = {"type": "ConversionWebhook", "conversionCRDs": [NAME]}
    installed = b.merged(b.csv("office.v1"), {"spec": {"webhookdefinitions": [hook]}})
    assert "serves this webhook" in refusal(proposal_for(propose, *OTHERS, installed))
    assert "not in this input" in refusal(proposal_for(propose, b.csv()))
