import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.olm.messages import parse_resolution_error
from tests.checks import faults as t

CLAUSES = (
    "subscription etcd exists",
    "subscription etcd requires at least one of hub/olm/stable/etcd.v2 or hub/olm/stable/etcd.v1",
    "bundle etcd.v2 requires an operator providing an API with group: example.com, version: v1, kind: Vault",
    "clusterserviceversion vault.v1 exists and is not referenced by a subscription",
    "@existing/team//vault.v1, hub/olm/stable/vault.v2 and hub/olm/stable/vault.v3 originate from package vault",
)


@given(st.permutations(CLAUSES))
def test_the_sentence_reads_the_same_in_any_order(clauses):
    assert list(parse_resolution_error(t.unsatisfiable(*clauses)).plain()) == [
        "Subscription etcd asks for etcd.v2, or another version in its channel.",
        "etcd.v2 needs the API Vault (example.com/v1).",
        "vault.v1 is installed and no Subscription refers to it, so OLM must keep it as it is.",
        "A namespace can hold only one version of package vault.",
    ]


def test_a_message_that_yaml_or_a_ticket_has_wrapped_reads_the_same():
    assert parse_resolution_error(t.UNREFERENCED.replace(" ", "\n   ")) == parse_resolution_error(t.UNREFERENCED)


@pytest.mark.parametrize(
    "message",
    [
        "error using catalogsource olm/hub: failed to list bundles",
        "error using catalog hub (in namespace olm): failed to list bundles",
        "failed to populate resolver cache from source hub/olm: failed to list bundles",
        "[error using catalogsource olm/hub: no registry client established for catalogsource olm/hub]",
    ],
)
def test_every_release_names_a_dead_catalog_in_its_own_way(message):
    assert [key.path for key in parse_resolution_error(message).dead_catalogs] == ["olm/hub"]


def test_the_namespaces_own_csvs_are_no_catalog():
    assert not parse_resolution_error(
        "failed to populate resolver cache from source @existing/team: failed"
    ).dead_catalogs


@pytest.mark.parametrize(
    ("clause", "what", "value"),
    [
        ("from catalog hub in namespace olm", "catalog", "hub"),
        ("in package etcd in the catalog", "package", "etcd"),
        ("in channel 4.x of package etcd in the catalog", "channel", "4.x"),
        ("with name etcd.v1 in channel  of package etcd in the catalog", "startingCSV", "etcd.v1"),
    ],
)
def test_no_operators_found_says_what_was_not_found(clause, what, value):
    message = f"no operators found {clause} referenced by subscription mine"
    assert parse_resolution_error(message).not_found == ((what, value, "mine"),)


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    "piece", ["a", "/", ", a", "bundle a requires an operator ", "subscription a requires ", *CLAUSES]
)
def test_a_long_message_is_read_and_told_briefly(piece):
    assert len(list(parse_resolution_error(piece * (100_000 // len(piece))).plain())) <= 6
