"""OLM makes one plan for a whole namespace. Upgrading one operator alone means taking the others out of it."""

from console.model import names
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.preview.bundle import read_bundle
from console.preview.manifests import CsvManifest
from console.preview.result import OperatorPreview, Preview
from console.remedies.remedy import Refused
from console.remedies.steps import Patch, Step
from console.remedies.steps.plan_edits import without_csvs
from console.session.fresh import FreshView
from console.session.session import Session


def neighbours_in(preview: Preview, subscription: Subscription) -> list[OperatorPreview]:
    """A dependency that the plan subscribes to is no neighbour."""
    return [
        operator
        for operator in preview.operators
        if operator.new_csv != subscription.current_csv and (operator.subscription or operator.old_csv)
    ]


def holding_back(
    session: Session, view: FreshView, plan: InstallPlan, preview: Preview, subscription: Subscription
) -> Step:
    """Refuses unless the operators are independent, as only then is a part of OLM's solution a solution."""
    document, neighbours = view.document_of(plan), neighbours_in(preview, subscription)
    held = [neighbour.new_csv for neighbour in neighbours]
    if obstacle := _obstacle(session, view, document, preview, subscription):
        raise Refused(
            f"{plan.name} also installs {listing(held)}, which cannot be held back: {obstacle}.",
            "To separate them, reinstall one in a namespace of its own. To upgrade them together:",
            olmconsole("approve", plan.name, "-n", plan.namespace),
        )
    changes = {"status": without_csvs(document, held)}
    title, why = f"Take {listing(held)} out of {plan.name}", "OLM installs the steps in the plan's status, and no more."
    return Patch.of(document, changes, why, title=title)


def _obstacle(session: Session, view: FreshView, plan: Json, preview: Preview, subscription: Subscription) -> str:
    neighbours = neighbours_in(preview, subscription)
    if len(preview.operators) > len(neighbours) + 1:
        return "the plan also brings a new dependency, which either may need"

    def versions(operator: OperatorPreview) -> list[CsvManifest]:
        old = view.get(Csv, Key(Csv.KIND, subscription.namespace, operator.old_csv)) if operator.old_csv else None
        new = read_bundle(plan, operator.new_csv, session.source.dynamic).csv
        return [new, *([CsvManifest.parse(view.document_of(old))] if old else [])]

    try:
        ours = [csv for operator in preview.operators if operator not in neighbours for csv in versions(operator)]
        theirs = [csv for neighbour in neighbours for csv in versions(neighbour)]
    except CannotProceed as error:
        return f"it is not known whether they depend on each other. {error.message.rstrip('.')}"
    pairs = ((one, other) for our in ours for their in theirs for one, other in ((our, their), (their, our)))
    return next((f"{one.record.name} depends on {other.record.name}" for one, other in pairs if _needs(one, other)), "")


def _needs(dependent: CsvManifest, provider: CsvManifest) -> bool:
    """A constraint in OLM's general form may name anything, so it counts too."""
    provided = {(api.group, api.kind) for api in (*provider.owned_crds, *provider.owned_api_services)}
    required = {(api.group, api.kind) for api in (*dependent.required_crds, *dependent.required_apis)}
    properties = Fields(dependent.document).at("metadata", "annotations").text(names.PROPERTIES)
    by_property = '"olm.gvk.required"' in properties and any(f'"{group}"' in properties for group, _ in provided)
    by_package = provider.record.package in dependent.required_packages
    return bool(provided & required) or by_package or by_property or '"olm.constraint"' in properties
