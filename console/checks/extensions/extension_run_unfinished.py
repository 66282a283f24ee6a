import json
from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.extensions import namespace_ref
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds, names
from console.model.commands import kubectl, olmconsole, operator_arguments
from console.model.findings import Severity
from console.model.operators import ClusterExtension
from console.olm.v1.overrides import EDGES, PREFLIGHT, restoring_patch
from console.state.view import View

_TURNED_OFF = {PREFLIGHT: "The CRD preflight is off", EDGES: "upgradeConstraintPolicy is SelfCertified"}


@check(
    codes.EXTENSION_RUN_UNFINISHED,
    severity=Severity.WARNING,
    title="A run of olmconsole on a ClusterExtension was left unfinished",
    meaning="An upgrade or a rollback was killed while it had a safety check of OLM v1 turned off, or an uninstall "
    "was killed while it held the ClusterExtension with a finalizer.",
    not_when="The run may still be going on.",
    fix="Resume or undo the run. The next upgrade or rollback also restores the checks, from any machine.",
    needs=(kinds.CLUSTER_EXTENSION,),
    scope=each(ClusterExtension),
)
def extension_run_unfinished(view: View, extension: ClusterExtension) -> Iterator[Symptom]:
    runs, document = olmconsole("runs", "list"), restoring_patch(extension)
    if names.UNINSTALL_FINALIZER in extension.meta.finalizers:
        message = f"An uninstall of ClusterExtension {extension.name} has not finished."
        advice = (
            "Resume the run, or run olmconsole uninstall again. Do not remove the finalizer by hand: it stops "
            "the garbage collector from deleting the CRDs."
        )
        commands = (runs, olmconsole("uninstall", *operator_arguments(extension.key)))
    elif left := [words for override, words in _TURNED_OFF.items() if override in extension.overrides]:
        message = f"{' and '.join(left)} for ClusterExtension {extension.name}, because a run did not finish."
        advice = "Resume or undo the run on the machine that started it, or restore the settings with kubectl."
        commands = (
            runs,
            kubectl("patch", "clusterextension", extension.name, "--type=merge", "-p", json.dumps(document)),
        )
    else:
        return
    # A run restores the settings within seconds of OLM's answer.
    answered = extension.is_observed and not extension.deleting
    yield Symptom(
        extension.ref,
        message,
        related=(namespace_ref(extension),),
        advice=advice,
        commands=commands,
        badge="unfinished",
        since=extension.changed,
        grace=timeouts.when_watching(view, timeouts.STEP if answered else timeouts.INSTALL_TIMEOUT),
    )
