"""The manifests that pin a cluster's operators to one version each."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from console.analysis.groups import groups_in
from console.analysis.resolver_input import namespace_state, selected_catalogs
from console.desired.installed import InstalledOperator, installed_operators
from console.desired.targets import TargetVersions
from console.engine.documents import combined, named_document, with_metadata, without_nulls
from console.engine.refusal import Refused
from console.model import kinds
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.masking import MASK
from console.model.operators import ClusterExtension, OperatorGroup
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.v0.candidates import Candidates, NotKnown
from console.olm.v1.overrides import restoring_patch
from console.olm.v1.pins import pick_version
from console.olm.versions import is_newer
from console.operations.apply.subscription import APPROVAL
from console.session.fresh import FreshView

# They come with the cluster or with OLM. GitOps must not take them over, because it could then prune them.
_PLATFORM_NAMESPACES = ("default", "kube-system", "olm", "operators", "openshift-operators", "openshift-marketplace")
_PLATFORM_GROUPS = ("operators/global-operators", "openshift-operators/global-operators", "olm/olm-operators")
# The labels and annotations that controllers and deployment tools add, which differ from cluster to cluster.
_GENERATED = re.compile(
    r"(operators\.coreos\.com|olmconsole|kubectl\.kubernetes\.io|meta\.helm\.sh|helm\.toolkit\.fluxcd\.io"
    r"|objectset\.rio\.cattle\.io|cattle\.io|(field|lifecycle)\.cattle\.io|olm\.operatorgroup\.uid"
    r"|operatorpolicy\.policy\.open-cluster-management\.io)/.*"
    r"|olm\.(managed|generated-by|providedAPIs)|kubernetes\.io/metadata\.name|openshift\.io/(sa\.scc\..*|requester)"
    r"|security\.openshift\.io/MinimallySufficientPodSecurityStandard|argocd\.argoproj\.io/(tracking-id|instance)"
    r"|kustomize\.toolkit\.fluxcd\.io/name(space)?|app\.kubernetes\.io/(instance|managed-by)"
)


class Pin(NamedTuple):
    csv: str
    version: str = ""
    channel: str = ""  # Empty keeps the operator's own.
    floats: bool = False  # OLM goes on choosing the version, so the approval or the version range stays as it is.
    needed: bool = False  # It is locked even if OLM has installed it as a dependency.


class Lock(NamedTuple):
    documents: list[Json]
    notices: list[str]  # The first is about spec.config, if any manifest has that.


def lock_manifests(view: FreshView, namespace: str | None, pins: Mapping[Key, Pin] = {}) -> Lock:
    """Returns the manifests in the order in which kubectl needs them. One without a pin stays at its version."""
    found = list(installed_operators(view, namespace))
    locked: dict[tuple[str, str], InstalledOperator] = {}
    # Of two Subscriptions to one package, the one that has installed it counts.
    for installed in sorted(found, key=lambda installed: installed.operator.installed is None):
        pin = pins.get(installed.record.key)
        if not installed.creator or (pin and pin.needed and installed.is_dependency):
            locked.setdefault((installed.record.key.namespace, installed.operator.package), installed)
    operators = sorted(
        locked.values(), key=lambda installed: (not installed.record.key.namespace, installed.record.key)
    )
    documents: list[Json] = []
    for installed in operators:
        needed = (*_surroundings(view, installed), _pinned(view, installed, pins.get(installed.record.key)))
        documents += (document for document in needed if document not in documents)
    return Lock(documents, list(_notices(view, namespace, documents, found, operators)))


def channel_heads(view: FreshView, namespace: str | None) -> dict[Key, Pin]:
    """Raises CannotProceed if a head cannot be read. An operator that is past its channel's head gets no pin."""
    heads = {}
    for record, operator, creator in installed_operators(view, namespace):
        if isinstance(record, Subscription) and not creator:
            state = namespace_state(view, record.namespace)
            try:
                head = TargetVersions(Candidates(state.name, state.catalogs, view.catalogs), view).head(operator)
            except (NotKnown, Refused) as error:
                raise CannotProceed(f"The latest version of {record.key} is not known. {error}") from None
            if not (operator.installed and is_newer(operator.installed.version, head.version)):
                heads[record.key] = Pin(head.name, head.version)
        elif isinstance(record, ClusterExtension) and not creator:
            pick = pick_version(operator, selected_catalogs(view, record), view.catalogs, "")
            if isinstance(pick, str):
                raise CannotProceed(f"The latest version of {record.key} is not known. {pick}")
            if not is_newer(record.installed_version, pick.bundle.version):
                heads[record.key] = Pin(pick.bundle.name, pick.bundle.version)
    return heads


def _surroundings(view: FreshView, installed: InstalledOperator) -> Iterator[Json]:
    record = installed.record
    home = record.namespace if isinstance(record, Subscription) else record.install_namespace
    groups = groups_in(view, home) if isinstance(record, Subscription) else []
    if home not in _PLATFORM_NAMESPACES:
        key = Key(kinds.NAMESPACE, "", home)
        yield _cleaned(view.document(key) or named_document(key))
    if len(groups) == 1 and groups[0].key.path not in _PLATFORM_GROUPS:
        yield _group(groups[0], view.document_of(groups[0]))


def _group(group: OperatorGroup, document: Json) -> Json:
    spec, cleaned = Fields(document).at("spec"), _cleaned(document)
    if spec.flag("staticProvidedAPIs"):  # The annotation is then written by the group's author, and not by OLM.
        annotations = cleaned["metadata"].get("annotations", {}) | {"olm.providedAPIs": ",".join(group.provided_apis)}
        cleaned = with_metadata(cleaned, annotations=annotations)
    return cleaned | {"spec": {name: value for name, value in _sorted(spec.raw).items() if value != "Default"}}


def _pinned(view: FreshView, installed: InstalledOperator, pin: Pin | None) -> Json:
    record, bundle = installed.record, installed.operator.installed
    document = view.document_of(record)
    spec = Fields(document).at("spec").raw
    if isinstance(record, Subscription):
        csv = pin.csv if pin else bundle.name if bundle else record.current_csv or record.starting_csv
        channel = (pin and pin.channel) or record.channel
        held = {"startingCSV": None} if pin and pin.floats else {APPROVAL: "Manual", "startingCSV": csv}
        spec = spec | {"channel": channel} | held
        config = {name: value for name, value in Fields(spec).at("config").raw.items() if value}
        spec = without_nulls(spec | {"config": None}) | ({"config": config} if config else {})
    else:
        version = "" if pin and pin.floats else pin.version if pin else record.installed_version
        changes = without_nulls(
            {"version": version or None, "channels": [pin.channel] if pin and pin.channel else None}
        )
        # A check that an unfinished run has turned off must not stay off in Git.
        restored = combined(spec, restoring_patch(record).get("spec", {}))
        pinned = combined(restored, {"source": {"catalog": changes}})
        spec = without_nulls(pinned) | {name: value for name, value in spec.items() if name == "config"}
    return _cleaned(document) | {"spec": _sorted(spec)}


def _cleaned(document: Json) -> Json:
    metadata = Fields(document).at("metadata")
    kept = {
        part: {name: value for name, value in sorted(metadata.mapping(part).items()) if not _GENERATED.fullmatch(name)}
        for part in ("labels", "annotations")
    }
    return with_metadata(named_document(key_of(document)), **kept)


def _sorted(mapping: Json) -> Json:
    return {name: _sorted(value) if isinstance(value, dict) else value for name, value in sorted(mapping.items())}


def _notices(
    view: FreshView,
    namespace: str | None,
    documents: list[Json],
    found: list[InstalledOperator],
    operators: list[InstalledOperator],
) -> Iterator[str]:
    if configured := [document for document in documents if Fields(document).at("spec", "config")]:
        paths = listing((key_of(document).path for document in configured), 20)
        yield f"These manifests hold spec.config values, which may be credentials. Review them first: {paths}."
        if MASK in repr(configured):
            yield f"The input has {MASK} in place of some of these values. Put the real values there."
    if not view.is_complete(kinds.SUBSCRIPTION, namespace):
        yield "Not every Subscription was read, so these manifests may leave out some operators."
    extensions = (installed.record for installed in operators if isinstance(installed.record, ClusterExtension))
    if accounts := [f"{it.install_namespace}/{it.service_account}" for it in extensions if it.service_account]:
        yield f"Not included: the ServiceAccounts that install ClusterExtensions, and their RBAC: {listing(accounts)}."
    if managed := [
        installed.record.key.path for installed in found if installed.creator and installed not in operators
    ]:
        yield f"Left out, because OLM or a parent operator manages them: {listing(managed, 20)}."
    if twins := [other.record.key.path for other in found if not other.creator and other not in operators]:
        yield f"Left out, because another Subscription is for the same package: {listing(twins, 20)}."
    if absent := [installed.record.key.path for installed in operators if installed.operator.installed is None]:
        yield f"Not installed at present: {listing(absent, 20)}."
    manual = {key_of(found) for found in documents if Fields(found).at("spec").text(APPROVAL) == "Manual"}
    subscriptions = (installed.record for installed in operators if isinstance(installed.record, Subscription))
    if held := [record.key.path for record in subscriptions if record.key in manual and not record.manual]:
        yield f"Automatic on the cluster, but Manual here so that OLM keeps the version: {listing(held, 20)}."
    if not found:
        yield f"No operator was found{f' in namespace {namespace}' if namespace else ''}, so there are no manifests."
    yield from _group_notices(view, operators)


def _group_notices(view: FreshView, operators: list[InstalledOperator]) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for home in filter(None, dict.fromkeys(installed.record.key.namespace for installed in operators)):
        if len(groups := groups_in(view, home)) > 1:
            by_reason.setdefault("there is more than one", []).append(home)
        elif not groups:
            reason = "there is none" if view.is_complete(kinds.OPERATOR_GROUP, home) else "none was read"
            by_reason.setdefault(reason, []).append(home)
    for reason, homes in by_reason.items():
        yield f"The manifests have no OperatorGroup for {listing(homes, 20)}, because {reason}."
