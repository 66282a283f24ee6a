"""Who manages an object, and so may create it again or revert a change to it."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum

from msgspec import Struct

from console.model import kinds, names
from console.model.fields import Fields, Json
from console.model.text import listing


class Tool(Enum):
    ARGO_CD = "Argo CD"
    FLUX = "Flux"
    HELM = "Helm"
    ACM = "ACM"
    FLEET = "Fleet"
    CONFIG_SYNC = "Config Sync"
    TERRAFORM = "Terraform"
    KYVERNO = "Kyverno"
    HIVE = "Hive"
    OPERATOR = "an operator"  # The object has an owner, or the label of an operator that creates such objects.
    OLM = "OLM"  # It created this Subscription for a dependency, and does not change it afterwards.


_APPLY_MANIFESTS = (Tool.ARGO_CD, Tool.FLUX, Tool.HELM, Tool.FLEET, Tool.CONFIG_SYNC, Tool.TERRAFORM)
_ONLY_WHEN_RUN = (Tool.HELM, Tool.TERRAFORM)


class Manager(Struct, frozen=True, gc=False):
    tool: Tool
    kind: str = ""  # Of what holds the desired state, such as an Application, a release or the owner.
    name: str = ""
    namespace: str = ""
    certain: bool = True  # False if the only sign is a label that other tools also set.

    @property
    def from_git(self) -> bool:
        """Whether it applies manifests that a person maintains, as opposed to generating the object."""
        return self.tool in _APPLY_MANIFESTS

    @property
    def reverts_changes(self) -> bool:
        """Whether it can undo a change by itself, without anyone running it."""
        return self.tool not in (*_ONLY_WHEN_RUN, Tool.OLM)

    @property
    def source(self) -> str:
        """What holds the desired state, such as "Application argocd/platform". Empty if the object does not say."""
        path = f"{self.namespace}/{self.name}" if self.namespace else self.name
        return f"{self.kind} {path}".strip() if self.name else ""

    def __str__(self) -> str:
        if not self.certain:
            return f"{self.tool.value} (probably: the label {_INSTANCE} is {self.name})"
        if self.tool is Tool.OPERATOR and self.source:
            return self.source
        return f"{self.tool.value} ({self.source})" if self.source else self.tool.value


_INSTANCE = "app.kubernetes.io/instance"
_ACM_POLICY = "operatorpolicy.policy.open-cluster-management.io/managed"
_OWNER_TOOLS = {"AppliedManifestWork": Tool.ACM, "OperatorPolicy": Tool.ACM}
# The label or annotation that names the source, the one that gives its namespace, and the source's kind.
_SOURCES = (
    (Tool.ARGO_CD, "argocd.argoproj.io/instance", "", "Application"),
    (Tool.FLUX, "kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace", "Kustomization"),
    (Tool.FLUX, "helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace", "HelmRelease"),
    (Tool.ACM, _ACM_POLICY, "", "OperatorPolicy"),
    (Tool.ACM, "apps.open-cluster-management.io/hosting-subscription", "", "application Subscription"),
    (Tool.KYVERNO, "generate.kyverno.io/policy-name", "generate.kyverno.io/policy-namespace", "policy"),
    (Tool.HELM, "meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "release"),
    (Tool.OPERATOR, "installer.name", "installer.namespace", "the installer"),
)
# By the prefix of a label or annotation.
_PREFIXES = {
    "argocd.argoproj.io": Tool.ARGO_CD,
    "kustomize.toolkit.fluxcd.io": Tool.FLUX,
    "helm.toolkit.fluxcd.io": Tool.FLUX,
    "meta.helm.sh": Tool.HELM,
    "policy.open-cluster-management.io": Tool.ACM,
    "operatorpolicy.policy.open-cluster-management.io": Tool.ACM,
    "generate.kyverno.io": Tool.KYVERNO,
    "hive.openshift.io": Tool.HIVE,
    "objectset.rio.cattle.io": Tool.FLEET,
    "configmanagement.gke.io": Tool.CONFIG_SYNC,
    "addons.managed.openshift.io": Tool.OPERATOR,
    "operator.ibm.com": Tool.OPERATOR,
}
# By the name of a field manager, or the value of the label app.kubernetes.io/managed-by.
_WRITERS = {
    "argocd": Tool.ARGO_CD,
    "argocd-controller": Tool.ARGO_CD,
    "argocd-application-controller": Tool.ARGO_CD,
    "kustomize-controller": Tool.FLUX,
    "helm-controller": Tool.FLUX,
    "helm": Tool.HELM,
    "config-policy-controller": Tool.ACM,
    "work-agent": Tool.ACM,
    "terraform": Tool.TERRAFORM,
    "addon-operator": Tool.OPERATOR,
    "addon-operator-manager": Tool.OPERATOR,
}


def managers_of(document: Json) -> tuple[Manager, ...]:
    """Returns the managers of an object of any kind. A record has the same answer in `meta.managers`."""
    return parse_managers(Fields(document).at("metadata"))


def parse_managers(metadata: Fields) -> tuple[Manager, ...]:
    """Returns at most one manager for each tool, then the owners."""
    owners = [_owner(reference) for reference in metadata.each("ownerReferences")]
    marks = metadata.mapping("labels") | metadata.mapping("annotations")
    if names.OWNER in marks or names.EXTENSION_OWNER_NAME in marks or any(owner.kind == kinds.CSV for owner in owners):
        return tuple(owners)  # Its other labels come from the bundle, which was often built with Helm.
    found: dict[Tool, Manager] = {}
    for manager in (*_named(metadata.text("name"), marks), *_unnamed(metadata, marks)):
        found.setdefault(manager.tool, manager)
    if found.keys() & {Tool.ARGO_CD, Tool.FLUX, Tool.FLEET}:
        found.pop(Tool.HELM, None)  # These use Helm to render a chart.
    for owner in owners:
        found.pop(owner.tool, None)
    # Argo CD 2 tracks by this label alone, but many charts set it too.
    if instance := marks.get(_INSTANCE):
        if found.get(Tool.ARGO_CD) == Manager(Tool.ARGO_CD):
            found[Tool.ARGO_CD] = Manager(Tool.ARGO_CD, "Application", instance)
        elif not found and not owners:
            found[Tool.ARGO_CD] = Manager(Tool.ARGO_CD, "Application", instance, certain=False)
    return (*found.values(), *owners)


def without_olm(managers: Iterable[Manager]) -> tuple[Manager, ...]:
    """Returns those that would revert an edit, at once or when they are next run."""
    return tuple(manager for manager in managers if manager.tool is not Tool.OLM)


def describe_managers(managers: Iterable[Manager]) -> str:
    """Returns words that can follow "is managed by"."""
    return listing(map(str, managers))


def _owner(reference: Fields) -> Manager:
    kind = reference.text("kind")
    return Manager(_OWNER_TOOLS.get(kind, Tool.OPERATOR), kind, reference.text("name"))


def _named(name: str, marks: Mapping[str, str]) -> Iterator[Manager]:
    # APPLICATION:GROUP/KIND:NAMESPACE/NAME. Argo CD ignores an id that was copied from another object.
    application, _, tracked = marks.get("argocd.argoproj.io/tracking-id", "").partition(":")
    if application and (not tracked or tracked.endswith(f"/{name}")):
        namespace, _, application = application.rpartition("_")
        yield Manager(Tool.ARGO_CD, "Application", application, namespace)
    for tool, name_mark, namespace_mark, kind in _SOURCES:
        if source := marks.get(name_mark):
            yield Manager(tool, kind, source, marks.get(namespace_mark, ""))
    if names.GENERATED_BY in marks:
        yield Manager(Tool.OLM, kinds.INSTALL_PLAN, marks[names.GENERATED_BY])


def _unnamed(metadata: Fields, marks: Mapping[str, str]) -> Iterator[Manager]:
    prefixes = (mark.partition("/")[0] for mark in marks if mark != "argocd.argoproj.io/tracking-id")
    writers = [entry.text("manager") for entry in metadata.each("managedFields")]
    writers.append(marks.get("app.kubernetes.io/managed-by", ""))
    tools = (*map(_PREFIXES.get, prefixes), *(_WRITERS.get(writer.lower()) for writer in writers))
    return (Manager(tool) for tool in tools if tool)
