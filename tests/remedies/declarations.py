"""Compares a remedy's plan with what the remedy declares for the reference page."""

from functools import cache
from itertools import product
from pathlib import Path

import yaml

from console.engine.permissions import describe_access
from console.remedies.registry import all_remedies


@cache
def _granted_by_the_read_role():
    rules = yaml.safe_load((Path(__file__).parents[2] / "deploy" / "role-read.yaml").read_bytes())["rules"]
    return {found for rule in rules for found in product(rule["verbs"], rule["apiGroups"], rule["resources"])}


def undeclared_access(plan):
    """What the plan's steps need, and neither the read-only role nor its remedy's `permissions` has."""
    declared = all_remedies()[plan.remedy].permissions
    needed = (access for step in plan.steps for access in step.needs())
    return {
        describe_access(access._replace(namespace=""))
        for access in needed
        if (access.verb, access.group, access.resource) not in _granted_by_the_read_role()
        and not any(required.covers(access) for required in declared)
    }


def undeclared_offers(offers):
    """Those of the pairs of a finding's code and a remedy's name that the remedy's `fixes` does not have."""
    return {(code, remedy) for code, remedy in offers if code not in all_remedies()[remedy].fixes}
