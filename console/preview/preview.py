"""From a plan to its preview."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec import structs

from console.model import kinds
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.kinds import KINDS, Key
from console.model.masking import masked_text
from console.model.subscription import InstallPlan, Subscription
from console.preview.bundle import BundleMissing, UnpackedBundle, planned_csvs, read_bundle
from console.preview.differences.registry import differences
from console.preview.install import Install
from console.preview.projected_client import ProjectedClient
from console.preview.result import Blocker, BlockerKind, Difference, OperatorPreview, Outcome, Preview, Risk, Unchecked
from console.preview.rules.registry import outcomes
from console.session.fresh import FreshView
from console.session.session import Session

Wanted = TypeVar("Wanted")


def preview_plan(session: Session, plan: Key, *, thorough: bool = True) -> Preview:
    """Preview an InstallPlan. Unless `thorough`, it only reads and looks only for blockers."""
    view = FreshView(session)
    record = view.get(InstallPlan, plan)
    if record is None:
        raise CannotProceed(f"{plan} does not exist.")
    document, subscriptions = view.document_of(record), view.partial.all(Subscription, plan.namespace)
    bundles, operators = [], []
    for name in planned_csvs(document):
        try:
            bundles.append(read_bundle(document, name, view.dynamic))
        except CannotProceed as error:
            operators.append(_unread(plan, name, _subscription_of(subscriptions, name), error))
    all_read = not operators
    installs = installs_of(view, bundles, thorough=thorough)
    operators += (preview_install(install, others_read=all_read) for install in installs)
    if not operators:
        raise CannotProceed(f"{plan} does not list what it installs yet.")
    operators.sort(key=lambda operator: (operator.subscription is None, operator.new_csv))
    return Preview(record.ref, tuple(operators))


def installs_of(
    view: FreshView, bundles: Sequence[UnpackedBundle], *, thorough: bool, subscribers: Mapping[str, Key] | None = None
) -> list[Install]:
    """For bundles that OLM installs together. `subscribers` has the Subscription of a CSV that none names yet."""
    with view.session.reading() as watched:
        present = [csv for csv in watched.all(Csv) if csv.key not in view.assumed]
    assumed = (view.get(Csv, key) for key in view.assumed if key.kind == kinds.CSV)
    cluster_csvs = [*present, *filter(None, assumed)]
    client = ProjectedClient(view.dynamic, view.assumed) if view.assumed else view.dynamic
    installs = []
    for bundle in bundles:
        csv = bundle.csv.record
        subscriptions, named = view.partial.all(Subscription, csv.namespace), (subscribers or {}).get(csv.name)
        subscription = next((found for found in subscriptions if found.key == named), None)
        subscription = subscription or _subscription_of(subscriptions, csv.name, csv.replaces)
        installs.append(Install(view, client, bundle, bundles, subscription, cluster_csvs, thorough))
    return installs


def _subscription_of(subscriptions: list[Subscription], csv: str, replaces: str = "") -> Subscription | None:
    waiting = (found for found in subscriptions if found.current_csv == csv)
    upgrading = (found for found in subscriptions if replaces and found.installed_csv == replaces)
    return next(waiting, None) or next(upgrading, None)


def preview_install(install: Install, *, others_read: bool) -> OperatorPreview:
    found: list[Outcome | Difference] = [*outcomes(install), *(differences(install) if install.thorough else ())]
    if not others_read:
        # The bundle that was not read may be the one that brings it.
        doubtful = [blocker for blocker in _of_type(Blocker, found) if blocker.kind is BlockerKind.API_MISSING]
        found += (
            Unchecked(blocker.message, "Another bundle in the InstallPlan could not be read, and may provide this API.")
            for blocker in doubtful
        )
        found = [item for item in found if item not in doubtful]
    return operator_preview(install, found)


def operator_preview(install: Install, found: Sequence[Outcome | Difference]) -> OperatorPreview:
    blockers = _of_type(Blocker, found)
    # A bundle names the version that it replaces also when none is installed.
    replaced = install.key(kinds.CSV, install.csv.replaces)
    previous = install.view.partial.get(Csv, replaced) if replaced.name else None
    subscribed = install.subscription is not None and install.subscription.installed_csv == replaced.name
    return OperatorPreview(
        subscription=install.subscription.key if install.subscription else None,
        old_csv=replaced.name if previous or subscribed else "",
        old_version=previous.version if previous else "",
        new_csv=install.csv.name,
        new_version=install.csv.version,
        bundle_read=True,
        differences=_of_type(Difference, found),
        # The server quotes what it refuses.
        blockers=tuple(structs.replace(blocker, message=masked_text(blocker.message)) for blocker in blockers),
        risks=_of_type(Risk, found),
        unchecked=_of_type(Unchecked, found),
    )


def _of_type(type: type[Wanted], found: Iterable[object]) -> tuple[Wanted, ...]:
    return tuple(dict.fromkeys(item for item in found if isinstance(item, type)))


def _unread(plan: Key, name: str, subscription: Subscription | None, error: CannotProceed) -> OperatorPreview:
    blockers = []
    if isinstance(error, BundleMissing):
        workaround = (
            "The ConfigMap was deleted, possibly together with its CatalogSource. Delete the InstallPlan so that "
            "OLM creates a new one."
        )
        delete = kubectl("delete", KINDS[plan.kind].resource, plan.name, "-n", plan.namespace)
        blockers.append(Blocker(BlockerKind.BUNDLE_MISSING, error.config_map, error.message, workaround, (delete,)))
    return OperatorPreview(
        subscription=subscription.key if subscription else None,
        old_csv=subscription.installed_csv if subscription else "",
        old_version="",
        new_csv=name,
        new_version="",
        bundle_read=False,
        blockers=tuple(blockers),
        unchecked=(Unchecked("The contents of the bundle", error.message),),
    )
