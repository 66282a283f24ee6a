import copy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from console.checks.registry import all_checks
from console.model.events import Timing
from console.model.parsing import RECORD_TYPES
from console.upgrades.inventory import inventory
from tests.builders import (
    merged,
)
from tests.checks.cases import CASES
from tests.observed import Observed, dumped, found


def test_every_code_has_a_case_here_or_a_test_that_names_it():
    others = "".join(path.read_text() for path in Path(__file__).parent.rglob("test_*.py"))
    assert [code for code in all_checks() if code not in CASES and f'"{code}"' not in others] == []


@pytest.mark.parametrize("timing", list(Timing))
@pytest.mark.parametrize("code", CASES)
def test_a_fault_is_the_only_root_and_its_message_names_the_cause(code, timing):
    case = CASES[code]
    (finding,) = [each for each in Observed(*case.faulty, timing=timing).active() if not each.caused_by]
    assert (finding.code, finding.object.key.name) == (code, case.subject)
    assert case.says in finding.message
    assert finding.message.endswith(".") and finding.evidence


@pytest.mark.parametrize("timing", list(Timing))
@pytest.mark.parametrize("code", CASES)
def test_its_look_alike_raises_nothing(code, timing):
    assert Observed(*CASES[code].look_alike, timing=timing).ever() == []


@pytest.mark.parametrize("code", CASES)
def test_a_fault_clears_when_its_objects_go(code):
    seen = Observed(*CASES[code].faulty)
    assert seen.active(code)
    assert not seen.delete(*CASES[code].faulty).wait(1).active()


def without(document, *fields):
    if isinstance(document, dict):
        return {name: without(value, *fields) for name, value in document.items() if name not in fields}
    return [without(each, *fields) for each in document] if isinstance(document, list) else document


BY_AGE_ALONE = {"upgrade-stuck", "olm-stalled"}
TIMES = ("creationTimestamp", "lastTransitionTime", "lastUpdated", "lastConnect")


@pytest.mark.parametrize("code", CASES)
def test_a_dump_with_no_uids_or_times_proves_all_but_what_only_age_can(code):
    assert bool(found(code, *without(list(CASES[code].faulty), "uid", *TIMES))) == (code not in BY_AGE_ALONE)


@pytest.mark.parametrize("code", [code for code, case in CASES.items() if len(case.faulty) == 1])
def test_one_pasted_object_needs_no_namespace(code):
    (document,) = CASES[code].faulty
    pasted = merged(document, {"metadata": {"namespace": None, "uid": None}})
    assert found(code, pasted, unread=[document["kind"]])


def places(document, path=()):
    children = (
        document.items() if isinstance(document, dict) else enumerate(document) if isinstance(document, list) else ()
    )
    for name, child in children:
        yield (*path, name)
        yield from places(child, (*path, name))


GONE = object()
JUNK = st.sampled_from([GONE, None, "", "[/bold] \x1b[2J", 0, -1, 1.5, True, [], [None], [{}], {}, {"name": None}])


@pytest.mark.parametrize("code", CASES)
@settings(max_examples=15)
@given(data=st.data())
def test_no_check_fails_on_fields_that_are_missing_null_or_of_the_wrong_type(code, data):
    documents = copy.deepcopy([*CASES[code].faulty, *data.draw(st.sampled_from(list(CASES.values()))).faulty])
    for _ in range(data.draw(st.integers(1, 8))):
        *path, last = data.draw(
            st.sampled_from([each for each in places(documents) if each[1:] not in ((), ("kind",))])
        )
        parent, junk = reduce(getitem, path, documents), data.draw(JUNK)
        if junk is GONE:
            del parent[last]
        else:
            parent[last] = copy.deepcopy(junk)
    seen = dumped(*documents, read=data.draw(st.sampled_from([(), RECORD_TYPES])))
    ids = {each.id for each in seen.active()}
    assert all(each.message and each.caused_by in {None, *ids} for each in seen.active())
    assert all(row.package for row in inventory(seen.pipeline.view()).operators)
