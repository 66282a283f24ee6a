from console.analysis.catalogs import visible_catalogs
from console.engine.conditions import catalog_ready
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Create, Patch, Wait
from console.model import codes, kinds
from console.model.catalogs import CatalogSource
from console.model.fields import Fields
from console.model.record import Ref
from console.model.subscription import Subscription
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows


@remedy(
    "copy-catalog",
    title="Copy the CatalogSource into the Subscription's namespace",
    changes="Creates a CatalogSource with the same spec in the Subscription's namespace. When it is READY, sets "
    "`spec.sourceNamespace` of the Subscription to that namespace. The original CatalogSource is not changed.",
    fixes=(codes.OPERATOR_NOT_IN_CATALOG,),
    permissions=(requires("create", kinds.CATALOG_SOURCE), requires("patch", kinds.SUBSCRIPTION)),
)
def copy_catalog(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.facts.subscription)
    catalog = existing(view, CatalogSource, subscription.catalog)
    if visible_catalogs(subscription, [catalog]):
        raise Refused(f"Subscription {subscription.name} can now use {catalog.key}.", *CHECK_AGAIN)
    document, namespace = view.document_of(catalog), subscription.namespace
    spec = Fields(document).at("spec")
    if spec.texts("secrets") or spec.text("configMap"):
        raise Refused(
            f"{catalog.key} cannot be copied, because it depends on a Secret or ConfigMap in its own namespace.",
            f"Create that object and the CatalogSource in namespace {namespace}, then set spec.sourceNamespace "
            "of the Subscription.",
        )
    key = catalog.key._replace(namespace=namespace)
    if view.as_collected.document(key):
        raise Refused(
            f"{key} already exists.",
            "If it is the same catalog, set spec.sourceNamespace of the Subscription to that namespace.",
        )
    metadata = {"name": key.name, "namespace": namespace}
    copy = {"apiVersion": document["apiVersion"], "kind": key.kind, "metadata": metadata, "spec": spec.raw}
    return Plan(
        summary=(
            f"Copy CatalogSource {catalog.name} into namespace {namespace}, and change Subscription "
            f"{subscription.name} to use the copy. "
        )
        + what_follows(view, namespace),
        steps=(
            Create(
                copy,
                why="A Subscription can use only catalogs in its own namespace or in the global catalog namespace.",
            ),
            Wait((catalog_ready(Ref(key)),), 300, why="OLM to connect to the new CatalogSource"),
            Patch.of(
                view.document_of(subscription),
                {"spec": {"sourceNamespace": namespace}},
                "Makes the Subscription use the new CatalogSource.",
            ),
        ),
        warnings=revert_warnings(view, subscription),
        irreversible=("Undo does not remove what OLM installs from that catalog.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )
