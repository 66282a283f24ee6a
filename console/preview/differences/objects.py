"""A plan applies every object of the bundle again, over whatever was changed on the cluster."""

from collections.abc import Iterator

from console.analysis.requirements import service_accounts
from console.model import kinds, names
from console.model.dynamic import ApiResource
from console.model.fields import Fields, Json
from console.model.text import listing
from console.preview.install import Install
from console.preview.result import Difference, Section
from console.preview.rules.openshift import drops_account_annotations

_IN_OTHER_SECTIONS = (
    kinds.CRD, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING,
)  # fmt: skip
_WRITTEN_AGAIN = {names.LAST_APPLIED, "openshift.io/internal-registry-pull-secret-ref"}


def object_differences(install: Install, document: Json) -> Iterator[Difference]:
    manifest = Fields(document)
    kind, name = manifest.text("kind"), manifest.at("metadata").text("name")
    if kind in _IN_OTHER_SECTIONS:
        return
    if kind == "Secret" or (kind == kinds.CONFIG_MAP and not install.view.live):
        yield Difference(Section.OBJECTS, "!", f"{kind} {name}: created, or overwritten with the bundle's content")
        return
    known = kind in kinds.KINDS
    resource = ApiResource.of(kind) if known else install.client.resource(manifest.text("apiVersion"), kind)
    live = Fields(resource and install.client.get(resource, install.namespace, name))
    if not live:
        yield Difference(Section.OBJECTS, "+", f"{kind} {name}")
    elif kind != kinds.CONFIG_MAP:
        if not _holds(live.raw.get("spec"), manifest.raw.get("spec")):
            yield Difference(Section.OBJECTS, "~", f"{kind} {name}: spec is overwritten with the bundle's")
    else:
        old, new = (found.mapping("data") | found.mapping("binaryData") for found in (live, manifest))
        if keys := sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key)):
            yield Difference(
                Section.OBJECTS,
                "!",
                f"{kind} {name}: overwritten with the bundle's content, which changes {listing(keys, most=10)}",
            )


def _holds(live: object, wanted: object) -> bool:
    """Return whether the live value contains the wanted one. Extra fields are defaults that the server added."""
    if isinstance(live, dict) and isinstance(wanted, dict):
        return all(_holds(live.get(name), part) for name, part in wanted.items())
    if isinstance(live, list) and isinstance(wanted, list):
        return len(live) == len(wanted) and all(map(_holds, live, wanted))
    return live == wanted or wanted is None


def account_losses(install: Install) -> Iterator[Difference]:
    """Yield what was added to a ServiceAccount on the cluster and is lost when the InstallPlan writes it again."""
    shipped = {found.at("metadata").text("name"): found for found in install.bundle.of_kind(kinds.SERVICE_ACCOUNT)}
    for name in sorted((service_accounts(install.csv) - {"default"}) | shipped.keys()):
        live = Fields(install.view.document(install.key(kinds.SERVICE_ACCOUNT, name)))
        new = shipped.get(name, Fields(None))
        secrets = _pull_secrets(live) - _pull_secrets(new)
        # OpenShift puts its own back.
        if lost := sorted(secret for secret in secrets if not secret.startswith(f"{name}-dockercfg-")):
            yield Difference(Section.OBJECTS, "!", f"ServiceAccount {name}: loses its imagePullSecrets {listing(lost)}")
        lost = sorted(_annotations(live) - _annotations(new) - _WRITTEN_AGAIN)
        if lost and drops_account_annotations(install):
            yield Difference(Section.OBJECTS, "!", f"ServiceAccount {name}: loses its annotations {listing(lost)}")


def _pull_secrets(account: Fields) -> set[str]:
    return {secret.text("name") for secret in account.each("imagePullSecrets")}


def _annotations(account: Fields) -> set[str]:
    return set(account.at("metadata", "annotations").raw)
