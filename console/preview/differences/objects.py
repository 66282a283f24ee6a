"""A plan applies every object of the bundle again, over whatever was changed on the cluster."""

from collections.abc import Iterator

from console.analysis.requirements import service_accounts
from console.model import kinds
from console.model.dynamic import ApiResource
from console.model.fields import Fields, Json
from console.model.text import listing
from console.preview.install import Install
from console.preview.result import Difference, Section

_IN_OTHER_SECTIONS = (
    kinds.CRD, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING,
)  # fmt: skip


def object_differences(install: Install, document: Json) -> Iterator[Difference]:
    manifest = Fields(document)
    kind, name = manifest.text("kind"), manifest.at("metadata").text("name")
    if kind in _IN_OTHER_SECTIONS:
        return
    if kind == "Secret" or (kind == kinds.CONFIG_MAP and not install.view.live):
        yield Difference(Section.OBJECTS, "!", f"{kind} {name}: created, or reset to the bundle's")
        return
    known = kind in kinds.KINDS
    resource = ApiResource.of(kind) if known else install.client.resource(manifest.text("apiVersion"), kind)
    live = Fields(resource and install.client.get(resource, install.namespace, name))
    if not live:
        yield Difference(Section.OBJECTS, "+", f"{kind} {name}")
    elif kind != kinds.CONFIG_MAP:
        if not _holds(live.raw.get("spec"), manifest.raw.get("spec")):
            yield Difference(Section.OBJECTS, "~", f"{kind} {name}: its spec is replaced by the bundle's")
    else:
        old, new = (found.mapping("data") | found.mapping("binaryData") for found in (live, manifest))
        if keys := sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key)):
            yield Difference(Section.OBJECTS, "!", f"{kind} {name}: reset, which changes {listing(keys, most=10)}")


def _holds(live: object, wanted: object) -> bool:
    """The server adds defaults, so what it has beyond the manifest is no difference."""
    if isinstance(live, dict) and isinstance(wanted, dict):
        return all(_holds(live.get(name), part) for name, part in wanted.items())
    if isinstance(live, list) and isinstance(wanted, list):
        return len(live) == len(wanted) and all(map(_holds, live, wanted))
    return live == wanted or wanted is None


def lost_pull_secrets(install: Install) -> Iterator[Difference]:
    for name in sorted(service_accounts(install.csv) - {"default"}):
        account = Fields(install.view.document(install.key(kinds.SERVICE_ACCOUNT, name)))
        secrets = (secret.text("name") for secret in account.each("imagePullSecrets"))
        # OpenShift puts its own back.
        if lost := [secret for secret in secrets if not secret.startswith(f"{name}-dockercfg-")]:
            yield Difference(Section.OBJECTS, "!", f"ServiceAccount {name}: loses its imagePullSecrets {listing(lost)}")
