"""What can be known beforehand of the version that a reinstall is to install."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from semver import Version

from console.analysis.catalogs import manifest_of
from console.engine.refusal import Refused
from console.engine.resources import Unlisted, list_resources
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.errors import ApiError, CannotProceed
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import VisibleCatalog
from console.olm.manifests import CrdManifest, CsvManifest
from console.operations.reinstall.scope import Member
from console.preview.bundle import UnpackedBundle, fetch_bundle, read_bundle
from console.preview.preview import installs_of, preview_install
from console.preview.result import BlockerKind
from console.session.fresh import FreshView

# A reinstall replaces such a Deployment and releases the ServiceAccounts, so these do not block it.
_MET_BY_THE_REINSTALL = (BlockerKind.SELECTOR_CHANGED, BlockerKind.SERVICE_ACCOUNT_OWNED)


def catalog_versions(subscription: Subscription, view: FreshView) -> dict[str, str]:
    """Return the package's versions by CSV name.

    If the catalog cannot be read, old OLM reports only the channel heads.
    """
    package = manifest_of(view.partial, subscription)
    channels = package.channels if package else ()
    heads = {channel.head: channel.head_version for channel in channels}
    listed = {name: version for channel in channels for name, version in channel.versions.items()}
    return heads | listed | {name: bundle.version for name, bundle in _catalog_bundles(subscription, view).items()}


def csv_named(wanted: str, member: Member, view: FreshView) -> tuple[str, Version | None]:
    """Return the name of the CSV that `wanted` (a version or a name) means, with its version if that is known."""
    replaced = {csv.replaces: "" for csv in member.csvs if csv.replaces}
    known = replaced | catalog_versions(member.subscription, view) | {csv.name: csv.version for csv in member.csvs}
    bare = wanted.removeprefix("v")
    matching = [name for name, version in known.items() if wanted == name or bare == version]
    matching = matching or [name for name in known if name.endswith((f".v{bare}", f".{bare}"))]
    if not matching and Version.is_valid(bare):
        cause = f"Cannot find a CSV of package {member.subscription.package} with version {bare}."
        raise Refused(cause, f"Specify the name of the CSV instead. Known CSVs: {listing(known) or 'none'}.")
    name = matching[0] if matching else wanted
    return name, Version.parse(known[name]) if Version.is_valid(known.get(name, "")) else None


def target_bundle(member: Member, view: FreshView) -> UnpackedBundle | None:
    """Return the target's bundle from an InstallPlan that installed it, or from its catalog, or else only its CSV."""
    namespace = member.subscription.namespace
    for plan in view.all(InstallPlan, namespace):
        if member.pin in plan.csv_names:
            try:
                return read_bundle(view.document_of(plan), member.pin, view.dynamic)
            except CannotProceed as error:
                if isinstance(error, ApiError) and error.status not in (403, 404):
                    raise
    if listed := _catalog_bundles(member.subscription, view).get(member.pin):
        with suppress(CannotProceed):
            return fetch_bundle(listed, namespace, "", view.session.images())
    present = next((csv for csv in member.csvs if csv.name == member.pin), None)
    return UnpackedBundle(CsvManifest.parse(view.document_of(present)), {}, ()) if present else None


def _catalog_bundles(subscription: Subscription, view: FreshView) -> Mapping[str, Bundle]:
    try:
        content = view.catalogs(
            VisibleCatalog(subscription.catalog, view.partial.get(CatalogSource, subscription.catalog))
        )
    except CannotProceed:
        return {}
    return content.packages[subscription.package].bundles if subscription.package in content.packages else {}


def refuse_predicted_failure(
    member: Member, target: UnpackedBundle, kept_crds: Collection[str], view: FreshView
) -> None:
    """Refuse if the preview's rules predict a failure on the cluster as it will be once the current CSV is deleted."""
    services = (Key(kinds.API_SERVICE, "", name) for csv in member.csvs for name in csv.api_services)
    emptied = view.strict.assuming(dict.fromkeys((*(csv.key for csv in member.csvs), *services)))
    (install,) = installs_of(emptied, [target], thorough=False, subscribers={member.pin: member.subscription.key})
    for blocker in preview_install(install, others_read=True).blockers:
        not_applied = blocker.object.kind == kinds.CRD and (blocker.object.name in kept_crds or not target.crds)
        if blocker.kind not in _MET_BY_THE_REINSTALL and not not_applied:
            cause = (
                f"{member.pin} is predicted to fail to install, and the current version would already be deleted by "
                f"then. {blocker.message}"
            )
            raise Refused(cause, blocker.workaround, *blocker.commands)


def refuse_unreadable_data(member: Member, target: UnpackedBundle, crd: CrdManifest, view: FreshView) -> None:
    """Refuse if objects are stored in a version that the target's CRD lacks, or under another scope."""
    owned = {api.version for api in target.csv.owned_crds if api.crd == crd.name}
    stored = {*crd.stored_versions, crd.storage_version} - {""}
    if shipped := target.crds.get(crd.name):
        unknown = stored - set(shipped.versions)
        if shipped.scope != crd.scope:
            cause = (
                f"CRD {crd.name} has scope {crd.scope}, but {member.pin} needs scope {shipped.scope}. The scope of "
                "a CRD cannot be changed."
            )
            raise Refused(cause, "The only way is to delete the CRD, which also deletes all of its custom resources.")
    else:
        # A CSV need not list every version of its CRD, so only those that the present one added count.
        present = (api for csv in member.csvs for api in CsvManifest.parse(view.document_of(csv)).owned_crds)
        unknown = {api.version for api in present if api.crd == crd.name and owned} & stored - owned
    if unknown:
        raise Refused(
            f"{member.pin} could not read the existing data. CRD {crd.name} has objects stored as "
            f"{listing(sorted(unknown))}, and {member.pin} does not have that API version.",
            "Migrate every object to an API version that both releases have, then remove the other version "
            "from status.storedVersions of the CRD.",
        )


def refuse_pruning(member: Member, target: UnpackedBundle, crd: CrdManifest, view: FreshView) -> None:
    """Refuse if OLM must apply an older schema to the CRD, and that could prune stored fields."""
    older = target.crds.get(crd.name)
    stored = {*crd.stored_versions, crd.storage_version} & set(crd.versions)
    if older and all(older.versions[name].schema.raw == crd.versions[name].schema.raw for name in stored):
        return
    resources = list_resources(crd.resource(next(iter(crd.served), crd.storage_version)), view)
    cause = f"{member.pin} needs an API version that {crd.key} no longer serves, so OLM would apply the older schema."
    if isinstance(resources, Unlisted):
        instead = f"Ask a cluster administrator for permission to list {resources.name}."
        raise Refused(
            f"{cause} The custom resources could not be listed, so it is not known whether they would lose fields.",
            instead,
        )
    if resources:
        pruned = listing(resource.key.path for resource in resources)
        raise Refused(
            f"{cause} The API server could then remove fields from {pruned}.",
            "Edit the CRD to serve that API version again, then retry.",
        )
