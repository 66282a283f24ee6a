"""Bundles that OLM v1 does not install, and objects that it does not take over."""

from collections import Counter
from collections.abc import Iterator

from console.analysis.openshift import Minor
from console.model import kinds, names
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of
from console.olm.manifests import Api
from console.olm.v1.render import SHIPPED_KINDS
from console.preview.extension.install import ExtensionInstall
from console.preview.result import Blocker, BlockerKind, Outcome
from console.preview.rules import dry_runs, openshift, validity

_OTHER_WAY = "Stay on this version, choose another, or install the package with OLM v0."
_FIRST_WITH_WEBHOOKS = Minor(4, 21)
_CERTIFICATES = Api("cert-manager.io", "v1", "Certificate")


def unsupported(install: ExtensionInstall) -> Iterator[Outcome]:
    csv, key = install.csv, install.extension.key
    configured = (
        Fields(install.view.document_of(install.extension)).at("spec", "config", "inline").text("watchNamespace")
    )
    release = openshift.release(install)
    features = [f"has a dependency on {requirement}" for requirement in install.pick.bundle.requires[:1]]
    if "AllNamespaces" not in csv.install_modes and not configured:
        features.append("does not support the install mode AllNamespaces")
    if csv.api_services:
        features.append("has an APIService")
    if csv.webhooks and release and release < _FIRST_WITH_WEBHOOKS:
        features.append(f"has webhooks, which need OpenShift {_FIRST_WITH_WEBHOOKS}")
    for feature in features:
        yield Blocker(
            BlockerKind.UNSUPPORTED_BUNDLE, key, f"OLM v1 does not install {csv.name}: it {feature}.", _OTHER_WAY
        )


def malformed(install: ExtensionInstall) -> Iterator[Outcome]:
    csv = install.csv
    faults = [f"owns CRD {name}, and does not contain it" for name in csv.owned_crds if name not in install.bundle.crds]
    shipped = Counter(key_of(document).name for document in install.bundle.objects if document["kind"] == kinds.CRD)
    faults += (f"contains CRD {name} twice" for name, times in shipped.items() if times > 1)
    faults += (
        f"contains {document['kind']} {key_of(document).name}, a kind that OLM v1 does not install"
        for document in install.bundle.objects
        if document["kind"] not in SHIPPED_KINDS
    )
    for fault in dict.fromkeys((*faults, *validity.webhook_faults(install, unique_names=False))):
        yield Blocker(BlockerKind.INVALID_BUNDLE, csv.key, f"{csv.name} {fault}.", validity.OTHER_VERSION)


def missing_apis(install: ExtensionInstall) -> Iterator[Outcome]:
    """Helm looks up the API of every object before it applies any, so a CRD in the same bundle does not count."""
    needed = {}
    for document in map(Fields, install.bundle.objects):
        group, _, version = document.text("apiVersion").rpartition("/")
        kind = document.text("kind")
        is_built_in = kind in KINDS and KINDS[kind].api_version == document.text("apiVersion")
        if kind in SHIPPED_KINDS and not is_built_in:
            needed[Api(group, version, kind)] = f"contains {kind} {document.at('metadata').text('name')}"
    if install.csv.webhooks and openshift.release(install) is None:
        needed[_CERTIFICATES] = "has webhooks, whose certificates come from cert-manager"
    for api, why in needed.items():
        if install.client.resource(api.api_version, api.kind) is None:
            yield Blocker(
                BlockerKind.API_MISSING,
                Key(api.kind, "", api.api_version),
                f"{install.csv.name} {why}, and this cluster does not serve {api}.",
                "Install what provides that API. If Kubernetes has removed it, only another version can work.",
            )


def taken_object(install: ExtensionInstall, document: Json) -> Iterator[Outcome]:
    resource, key = dry_runs.resource_of(install, Fields(document)), key_of(document)
    # No Secret is ever read. What an earlier hop has installed belongs to this extension.
    if resource is None or key.kind == kinds.SECRET or key in install.view.assumed:
        return
    live = Fields(install.client.get(resource, key.namespace, key.name)).at("metadata")
    name, annotations = install.extension.name, live.mapping("annotations")
    release = annotations.get("meta.helm.sh/release-name"), annotations.get("meta.helm.sh/release-namespace")
    owner = live.at("labels").text(names.EXTENSION_OWNER_NAME)
    if not live or release == (name, install.namespace) or (owner == name and release == (None, None)):
        return
    yield Blocker(
        BlockerKind.OBJECT_TAKEN,
        key,
        f"{install.csv.name} contains {key}, which already exists and "
        f"{f'belongs to ClusterExtension {owner}' if owner else 'does not belong to this ClusterExtension'}. "
        "OLM v1 never takes over an object.",
        "If another operator uses that object, choose a version that names it differently. If it is left over and is "
        "not a CRD, delete it.",
    )
