import re
from pathlib import Path

import pytest

from console.model import codes
from console.olm.messages.known_error import OLM_V1
from console.olm.messages.pastes import read_paste
from console.olm.messages.table import known_errors

WRAPPERS = {
    "UPGRADING": 'error upgrading from currently installed version "1.0.0":',
    "WALKING": 'error walking catalogs: error getting package "db" from catalog "hub":',
    "BUNDLE": 'error for resolved bundle "db.v2" with version "2.0.0":',
    "SOURCE": "source catalog content:",
}
OF_V0 = re.compile(r"Subscription|InstallPlan|OperatorGroup|CatalogSource|olm-operator|catalog-operator|olmconsole fix")


def examples():
    for line in Path(__file__).with_name("examples_v1.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            id, value, message = map(str.strip, line.split("|", 2))
            first, _, rest = message.partition(" ")
            yield pytest.param(id, value, f"{WRAPPERS[first]} {rest}" if first in WRAPPERS else message, id=id)


EXAMPLES = list(examples())


@pytest.mark.parametrize(("id", "value", "message"), EXAMPLES)
def test_an_error_gets_its_cause_and_never_a_remedy_of_olm_v0(id, value, message):
    (reading,) = read_paste(message)
    answer = f"{reading.explanation} {reading.advice}"

    assert reading.id == id and value in answer
    assert reading.code in (codes.EXTENSION_NOT_INSTALLED, codes.CLUSTER_CATALOG_NOT_SERVING)
    assert not OF_V0.search(answer)


def test_every_entry_has_an_example():
    assert {error.id for error in known_errors() if error.origin in OLM_V1} <= {example.id for example in EXAMPLES}


def test_a_permission_error_that_does_not_tell_its_origin_is_also_answered_for_olm_v1():
    (reading,) = read_paste('User "system:serviceaccount:db:installer" cannot get resource "services" in API group ""')
    assert "spec.serviceAccount:" in reading.advice
