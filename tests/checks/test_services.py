from console.model import kinds
from tests.builders import HOME, ago, obj
from tests.checks import faults as t
from tests.observed import Observed, dumped, found


def test_a_catalog_names_its_pods_trouble_whatever_the_connection_says():
    pod = t.pod("ImagePullBackOff", "olm", of="community", labels={"olm.catalogSource": "community"})
    (finding,) = dumped(t.catalog("CONNECTING"), pod).active()
    assert "cannot pull" in finding.message and not finding.remedies


def test_a_catalog_whose_pod_is_starting_has_two_minutes():
    pod = t.pod(namespace="olm", of="community", labels={"olm.catalogSource": "community"}, age=20)
    seen = Observed(t.catalog("TRANSIENT_FAILURE"), pod)
    assert not seen.wait(90).ever()
    assert seen.wait(20).active("catalog-unreachable")[0].remedies == ("restart-catalog",)


def test_a_connection_that_has_only_just_failed_may_be_a_restart():
    seen = Observed(
        t.catalog(status={"connectionState": {"lastObservedState": "TRANSIENT_FAILURE", "lastConnect": ago(5)}})
    )
    assert not seen.ever()
    assert seen.wait(30).active("catalog-unreachable")


def test_a_ready_catalog_is_healthy_with_an_old_reason_or_a_failing_update_pod():
    pod = t.pod("ImagePullBackOff", "olm", labels={"olm.catalogSource": "community"})
    assert not dumped(t.catalog(status={"reason": "RegistryServerError"}), pod).active()


def test_a_catalog_at_a_bare_address_has_no_pod_to_restart():
    (finding,) = dumped(t.catalog("TRANSIENT_FAILURE", spec={"address": "registry.example:50051"})).active()
    assert not finding.remedies and "spec.address" in finding.advice


def test_a_pasted_subscription_names_the_dead_catalog():
    root, blocked = dumped(t.unresolved(t.DEAD_CATALOG)).active()
    assert (root.code, root.object.key.path, blocked.caused_by) == ("catalog-unreachable", "olm/community", root.id)


def test_a_complaint_about_a_catalog_that_has_recovered_does_not_blame_it():
    (finding,) = dumped(t.unresolved(t.DEAD_CATALOG), t.catalog()).active()
    assert (finding.code, finding.remedies) == ("operator-not-installed", ("restart-olm",))
    assert "no longer true. Catalog olm/community is READY." in finding.evidence[0]


def test_a_webhook_whose_service_is_gone_only_where_services_were_read():
    assert "does not exist" in found("webhook-unreachable", t.webhook(), read=[kinds.SERVICE])[0].message
    assert not found("webhook-unreachable", t.webhook())


def test_a_webhook_that_fails_open_is_a_warning_and_a_foreign_one_is_ignored():
    assert found("webhook-unreachable", t.webhook("Ignore"), t.endpoints(0))[0].severity == "warning"
    assert not found("webhook-unreachable", t.webhook(labels={}), t.endpoints(0))


def test_a_webhook_is_registered_before_its_pod_runs():
    assert not dumped(t.webhook(), t.endpoints(0), t.waiting_csv(phase_age=30)).active()


def test_a_conversion_webhook_with_no_ready_endpoint():
    service = {"namespace": HOME, "name": "converter"}
    spec = {"conversion": {"webhook": {"clientConfig": {"service": service}}}}
    crd = obj(kinds.CRD, "clusters.example.com", labels={"olm.managed": "true"}, spec=spec)
    unready = [{"conditions": {"ready": False}}]
    slices = obj(kinds.ENDPOINT_SLICE, "x", labels={"kubernetes.io/service-name": "converter"}, endpoints=unready)
    assert "cannot be read" in found("webhook-unreachable", crd, slices)[0].message


def test_an_expired_certificate_is_renewed_by_deleting_its_secret():
    (finding,) = dumped(t.api_service("False", "x509: certificate has expired")).active()
    assert f"{HOME}/etcd-operator-service-cert" in finding.advice


def test_an_api_that_has_only_just_gone_down_may_be_restarting():
    assert not dumped(t.api_service("False", age=10)).active()
