"""Whether admission lets the new pods be created. If not, the CSV waits and then times out."""

from collections.abc import Iterator

from console.analysis.requirements import service_accounts
from console.model import kinds
from console.model.commands import kubectl
from console.model.dynamic import ApiResource
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.platform import Namespace
from console.model.text import listing
from console.preview.install import Install, checking
from console.preview.result import Blocker, BlockerKind, Outcome, Risk, Unchecked
from console.preview.rules import openshift, pod_security
from console.preview.rules.dry_runs import refusal_of
from console.preview.rules.quota import cluster_quotas, resource_quotas, stops_old_pod_first
from console.preview.workloads import account_name, containers, planned_deployment

PRIORITY_CLASSES = ApiResource("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", namespaced=False)

_BUILT_IN_CLASSES = ("", "system-cluster-critical", "system-node-critical")
_ENFORCE = "pod-security.kubernetes.io/enforce"
_RELAX = (
    f"If your security policy allows it, set the namespace label {_ENFORCE} to a less strict level. Otherwise "
    "choose a version that complies."
)


def pod_admission(install: Install, name: str) -> Iterator[Outcome]:
    deployment = planned_deployment(install, name)
    if deployment.at("spec").number("replicas", 1) == 0:
        return
    pod = deployment.at("spec", "template", "spec")
    found = [
        *checking(f"The PriorityClass of Deployment {name}", _priority_class, install, name, pod),
        *checking(f"The ServiceAccount of Deployment {name}", _service_account, install, name, pod),
        *checking("ResourceQuotas", resource_quotas, install, deployment),
        *checking("ClusterResourceQuotas", cluster_quotas, install, deployment),
    ]
    yield from found
    yield from checking("Pod Security", _admission, install, deployment, found)
    yield from checking(f"The Secrets and ConfigMaps that Deployment {name} uses", _new_references, install, name, pod)


def _priority_class(install: Install, name: str, pod: Fields) -> Iterator[Outcome]:
    wanted = pod.text("priorityClassName")
    if wanted in _BUILT_IN_CLASSES or install.plan_ships(PRIORITY_CLASSES.kind, wanted):
        return
    if install.client.get(PRIORITY_CLASSES, "", wanted) is None:
        yield Blocker(
            BlockerKind.PRIORITY_CLASS_MISSING,
            Key(PRIORITY_CLASSES.kind, "", wanted),
            f"Deployment {name} uses PriorityClass {wanted}, which does not exist.",
            "Create the PriorityClass first. See the operator's documentation for its value. Ordinary pods "
            "have the value 0.",
            (kubectl("create", "priorityclass", wanted, "--value=0"),),
        )


def _service_account(install: Install, name: str, pod: Fields) -> Iterator[Outcome]:
    key = install.key(kinds.SERVICE_ACCOUNT, account_name(pod))
    if key.name == "default" or any(key.name in service_accounts(bundle.csv.record) for bundle in install.plan_bundles):
        return
    account = install.view.find(key)
    if account is None and not install.plan_ships(key.kind, key.name):
        yield Blocker(
            BlockerKind.SERVICE_ACCOUNT_MISSING,
            key,
            f"Deployment {name} runs as {key}, which does not exist and is not created for the bundle.",
            "Create the ServiceAccount first. Note that the bundle grants it no permissions.",
            (kubectl("create", "serviceaccount", key.name, "-n", key.namespace),),
        )
    elif account and [owner.key.name for owner in account.meta.owners] == [install.csv.replaces]:
        yield Risk(f"Deployment {name} runs as {key}, which will be deleted with {install.csv.replaces}.")


def _admission(install: Install, deployment: Fields, found: list[Outcome]) -> Iterator[Outcome]:
    """Yield the outcomes of pod admission.

    A dry run is preferred, since the server knows the cluster's defaults, exemptions and webhooks.
    """
    on_openshift = openshift.release(install) is not None
    if on_openshift:
        yield Unchecked(
            "SecurityContextConstraints", "A dry run would use your SecurityContextConstraints, not the operator's."
        )
    elif install.thorough and not any(isinstance(outcome, Blocker) for outcome in found):
        try:
            yield from _pod_dry_run(install, deployment)
            return
        except CannotProceed as error:
            yield Unchecked("Server-side dry runs", error.message)
    namespace = install.view.get(Namespace, Key(kinds.NAMESPACE, "", install.namespace))
    labels = namespace.meta.labels if namespace else {}
    level = labels.get(_ENFORCE, "")
    # An SCC fills in what `restricted` asks for beyond `baseline`.
    judged = "baseline" if on_openshift and level == "restricted" else level
    pod, name = deployment.at("spec", "template", "spec"), deployment.at("metadata").text("name")
    if namespace and (faults := pod_security.violations(pod, judged, labels.get(f"{_ENFORCE}-version", ""))):
        message = (
            f"{namespace.key} enforces the Pod Security level '{level}', which Deployment {name} violates: "
            f"{listing(faults)}."
        )
        yield Blocker(BlockerKind.POD_SECURITY, namespace.key, message, _RELAX)


def _pod_dry_run(install: Install, deployment: Fields) -> Iterator[Outcome]:
    name, template = deployment.at("metadata").text("name"), deployment.at("spec", "template")
    spec = dict(template.at("spec").raw)
    # What the plan has yet to create cannot be named in a dry run.
    if install.view.find(install.key(kinds.SERVICE_ACCOUNT, account_name(Fields(spec)))) is None:
        spec |= {"serviceAccountName": "default", "serviceAccount": "default"}
    if install.plan_ships(PRIORITY_CLASSES.kind, Fields(spec).text("priorityClassName")):
        spec.pop("priorityClassName", None)
    metadata = {field: template.at("metadata").mapping(field) for field in ("labels", "annotations")}
    placement = {"generateName": f"{name}-", "namespace": install.namespace}
    pod = {"apiVersion": "v1", "kind": kinds.POD, "metadata": metadata | placement, "spec": spec}
    refusal = refusal_of(install, ApiResource.of(kinds.POD), pod)
    message = f"The API server rejects the pods of Deployment {name}: {refusal}"
    if "violates PodSecurity" in refusal:
        yield Blocker(BlockerKind.POD_SECURITY, Key(kinds.NAMESPACE, "", install.namespace), message, _RELAX)
    elif "exceeded quota" in refusal and stops_old_pod_first(deployment):
        return
    elif refusal:
        kind = BlockerKind.QUOTA if " quota" in refusal else BlockerKind.REFUSED_BY_SERVER
        workaround = f"Change the policy that the error names, or adjust the pod in {install.CONFIG}."
        yield Blocker(kind, install.key(kinds.DEPLOYMENT, name), message, workaround)


def _new_references(install: Install, name: str, pod: Fields) -> Iterator[Outcome]:
    """Something else may make these, such as cert-manager, and olmconsole reads no Secret: so it is only a risk."""
    if install.previous is None or not install.thorough:
        return
    old_pods = (entry.at("spec", "template", "spec") for entry in install.previous.deployments.values())
    known = {reference for old in old_pods for reference in _references(old)} | {("Secret", f"{name}-service-cert")}
    known.update(_references(install.config))
    for kind, wanted in sorted(set(_references(pod)) - known):
        if not install.plan_ships(kind, wanted):
            yield Risk(f"Deployment {name} now needs {kind} {wanted} to start, and the bundle does not contain it.")


def _references(pod: Fields) -> Iterator[tuple[str, str]]:
    holders = pod.each("volumes")
    for container in containers(pod):
        holders += [*container.each("envFrom"), *(variable.at("valueFrom") for variable in container.each("env"))]
    for holder in holders:
        for kind, field in (("Secret", "secret"), (kinds.CONFIG_MAP, "configMap")):
            reference = holder.at(field) or holder.at(f"{field}Ref") or holder.at(f"{field}KeyRef")
            if reference and not reference.flag("optional"):
                yield kind, reference.text("secretName") or reference.text("name")
