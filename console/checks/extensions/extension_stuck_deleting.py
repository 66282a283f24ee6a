from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.extensions import namespace_ref
from console.analysis.wording import describe_condition, lines
from console.checks.check import Symptom, check
from console.checks.extensions.causes import CONTROLLER_DOWN
from console.checks.scopes import each
from console.model import codes, kinds, names
from console.model.clock import format_time
from console.model.operators import ClusterExtension
from console.model.text import listing
from console.state.view import View

_OF_OLM = "olm.operatorframework.io/"


@check(
    codes.EXTENSION_STUCK_DELETING,
    title="A ClusterExtension was deleted, but a finalizer keeps it",
    meaning="OLM v1 no longer reconciles the extension, and it cannot be created again until it is gone. Unless it "
    "was deleted with --cascade=orphan, its CRDs and all of their resources are deleted with it.",
    not_when="It was deleted less than five minutes ago, or olmconsole uninstall holds it.",
    fix="Save the custom resources. Then get the controller that removes the finalizer running.",
    needs=(kinds.CLUSTER_EXTENSION,),
    scope=each(ClusterExtension),
)
def extension_stuck_deleting(view: View, extension: ClusterExtension) -> Iterator[Symptom]:
    finalizers, deleted = extension.meta.finalizers, extension.meta.deleted
    if deleted is None or not finalizers or names.UNINSTALL_FINALIZER in finalizers:
        return
    waits_for_olm = any(name.startswith(_OF_OLM) for name in finalizers)
    if waits_for_olm:
        step = "Check that operator-controller runs, and read its log."
    elif "foregroundDeletion" in finalizers:
        step = "Look for a CRD of the extension whose resources wait for a finalizer of the operator."
    else:
        step = "Start the controller that set the finalizer. Never remove the finalizer orphan by hand."
    yield Symptom(
        extension.ref,
        f"{extension.key} was deleted, and is still held by the finalizer {listing(finalizers)}.",
        evidence=lines(
            f"It was deleted at {format_time(deleted)}.", extension.error and describe_condition(extension.error)
        ),
        related=(namespace_ref(extension),),
        advice="Save its custom resources first: unless it was deleted with --cascade=orphan, they are deleted with "
        f"it. {step}",
        badge="deleting",
        since=deleted,
        grace=timeouts.INSTALL_TIMEOUT,
        causes=(CONTROLLER_DOWN,) if waits_for_olm else (),
    )
