"""A dance deletes first, so what would stop the reinstall must stop it before the first write."""

import pytest

from console.analysis.reinstall import offer_dance
from console.demo.bundle import DemoBundle
from console.demo.documents import manifest, rule
from console.demo.registry import CatalogImage
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from console.model.subscription import Subscription
from tests.remedies.dancing import HOME, dance, propose_dance
from tests.remedies.fixture import refusal

ETCD, GRAFANA = (Key(kinds.SUBSCRIPTION, HOME, name) for name in ("etcd", "grafana-operator"))


@pytest.fixture
def shared(repair):
    """Two operators in a namespace, each at the head of its channel."""
    repair.admin.install("etcd", HOME, channel="stable-0.9.2")
    repair.admin.install("grafana-operator", HOME, channel="stable-5.8.0")
    return repair


def offered(repair):
    with repair.session.reading() as view:
        return offer_dance(view, view.get(Subscription, ETCD))


def test_beside_a_settled_neighbour_it_says_what_the_namespace_resolves_to(shared):
    assert any("can resolve etcdoperator.v0.9.2" in line for line in propose_dance(shared, ETCD).plan.checked)
    assert offered(shared) == ("dance",)
    assert dance(shared, ETCD).ok


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"channel": "gone"}, "names the channel gone"),
        ({"channel": "stable", "installPlanApproval": "Manual"}, "has an upgrade available"),
        ({"source": "gone"}, "CatalogSource olm/gone, which Subscription team-a/grafana-operator uses"),
        ({"source": "certified-operators"}, "Package grafana-operator is not in the catalog"),
    ],
)
def test_a_neighbour_refuses_it_before_olm_has_said_a_word_and_no_check_offers_it(shared, spec, cause):
    shared.admin.cluster.patch(GRAFANA, {"spec": spec})
    assert cause in refusal(propose_dance(shared, ETCD))
    shared.admin.pause(30)
    assert offered(shared) == ()


def test_a_dependency_that_nothing_provides_refuses_it(shared):
    required = {"required": [{"name": "things.absent.example", "kind": "Thing", "version": "v1"}]}
    shared.admin.cluster.patch(shared.admin.installed(ETCD), {"spec": {"customresourcedefinitions": required}})
    assert "requires things.absent.example" in refusal(propose_dance(shared, ETCD))


def test_a_service_account_that_another_operator_holds_refuses_it(shared):
    admin = shared.admin
    ours, theirs = admin.installed(ETCD), admin.installed(GRAFANA)
    permissions = [{"serviceAccountName": "etcd-operator", "rules": [rule("", "pods", "get")]}]
    admin.cluster.patch(theirs, {"spec": {"install": {"spec": {"permissions": permissions}}}})
    assert propose_dance(shared, ETCD).runnable
    taken = {"kind": "ServiceAccount", "name": "etcd-operator", "status": "PresentNotSatisfied"}
    admin.cluster.patch(ours, {"status": {"requirementStatus": [taken]}}, status=True)
    assert f"with {theirs.name}, so a reinstall would only break the other operator" in refusal(
        propose_dance(shared, ETCD)
    )


def failing_lists(repair, monkeypatch, kind, status):
    list_ = repair.cluster.list

    def failing(listed, *arguments):
        if listed == kind:
            raise ApiError(status, "", f"{kind} cannot be listed")
        return list_(listed, *arguments)

    monkeypatch.setattr(repair.cluster, "list", failing)


GUARDED = [kinds.POD, kinds.OPERATOR_GROUP, kinds.SERVICE_ACCOUNT, kinds.DEPLOYMENT, kinds.CLUSTER_ROLE]


@pytest.mark.parametrize("kind", [*GUARDED, kinds.CATALOG_SOURCE])
@pytest.mark.parametrize("status", [429, 503])
def test_a_list_that_fails_is_not_taken_for_an_empty_one(shared, monkeypatch, kind, status):
    failing_lists(shared, monkeypatch, kind, status)
    with pytest.raises(ApiError):
        propose_dance(shared, ETCD)


@pytest.mark.parametrize("kind", GUARDED)
def test_a_list_that_is_forbidden_refuses_it(shared, monkeypatch, kind):
    failing_lists(shared, monkeypatch, kind, 403)
    assert f"{kind} cannot be listed" in refusal(propose_dance(shared, ETCD))


def test_packages_that_cannot_be_read_are_asked_about_for_the_neighbour_too(shared, monkeypatch):
    failing_lists(shared, monkeypatch, kinds.PACKAGE_MANIFEST, 503)
    assert propose_dance(shared, ETCD).questions == []  # The catalog itself tells.
    shared.session.source.catalogs = None
    own, neighbours = propose_dance(shared, ETCD).questions
    assert ("etcdoperator.v0.9.2" in own, "grafana-operator" in neighbours) == (True, True)


def test_an_edit_that_olm_will_overwrite_is_named_and_asked_about(shared):
    assert propose_dance(shared, ETCD).questions == []
    csv = shared.admin.installed(ETCD)
    shared.admin.cluster.patch(csv, {"spec": {"displayName": "Ours"}})
    (question,) = propose_dance(shared, ETCD).questions
    assert question.startswith(f"{csv} was edited by")


def test_an_object_of_another_kind_in_the_bundle_is_named_and_asked_about(repair):
    bundle = DemoBundle(
        "app", "1.0.0", "App", "Widget.app.example", objects=(manifest(kinds.ENDPOINTS, HOME, "metrics"),)
    )
    repair.admin.publish(CatalogImage("own", ((bundle,),), inline=True))
    repair.admin.install("app", HOME)
    (question,) = propose_dance(repair, ETCD._replace(name="app")).questions
    assert "Endpoints metrics" in question
