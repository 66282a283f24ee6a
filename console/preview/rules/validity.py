"""Faults of the bundle itself, which OLM or the API server refuses on any cluster."""

from collections import Counter
from collections.abc import Iterator

from console.model import kinds
from console.model.commands import kubectl
from console.model.fields import Fields
from console.model.kinds import KINDS, OLM_GROUP, Key
from console.model.rbac import RoleBinding, Rule
from console.olm.manifests import Api
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome

OTHER_VERSION = (
    "This is a fault in the bundle, so retrying will not help. Stay on the current version, or choose another one."
)

# OLM creates these with a typed client, whatever apiVersion the manifest has.
TYPED_KINDS = frozenset({
    "Secret", kinds.CONFIG_MAP, kinds.SERVICE, kinds.SERVICE_ACCOUNT,
    kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING,
})  # fmt: skip
_OTHER_KINDS = frozenset({
    kinds.CRD, "PrometheusRule", "ServiceMonitor", "PodDisruptionBudget", "PriorityClass", "VerticalPodAutoscaler",
    "ConsoleYAMLSample", "ConsoleQuickStart", "ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin", "NetworkPolicy",
})  # fmt: skip
_WEBHOOK_KINDS = {"*", kinds.MUTATING_WEBHOOKS, kinds.VALIDATING_WEBHOOKS}


def csv_validity(install: Install) -> Iterator[Blocker]:
    for fault in dict.fromkeys((*_csv_faults(install), *webhook_faults(install))):
        yield Blocker(BlockerKind.INVALID_BUNDLE, install.csv.key, f"{install.csv.name} {fault}.", OTHER_VERSION)


def _csv_faults(install: Install) -> Iterator[str]:
    manifest, csv = install.bundle.csv, install.csv
    if Fields(manifest.document).at("spec", "install").text("strategy") != "deployment":
        yield "has no install strategy named deployment"
    yield from (f"lists the install mode {mode} twice" for mode in _repeated(manifest.install_modes))
    for api in manifest.owned_api_services:
        if api.deployment not in manifest.deployments:
            yield f"serves {api.api_version} from Deployment {api.deployment}, which it does not declare"
    for namespaced, permissions in ((True, csv.permissions), (False, csv.cluster_permissions)):
        for permission in permissions:
            for fault in filter(None, (_rule_fault(rule, namespaced=namespaced) for rule in permission.rules)):
                yield f"gives {permission.service_account} an RBAC rule {fault}, which the API server rejects"


def _rule_fault(rule: Rule, *, namespaced: bool) -> str:
    if not rule.verbs:
        return "without verbs"
    if rule.urls and (namespaced or rule.groups or rule.resources):
        return "with nonResourceURLs in a Role or together with resources"
    return "" if rule.urls or (rule.groups and rule.resources) else "without apiGroups or resources"


def webhook_faults(install: Install, *, unique_names: bool = True) -> Iterator[str]:
    """Without `unique_names`, webhooks of different types may share a name, as they may in OLM v1."""
    csv = install.csv
    named = Counter((hook.name, "" if unique_names else hook.type) for hook in csv.webhooks)
    yield from (f"has two webhooks named '{name}'" for (name, _), times in named.items() if times > 1)
    for webhook in install.bundle.csv.webhooks:
        if (deployment := webhook.text("deploymentName")) not in install.bundle.csv.deployments:
            name = webhook.text("generateName") or webhook.text("type")
            yield f"serves the webhook {name} from Deployment '{deployment}', which it does not declare"
        for rule in webhook.each("rules"):
            groups, on_webhooks = rule.texts("apiGroups"), _WEBHOOK_KINDS.intersection(rule.texts("resources"))
            if "*" in groups or OLM_GROUP in groups or ("admissionregistration.k8s.io" in groups and on_webhooks):
                yield (
                    f"has a webhook, {webhook.text('generateName')}, on API groups that OLM does not allow webhooks "
                    "to intercept"
                )
    for conversion in (hook for hook in csv.webhooks if hook.type == "ConversionWebhook"):
        if set(csv.install_modes) - {"AllNamespaces"}:
            yield (
                "has a conversion webhook, which OLM allows only if AllNamespaces is the only supported install mode"
            )
        if not conversion.conversion_crds or not set(conversion.conversion_crds) <= set(csv.owned_crds):
            yield "has a conversion webhook that lists no CRD, or lists a CRD that the CSV does not own"


def _repeated(names: tuple[str, ...]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]


def shipped_kinds(install: Install) -> Iterator[Outcome]:
    shipped: dict[Api, Key] = {}
    for manifest in map(Fields, install.bundle.objects):
        group, _, version = manifest.text("apiVersion").rpartition("/")
        kind, name = manifest.text("kind"), manifest.at("metadata").text("name")
        key = Key(kind, "", name) if kind == kinds.CRD else install.key(kind, name)
        if kind not in TYPED_KINDS | _OTHER_KINDS:
            message = f"The bundle contains {kind} {name}, but OLM does not support that kind."
            yield Blocker(BlockerKind.INVALID_BUNDLE, key, message, OTHER_VERSION)
        elif kind in _OTHER_KINDS and not (kind == kinds.CRD and version == "v1"):
            shipped.setdefault(Api(group, version, kind), key)
    for api, key in shipped.items():
        if not install.will_serve(api):
            message = f"The bundle contains {key.name} as a {api}, which this cluster does not serve."
            workaround = (
                "Install the component that provides that API. If Kubernetes has removed the API, choose another "
                "version of the operator."
            )
            yield Blocker(BlockerKind.API_MISSING, key, message, workaround)


def role_references(install: Install) -> Iterator[Outcome]:
    for binding in install.bundle.of_kind(kinds.ROLE_BINDING, kinds.CLUSTER_ROLE_BINDING):
        kind, wanted = KINDS[binding.text("kind")], binding.at("roleRef")
        key = Key(kind.name, install.namespace if kind.namespaced else "", binding.at("metadata").text("name"))
        live = install.view.get(RoleBinding, key)
        if live and (live.role.kind, live.role.name) != (wanted.text("kind"), wanted.text("name")):
            yield Blocker(
                BlockerKind.ROLE_REF_CHANGED,
                key,
                f"The new version changes the roleRef of {key} from {live.role} to {wanted.text('kind')} "
                f"{wanted.text('name')}. Kubernetes does not allow that.",
                "Delete the binding just before you approve. Its subjects lose those permissions until the "
                "InstallPlan has run.",
                (kubectl("delete", kind.resource, key.name, *(("-n", key.namespace) if key.namespace else ())),),
            )
