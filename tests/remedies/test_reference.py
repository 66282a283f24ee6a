"""The reference of remedies is true. `RepairFixture.propose` also checks every plan that another test makes."""

import inspect
from pathlib import Path
from types import CodeType

import pytest
from msgspec import structs

from console.checks.registry import all_checks
from console.remedies.reference import reference_page
from console.remedies.registry import all_remedies
from tests.checks.cases import CASES
from tests.observed import Observed
from tests.remedies.declarations import undeclared_access, undeclared_offers
from tests.remedies.fixture import in_memory

ROOT = Path(__file__).parents[2]


def constants(value, names, seen):
    """The strings in a function, and in the project's functions and constants that it refers to."""
    if isinstance(value, str):
        yield value
    elif id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, CodeType):
        parts = (*value.co_consts, *(names.get(name) for name in value.co_names))
    elif inspect.isfunction(value) and value.__module__.startswith("console."):
        names = value.__globals__
        parts = (value.__code__, *(cell.cell_contents for cell in value.__closure__ or ()))
    else:
        parts = value if isinstance(value, tuple) else filter(None, [getattr(value, "__wrapped__", None)])
    for part in parts:
        yield from constants(part, names, seen)


@pytest.mark.parametrize("name", all_remedies())
def test_each_check_that_a_remedy_lists_can_offer_it(name):
    fixes = all_remedies()[name].fixes
    assert fixes
    assert [code for code in fixes if name not in constants(all_checks()[code].diagnose, {}, set())] == []


@pytest.mark.parametrize("code", CASES)
def test_each_remedy_that_a_check_offers_lists_that_check(code):
    findings = Observed(*CASES[code].faulty).active()
    assert not undeclared_offers((finding.code, remedy) for finding in findings for remedy in finding.remedies)


def test_a_plan_that_needs_an_undeclared_permission_is_noticed():
    plan = in_memory("csv-unreferenced").propose("csv-unreferenced", "relink").plan

    assert not undeclared_access(plan)
    assert any("subscriptions" in text for text in undeclared_access(structs.replace(plan, remedy="set-targets")))


def test_the_page_is_current():
    assert (ROOT / "docs" / "remedies.md").read_text(encoding="utf-8") == reference_page()
