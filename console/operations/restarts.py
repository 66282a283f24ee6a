"""Restarting an operator's pods."""

from console.engine.steps import Restart
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Ref
from console.model.workloads import Deployment
from console.session.fresh import FreshView


def restart_operator(view: FreshView, csv: Csv, why: str) -> list[Restart]:
    """Return one step for each Deployment of the CSV.

    A must-gather seldom has Deployments, so the CSV is used instead.
    """
    steps = []
    for declared in csv.deployments:
        key = Key(kinds.DEPLOYMENT, csv.namespace, declared.name)
        if deployment := view.as_collected.get(Deployment, key):
            steps.append(Restart.of(deployment, why))
        elif not view.absent(key):
            selector = ",".join(f"{label}={value}" for label, value in declared.selector.labels.items())
            steps.append(Restart(Ref(key), selector, why=why))
    # An empty selector would match every pod in the namespace.
    return [step for step in steps if step.selector]
