"""Every fault of the demo is cured through the engine, stays gone, and leaves a second run nothing to do."""

import pytest

from console.demo.names import SCENARIOS
from console.model.findings import Severity
from console.remedies.remedy import ChoiceNeeded
from tests.remedies.clinic import in_memory

ADVICE_ONLY = {"missing-owner", "deployment-not-ready", "install-mode-unsupported"}


def propose(clinic, finding):
    """Where there is a choice, the first answer is the likeliest."""
    try:
        return clinic.repairs.propose(finding)
    except ChoiceNeeded as needed:
        return clinic.repairs.propose(finding, choice=next(iter(needed.options)))


def troubles(clinic):
    return [each for each in clinic.active() if each.severity is not Severity.INFO]


def cure_for_good(clinic, finding):
    outcome = clinic.carry_out(propose(clinic, finding))
    assert outcome.ok, outcome.message
    clinic.session.watch_for(90)
    assert finding.id not in [each.id for each in clinic.active()]


@pytest.mark.parametrize("scenario", sorted(SCENARIOS.keys() - ADVICE_ONLY - {"healthy"}))
def test_each_scenario_is_cured(scenario):
    clinic = in_memory(scenario)
    root = clinic.repairs.root_of(clinic.finding(scenario))

    cure_for_good(clinic, root)

    clinic.session.watch_for(600)
    assert troubles(clinic) == []
    assert not clinic.active(scenario)


@pytest.mark.parametrize("scenario", sorted(ADVICE_ONLY))
def test_a_scenario_with_no_safe_cure_has_advice_instead(scenario):
    clinic = in_memory(scenario)
    finding = clinic.finding(scenario)
    assert finding.advice
    assert finding.advice in clinic.refusal(finding)


def test_the_faults_of_the_default_demo_are_cured_one_after_another():
    clinic, cured = in_memory(None), []
    while roots := [each for each in troubles(clinic) if not each.caused_by]:
        assert roots[0].code not in cured
        cure_for_good(clinic, roots[0])
        cured.append(roots[0].code)
    assert len(cured) == 5
