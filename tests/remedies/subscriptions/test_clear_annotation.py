import pytest

from console.model import kinds, names
from tests import builders as b
from tests.remedies.fixture import refusal

REMEDY, TIMEOUT = "clear-annotation", "operatorframework.io/bundle-unpack-timeout"
GENERATED = b.subscription(installed="", annotations={names.GENERATED_BY: "install-a"})


def test_generated_by_goes_only_if_its_plan_is_provably_gone(propose):
    (step,) = propose(REMEDY, GENERATED, b.obj(kinds.INSTALL_PLAN, "install-b")).plan.steps
    assert step.changes == {"metadata": {"annotations": {names.GENERATED_BY: None}}}
    assert "No annotation" in refusal(propose(REMEDY, GENERATED, b.obj(kinds.INSTALL_PLAN, "install-a")))
    assert "No annotation" in refusal(propose(REMEDY, GENERATED))


@pytest.mark.parametrize(
    ("timeout", "valid"), [("30", False), ("", False), ("1d", False), ("0", True), ("1h.5m", True)]
)
def test_an_unpack_timeout_goes_only_if_it_is_no_duration(propose, timeout, valid):
    assert propose(REMEDY, b.operator_group(annotations={TIMEOUT: timeout}), b.subscription()).refused == valid
