from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.lookups import existing
from console.remedies.remedy import Case, remedy

_HUB = Key(kinds.OPERATOR_HUB, "", "cluster")
_NOT_COLLECTED = "OperatorHub is not in this input, and the patch replaces its whole spec.sources. Is that list empty?"


@remedy(
    "disable-default-catalog",
    title="Turn the default catalog off in OperatorHub",
    changes="Marks the catalog as disabled in OperatorHub `cluster`. OpenShift's marketplace-operator then deletes "
    "it, and stops re-creating it. Installed operators keep running.",
    permissions=("get, patch operatorhubs.config.openshift.io", "list subscriptions in all namespaces"),
)
def disable_default_catalog(case: Case) -> Plan:
    view = case.view
    catalog = existing(view, CatalogSource, case.finding.facts.catalog)
    if not catalog.is_default or view.absent(_HUB):
        raise Refused(f"OperatorHub does not manage {catalog.key}.", "Correct its image, or delete it.")
    hub = view.as_collected.document(_HUB)
    others = [source.raw for source in Fields(hub).at("spec").each("sources") if source.text("name") != catalog.name]
    changes = {"spec": {"sources": [*others, {"name": catalog.name, "disabled": True}]}}
    why = "marketplace-operator reverts any edit to a default catalog, and re-creates one that is deleted."

    users = [found.key.path for found in view.as_collected.all(Subscription) if found.catalog == catalog.key]
    in_use = (
        f"{listing(users)} subscribes to {catalog.name}. Until that points at a mirror, nothing in its namespace "
        "is installed or upgraded. Turn the catalog off all the same?"
    )
    return Plan(
        summary=f"{catalog.name} is turned off, so that it no longer keeps OLM from resolving in every namespace. "
        "To keep its packages, mirror it instead.",
        steps=(
            Patch.of(hub, changes, why) if hub else Patch(Ref(_HUB), changes, None, why=why),
            Wait((Gone(catalog.ref),), 120, why="marketplace-operator to delete the catalog"),
        ),
        warnings=("Plans that wait for approval lose the bundles that were unpacked from it.",) if users else (),
        questions=(*([in_use] if users else []), *([] if hub else [_NOT_COLLECTED])),
        lasting_fix="Make the same change wherever OperatorHub is applied from.",
    )
