"""Every fault of the demo is fixed through the engine, stays gone, and leaves a second run nothing to do."""

import pytest

from console.demo.names import SCENARIOS
from console.model.findings import Severity
from console.remedies.remedy import ChoiceNeeded
from tests.remedies.fixture import in_memory

ADVICE_ONLY = {"missing-owner"}


def propose(repair, finding):
    """Where there is a choice, the first answer is the likeliest."""
    try:
        return repair.repairs.propose(finding)
    except ChoiceNeeded as needed:
        return repair.repairs.propose(finding, choice=next(iter(needed.options)))


def problems(repair):
    return [each for each in repair.active() if each.severity is not Severity.INFO]


def fix_for_good(repair, finding):
    outcome = repair.execute(propose(repair, finding))
    assert outcome.ok, outcome.message
    repair.session.watch_for(90)
    assert finding.id not in [each.id for each in repair.active()]


@pytest.mark.parametrize(
    "scenario", sorted(SCENARIOS.keys() - ADVICE_ONLY - {"healthy", "upgrades", "patch-night", "extensions"})
)
def test_each_scenario_is_fixed(scenario):
    repair = in_memory(scenario)
    root = repair.repairs.root_of(repair.finding(scenario))

    fix_for_good(repair, root)

    repair.session.watch_for(600)
    assert problems(repair) == []
    assert not repair.active(scenario)


@pytest.mark.parametrize("scenario", sorted(ADVICE_ONLY))
def test_a_scenario_with_no_safe_fix_has_advice_instead(scenario):
    repair = in_memory(scenario)
    finding = repair.finding(scenario)
    assert finding.advice
    assert finding.advice in repair.refusal(finding)


def test_the_faults_of_the_default_demo_are_fixed_one_after_another():
    repair, fixed = in_memory(None), []
    while roots := [each for each in problems(repair) if not each.caused_by]:
        assert roots[0].code not in fixed
        fix_for_good(repair, roots[0])
        fixed.append(roots[0].code)
    assert len(fixed) == 5
