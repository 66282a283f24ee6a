"""Plans that wait for approval and have been overtaken. Approved later, one would install an old version again."""

from collections.abc import Iterable

from console.analysis.pending import is_unapproved
from console.engine.steps import Delete, Step
from console.model.subscription import InstallPlan
from console.session.fresh import FreshView


def superseded_by(view: FreshView, plan: InstallPlan, csvs: Iterable[str]) -> list[InstallPlan]:
    """Returns the other waiting plans that would install one of these CSVs."""
    installs = set(csvs)
    return [other for other in other_waiting_plans(view, plan) if installs.intersection(other.csv_names)]


def other_waiting_plans(view: FreshView, plan: InstallPlan) -> list[InstallPlan]:
    return [other for other in view.all(InstallPlan, plan.namespace) if other.key != plan.key and is_unapproved(other)]


def deletions(view: FreshView, plans: Iterable[InstallPlan]) -> list[Step]:
    why = "This InstallPlan is out of date. If someone approved it later, it would install the wrong version."
    return [Delete(view.document_of(plan), if_present=True, restorable=False, why=why) for plan in plans]
