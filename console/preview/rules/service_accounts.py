"""A CSV's requirements are not met while one of its ServiceAccounts is owned by other CSVs alone."""

from collections.abc import Iterator

from console.analysis.requirements import service_accounts
from console.model import kinds
from console.model.commands import kubectl
from console.model.text import listing
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, ReleaseServiceAccount


def account_owners(install: Install) -> Iterator[Outcome]:
    for name in sorted(service_accounts(install.csv)):
        if gains_new_owner(install, name):
            continue
        key = install.key(kinds.SERVICE_ACCOUNT, name)
        account = install.view.find(key)
        owners = [owner.key for owner in (account.meta.owners if account else ()) if owner.key.kind == kinds.CSV]
        if not owners or install.csv.key in owners:
            continue
        names = listing(owner.name for owner in owners)
        message = (
            f"{key} is owned by {names}. OLM requires {install.csv.name} to be an owner too, but the InstallPlan "
            "does not add it."
        )
        if [owner.name for owner in owners] == [install.csv.replaces]:
            workaround = (
                "Remove that owner reference before you approve. The ServiceAccount is then kept when either "
                "version is removed."
            )
            edit = kubectl("edit", "serviceaccount", name, "-n", key.namespace)
            automatic = ReleaseServiceAccount(key, owners[0])
            yield Blocker(BlockerKind.SERVICE_ACCOUNT_OWNED, key, message, workaround, (edit,), automatic)
        else:
            workaround = "Install the two operators in different namespaces."
            yield Blocker(BlockerKind.SERVICE_ACCOUNT_OWNED, key, message, workaround)


def gains_new_owner(install: Install, name: str) -> bool:
    """OLM derives a manifest that adds the CSV as owner, but takes the bundle's own of that name in its place."""
    manifests = (manifest.at("metadata") for manifest in install.bundle.of_kind(kinds.SERVICE_ACCOUNT))
    shipped = [metadata for metadata in manifests if metadata.text("name") == name]
    return any(metadata.each("ownerReferences") for metadata in shipped) if shipped else name != "default"
