from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import codes, kinds
from console.model.catalogs import CatalogSource
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.lookups import existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_HUB = Key(kinds.OPERATOR_HUB, "", "cluster")
_NOT_COLLECTED = (
    "The input does not contain the OperatorHub object, and this patch replaces all of its spec.sources. Is that "
    "list currently empty?"
)


@remedy(
    "disable-default-catalog",
    title="Disable the default catalog in OperatorHub",
    changes="Marks the catalog as disabled in OperatorHub `cluster`. OpenShift's marketplace-operator then deletes the "
    "CatalogSource and does not create it again. Installed operators keep running.",
    fixes=(codes.CATALOG_UNREACHABLE,),
    permissions=(requires("get patch", kinds.OPERATOR_HUB),),
)
def disable_default_catalog(case: Case) -> Plan:
    view = case.view
    catalog = existing(view, CatalogSource, case.finding.facts.catalog)
    if not catalog.is_default or view.absent(_HUB):
        raise Refused(
            f"{catalog.key} is not managed by OperatorHub.", "Correct the image of the CatalogSource, or delete it."
        )
    hub = view.as_collected.document(_HUB)
    others = [source.raw for source in Fields(hub).at("spec").each("sources") if source.text("name") != catalog.name]
    changes = {"spec": {"sources": [*others, {"name": catalog.name, "disabled": True}]}}
    why = "marketplace-operator reverts any edit to a default catalog, and re-creates one that is deleted."

    users = [found.key.path for found in view.as_collected.all(Subscription) if found.catalog == catalog.key]
    in_use = (
        f"{listing(users)} uses catalog {catalog.name}. Until you change that Subscription to use a mirror, OLM "
        "cannot install or upgrade anything in its namespace. Disable the catalog anyway?"
    )
    return Plan(
        summary=f"Disable catalog {catalog.name}, so that it no longer blocks installs and "
        "upgrades in every namespace. "
        "If you need its packages, mirror the catalog instead.",
        steps=(
            Patch.of(hub, changes, why) if hub else Patch(Ref(_HUB), changes, None, why=why),
            Wait((Gone(catalog.ref),), 120, why="marketplace-operator to delete the catalog"),
        ),
        warnings=("InstallPlans that are waiting for approval lose the bundles that were unpacked from this catalog.",)
        if users
        else (),
        questions=(*([in_use] if users else []), *([] if hub else [_NOT_COLLECTED])),
        lasting_fix="Make the same change in the source that OperatorHub is deployed from.",
    )
