from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.olm import is_uninstalled, log_commands
from console.checks.causes import OLM_OPERATOR_DOWN
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds, names
from console.model.clock import format_time
from console.model.commands import Command, kubectl
from console.model.csv import Csv
from console.model.text import listing
from console.state.view import View

_SERVED_BY = {
    names.CSV_FINALIZER: "olm-operator, once it has deleted the CSV's cluster RBAC and webhook configurations",
    "foregroundDeletion": "the garbage collector, once everything that the CSV owns is gone",
    "orphan": "the garbage collector, once it has released everything that the CSV owns",
}


@check(
    codes.CSV_STUCK_DELETING,
    title="A CSV was deleted, but a finalizer keeps it",
    meaning="A deleted object stays until each of its finalizers is removed by the controller that set it. While the "
    "CSV stays, the operator cannot be installed again, and its namespace cannot finish deleting.",
    not_when="The CSV was deleted less than two minutes ago.",
    fix="Get the controller that removes the finalizer running. Remove the finalizer by hand only if that controller "
    "is permanently gone, and then do its cleanup yourself.",
    needs=(kinds.CSV,),
    scope=each(Csv),
)
def csv_stuck_deleting(view: View, csv: Csv) -> Iterator[Symptom]:
    finalizers, deleted = csv.meta.finalizers, csv.meta.deleted
    if deleted is None or not finalizers:
        return
    olms = names.CSV_FINALIZER in finalizers
    abandoned = olms and is_uninstalled(view)
    patch = '{"metadata":{"finalizers":null}}'
    commands: tuple[Command, ...] = (
        kubectl("patch", kinds.KINDS[kinds.CSV].resource, csv.name, "-n", csv.namespace, "--type=merge", "-p", patch),
    )
    if abandoned:
        advice = (
            "OLM is no longer installed, so nothing will remove the finalizer. Install OLM again, or remove it and "
            f"then delete the ClusterRoles, bindings and webhook configurations labelled {names.OWNER}={csv.name}."
        )
    elif olms:
        advice = "Read the log of olm-operator to see which object it fails to delete."
        commands = log_commands(view, names.OLM_OPERATOR)
    else:
        advice = "Start the controller that set the finalizer. Remove it by hand only if that controller is gone."
    yield Symptom(
        csv.ref,
        f"{csv.name} was deleted, and is still held by the finalizer {listing(finalizers)}"
        f"{', and OLM is no longer installed' if abandoned else ''}.",
        evidence=(
            f"The CSV was deleted at {format_time(deleted)}.",
            *(
                f"{name} is removed by {_SERVED_BY.get(name, 'the controller that set it, not by OLM')}."
                for name in finalizers
            ),
        ),
        advice=advice,
        commands=commands,
        badge="deleting",
        since=deleted,
        grace=allowing_for_backlog(view, timeouts.START) if olms else timeouts.START,
        causes=(OLM_OPERATOR_DOWN,) if olms else (),
    )
