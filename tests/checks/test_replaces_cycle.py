from tests.builders import copy_of, csv, merged
from tests.observed import found

CODE = "replaces-cycle"


def test_a_csv_that_replaces_itself():
    (finding,) = found(CODE, csv("a.v1.0.0", phase="Pending", replaces="a.v1.0.0"))
    assert "replaces itself" in finding.message


def test_a_long_cycle_is_one_finding_on_the_oldest_version():
    cycle = [csv("a.v1.9.0", replaces="a.v1.11.0"), csv("a.v1.10.0", replaces="a.v1.9.0")]
    cycle.append(csv("a.v1.11.0", replaces="a.v1.10.0"))
    (finding,) = found(CODE, *cycle, csv("a.v0.1.0", replaces="a.v1.10.0"))
    assert finding.object.key.name == "a.v1.9.0"
    assert {ref.key.name for ref in finding.related} == {"a.v1.10.0", "a.v1.11.0"}


def test_a_predecessor_that_is_gone_and_a_wide_skip_range_are_healthy():
    assert not found(CODE, csv("a.v2.0.0", replaces="a.v1.0.0", annotations={"olm.skipRange": ">=1.0.0 <=2.0.0"}))


def test_csvs_in_different_namespaces_form_no_cycle():
    assert not found(CODE, csv("a.v1.0.0", "x", replaces="a.v2.0.0"), csv("a.v2.0.0", "y", replaces="a.v1.0.0"))


def test_a_copy_forms_no_cycle():
    assert not found(CODE, merged(copy_of(csv("a.v1.0.0"), "x"), {"spec": {"replaces": "a.v1.0.0"}}))
