"""What stops OLM from creating or updating a CRD, and whom else an update touches."""

import json
from collections.abc import Iterator

from console.model.commands import Command, kubectl
from console.model.errors import CannotProceed
from console.model.text import listing
from console.olm.manifests import CrdManifest
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, Risk, TrimStoredVersions
from console.preview.rules.validity import OTHER_VERSION

_APPROVAL = "api-approved.kubernetes.io"
_RECREATE = (
    "This change needs a new CRD, and deleting the old CRD deletes its custom resources. Back up the "
    "resources, delete the CRD, approve the InstallPlan immediately, then create the resources again in the "
    "new format. The installed version does not work while the CRD is missing."
)


def crd_update(install: Install, new: CrdManifest) -> Iterator[Outcome]:
    live = install.live_crd(new.name)
    protected = new.is_v1 and f".{new.group}".endswith((".k8s.io", ".kubernetes.io"))
    # The server lets an update keep a CRD as unapproved as it was.
    if protected and _APPROVAL not in new.annotations and (live is None or _APPROVAL in live.annotations):
        message = f"CRD {new.name} is in a protected API group, but does not have the annotation {_APPROVAL}."
        yield Blocker(BlockerKind.INVALID_BUNDLE, new.key, message, OTHER_VERSION)
    if live is None:
        return
    others = listing(csv.key.path for csv in install.other_owners(new.name))
    if others:
        yield Risk(
            f"CRD {new.name} is also owned by {others}. This InstallPlan overwrites the CRD with the version in "
            "this bundle."
        )
    recreate = (
        f"Do not delete this CRD, because {others} also owns it. Bring both operators to the same version."
        if others
        else _RECREATE
    )
    saving = () if others else (_save(live),)
    if live.scope != new.scope:
        message = (
            f"The new version changes the scope of CRD {new.name} from {live.scope} to {new.scope}. Kubernetes does "
            "not allow that."
        )
        yield Blocker(BlockerKind.CRD_SCOPE_CHANGED, new.key, message, recreate, saving)
    if live.kind != new.kind:
        message = (
            f"The new version changes the kind of CRD {new.name} from {live.kind} to {new.kind}. Kubernetes does "
            "not allow that."
        )
        yield Blocker(BlockerKind.CRD_KIND_CHANGED, new.key, message, recreate, saving)
    if dropped := [version for version in live.stored_versions if version not in new.versions]:
        message = (
            f"The new CRD {new.name} drops version {listing(dropped)}, which is still listed in status.storedVersions."
        )
        if others or live.storage_version in dropped:
            yield Blocker(BlockerKind.STORED_VERSION_DROPPED, new.key, message, recreate, saving)
        else:
            yield _migration(install, live, new, message)


def _save(crd: CrdManifest) -> Command:
    return kubectl("get", crd.name, "-A", "-o", "yaml")


def _migration(install: Install, live: CrdManifest, new: CrdManifest, message: str) -> Blocker:
    kept = tuple(version for version in live.stored_versions if version in new.versions)
    patch = json.dumps({"status": {"storedVersions": kept}})
    trim = kubectl("patch", "crd", live.name, "--subresource=status", "--type=merge", "-p", patch)
    if _has_no_resources(install, live):
        workaround = f"No {live.kind} resource exists, so the version can safely be removed from status.storedVersions."
        automatic = TrimStoredVersions(live.key, kept)
        return Blocker(BlockerKind.STORED_VERSION_DROPPED, live.key, message, workaround, (trim,), automatic)
    workaround = (
        f"First rewrite every {live.kind} resource so that it is stored as {live.storage_version}: pipe the "
        "first command into kubectl replace -f -. Then remove the old version from status.storedVersions with "
        "the second command."
    )
    return Blocker(BlockerKind.STORED_VERSION_DROPPED, live.key, message, workaround, (_save(live), trim))


def _has_no_resources(install: Install, crd: CrdManifest) -> bool:
    try:
        return bool(crd.served) and next(install.client.list(crd.resource(crd.served[0])), None) is None
    except CannotProceed:
        return False


def name_conflicts(install: Install, new: CrdManifest) -> Iterator[Outcome]:
    """The server accepts such a CRD and never establishes it, so the plan waits for ever."""
    live = install.live_crd(new.name)
    if live and live.resource_names >= new.resource_names:
        return
    candidates = set(install.previous.record.owned_crds if install.previous else ())
    if live is None and install.view.live:
        served = (install.client.resource(f"{new.group}/{version}", new.kind) for version in new.versions)
        candidates.update(f"{resource.plural}.{new.group}" for resource in served if resource)
    for name in sorted(candidates - {new.name}):
        other = name.partition(".")[2] == new.group and (install.planned_crd(name) or install.live_crd(name))
        if other and (shared := ({other.kind} & {new.kind}) or other.resource_names & new.resource_names):
            yield Blocker(
                BlockerKind.CRD_NAME_TAKEN,
                new.key,
                f"CRD {new.name} uses the name {listing(sorted(shared))}, which CRD {name} already uses.",
                f"CRD {name} must be deleted first, which also deletes its custom resources. Back them up, and "
                "create them again under the new CRD.",
                (_save(other),),
            )
