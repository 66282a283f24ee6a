"""Removing a ClusterExtension and its operator, and keeping its CRDs and custom resources."""

from collections.abc import Iterator, Sequence

from console.analysis.olm_v1 import controller_of
from console.analysis.rollouts import is_serving
from console.engine.documents import with_metadata
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.resources import Unlisted, list_resources
from console.engine.steps import Delete
from console.engine.steps.delete_extension import DeleteExtension
from console.graph.snapshot import Snapshot
from console.model import kinds, names
from console.model.commands import kubectl, olmconsole
from console.model.csv import Csv
from console.model.events import SourceInfo
from console.model.kinds import KINDS, Key
from console.model.managers import describe_managers
from console.model.operators import ClusterExtension
from console.model.rbac import ClusterRole, ClusterRoleBinding, Role, RoleBinding, ServiceAccount
from console.model.record import Record
from console.model.serving import Service
from console.model.text import count, listing
from console.model.workloads import Deployment
from console.olm.manifests import CrdManifest
from console.olm.v1.ownership import REVISION_KINDS
from console.operations.lookups import existing
from console.operations.reinstall import bridge
from console.operations.reinstall.preflight import Assessment
from console.operations.uninstall import remains
from console.operations.uninstall.kept_data import report_kept_data
from console.preview.extension.impact import listed_version
from console.preview.extension.install import owned_crds
from console.session.fresh import FreshView

# In the order in which they are deleted.
_DELETED: tuple[type[Record], ...] = (
    Deployment,
    Service,
    RoleBinding,
    ClusterRoleBinding,
    Role,
    ClusterRole,
    ServiceAccount,
)


def plan_extension_uninstall(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
    extension = view.get(ClusterExtension, key)
    if extension is None or names.UNINSTALL_FINALIZER not in extension.meta.finalizers:
        extension = existing(view, ClusterExtension, key)
    crds, result = owned_crds(view.strict, extension), Assessment()
    owned = [record for type in _DELETED for record in _owned(view, extension, type)]
    _require_safe_deletion(view, extension, crds, owned)
    report_kept_data(crds, view.partial.all(Csv), view, snapshot.source, result)
    if managers := extension.meta.managers:
        result.questions.append(f"{describe_managers(managers)} may create {key} again. Have you removed it there?")
    services = {record.key for record in owned if isinstance(record, Service)}
    deployments, rest = ([it for it in owned if isinstance(it, Deployment) is wanted] for wanted in (True, False))
    steps = (
        DeleteExtension(
            view.document_of(extension),
            why="The objects that it owns are kept, because kubectl delete would also delete its CRDs.",
        ),
        *(_deletion(view, record, "This Deployment runs the operator.") for record in deployments),
        # Only now, because an operator that runs may create its own webhook configurations again.
        *remains.remove_callers((), services, [crd.name for crd in crds], view),
        *bridge.bulk(
            [_deletion(view, record) for record in rest],
            "Delete the operator's Services, ServiceAccounts and RBAC",
            "Only the operator used these objects.",
        ),
    )
    return Plan(
        summary=f"Uninstall {key}{f' ({extension.installed_bundle})' if extension.installed_bundle else ''}. Its "
        "CRDs, custom resources and volumes are kept, and nothing manages them afterwards.",
        steps=steps,
        checked=tuple(result.checked),
        warnings=(*result.warnings, *_leftovers(view, extension, snapshot.source)),
        questions=tuple(result.questions),
        success=f"{key} is uninstalled. Its CRDs and custom resources were kept.",
        lease_namespace=extension.install_namespace,
    )


def _owned(view: FreshView, extension: ClusterExtension, type: type[Record]) -> list[Record]:
    """The installer's own ServiceAccount stays even if the bundle ships it, because an undo needs it."""
    namespace = extension.install_namespace if KINDS[type.KIND].namespaced else None
    installer = Key(kinds.SERVICE_ACCOUNT, extension.install_namespace, extension.service_account)
    return [record for record in view.all(type, namespace, **extension.owner_labels) if record.key != installer]


def _deletion(view: FreshView, record: Record, why: str = "") -> Delete:
    # OLM creates the others again by itself, but not the settings that a user added to a ServiceAccount.
    is_account = isinstance(record, ServiceAccount)
    document = with_metadata(view.document_of(record), ownerReferences=None)
    return Delete(document, if_present=True, restorable=is_account, why=why)


def _require_safe_deletion(
    view: FreshView, extension: ClusterExtension, crds: Sequence[CrdManifest], owned: Sequence[Record]
) -> None:
    owners = {owner.key.kind for record in owned for owner in record.meta.owners}
    if extension.revisions or not owners.isdisjoint(REVISION_KINDS):
        raise Refused(
            f"The objects of {extension.key} belong to its revisions (BoxcutterRuntime). Without the extension, a "
            "revision keeps the operator running, and deleting the revision deletes the CRDs. olmconsole never "
            f"changes a revision, so it has no safe way to uninstall. {_what_would_be_lost(view, crds)}",
            "If you accept that, save the resources and then run:",
            kubectl("delete", "clusterextension", extension.name),
        )
    with view.session.reading() as watched:
        controller = controller_of(watched, names.OPERATOR_CONTROLLER)
    if controller and not (controller.desired and is_serving(controller)):
        raise Refused(
            f"operator-controller is down, so the deletion of {extension.key} would not finish.",
            "To find the cause, run:",
            olmconsole("check", "-n", controller.namespace),
        )


def _what_would_be_lost(view: FreshView, crds: Sequence[CrdManifest]) -> str:
    parts = []
    for crd in crds:
        resources = list_resources(crd.resource(listed_version(crd)), view)
        number = "resources not read" if isinstance(resources, Unlisted) else count(len(resources), "resource")
        parts.append(f"{crd.name} ({number})")
    return f"Deleting it with kubectl would also delete {listing(parts, most=20)}." if parts else "It has no CRDs."


def _leftovers(view: FreshView, extension: ClusterExtension, source: SourceInfo) -> Iterator[str]:
    if not extension.installed_bundle:
        return
    selector = f"{names.EXTENSION_OWNER_NAME}={extension.name}"
    listed = kubectl("get", "configmaps,secrets", "-n", extension.install_namespace, "-l", selector).render(source)
    yield (
        "Any ConfigMaps, Secrets and objects of other kinds from the bundle are kept, and so are the installer's "
        f"ServiceAccount and its RBAC. The bundle's objects have a label to find them by: {listed}"
    )
    release = kubectl("get", "secrets", "-A", "-l", f"owner=operator-controller,name={extension.name}").render(source)
    yield (
        f"The Helm release is kept, so a new ClusterExtension named {extension.name} continues from "
        f"{extension.installed_version}. To start afresh, delete the Secrets that this lists: {release}"
    )
