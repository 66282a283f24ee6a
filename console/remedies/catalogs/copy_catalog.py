from console.analysis.catalogs import visible_catalogs
from console.engine.conditions import catalog_ready
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Create, Patch, Wait
from console.model.catalogs import CatalogSource
from console.model.fields import Fields
from console.model.record import Ref
from console.model.subscription import Subscription
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows


@remedy(
    "copy-catalog",
    title="Put the catalog where the Subscription can use it",
    changes="Creates a CatalogSource with the same spec in the Subscription's namespace and, once that is READY, sets "
    "`spec.sourceNamespace`. The original stays, for whoever else uses it.",
    permissions=("create catalogsources", "patch subscriptions"),
)
def copy_catalog(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.facts.subscription)
    catalog = existing(view, CatalogSource, subscription.catalog)
    if visible_catalogs(subscription, [catalog]):
        raise Refused(f"{subscription.name} can use {catalog.key} by now.", *CHECK_AGAIN)
    document, namespace = view.document_of(catalog), subscription.namespace
    spec = Fields(document).at("spec")
    if spec.texts("secrets") or spec.text("configMap"):
        raise Refused(
            f"{catalog.key} depends on a Secret or ConfigMap in its namespace.",
            f"Create that and the catalog in {namespace}, then set spec.sourceNamespace.",
        )
    key = catalog.key._replace(namespace=namespace)
    if view.as_collected.document(key):
        raise Refused(f"{key} exists already.", "If it is the same catalog, set spec.sourceNamespace.")
    metadata = {"name": key.name, "namespace": namespace}
    copy = {"apiVersion": document["apiVersion"], "kind": key.kind, "metadata": metadata, "spec": spec.raw}
    return Plan(
        summary=f"{namespace} gets its own {catalog.name}, and {subscription.name} subscribes to that. "
        + what_follows(view, namespace),
        steps=(
            Create(copy, why="A Subscription can use only the catalogs of its own namespace and of the global one."),
            Wait((catalog_ready(Ref(key)),), 300, why="OLM to connect to the copy"),
            Patch.of(view.document_of(subscription), {"spec": {"sourceNamespace": namespace}}, "It names the copy."),
        ),
        warnings=revert_warnings(view, subscription),
        irreversible=("What OLM installs from there: it has no rollback.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )
