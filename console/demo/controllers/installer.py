"""A CSV's install strategy: its Deployments and webhooks, and whether they are up."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from console.demo.cache import CachedObject, InformerCache
from console.demo.controller import Controller
from console.demo.documents import difference, digest, manifest, merged, owned_by, owner_labels
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.names import component_labels
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.model.workloads import Deployment
from console.olm.webhooks import WEBHOOK_KINDS

_SPEC_HASH = "olm.deployment-spec-hash"
_WEBHOOK_NAME = "olm.webhook-description-generate-name"
_GROUP_ANNOTATIONS = (names.OPERATOR_GROUP, names.OPERATOR_NAMESPACE, names.TARGET_NAMESPACES)


class InstallProblem(NamedTuple):
    kind: Literal["waiting", "changed", "timeout"]
    message: str


def labelled_for(cache: InformerCache, csv: Key, kind: str, namespace: str = "") -> list[CachedObject]:
    wanted = owner_labels(csv).items()
    return [entry for entry in cache.entries(kind, namespace) if wanted <= entry.labels.items()]


def component_of(csv: Csv) -> dict[str, str]:
    return dict.fromkeys(component_labels(csv.meta.labels), "")


def with_env(container: Json, *variables: Json) -> Json:
    env = {variable["name"]: variable for variable in (*container.get("env", ()), *variables)}
    return container | {"env": list(env.values())}


class Installer:
    def __init__(self, controller: Controller, csv: Csv) -> None:
        self._controller = controller
        self._cache = controller.cache
        self._csv = csv
        self._drops_name = controller.world.faulty(Variant.DROPS_CONDITION_NAME, csv.namespace)
        self._document = Fields(controller.cache.document(csv))

    def install(self) -> None:
        """A Deployment of the same name is adopted, whoever owned it, in one write."""
        for wanted in self._deployments():
            present = self._cache.entry(key_of(wanted))
            if present and self._drops_name and wanted["metadata"]["labels"].items() <= present.labels.items():
                continue  # The faulty variant loses the name when the spec changes, not each time a pod restarts.
            if present:
                template = difference(present.document["spec"]["template"], wanted["spec"]["template"])
                self._controller.patch(present.key, wanted | {"spec": wanted["spec"] | {"template": template}})
            else:
                self._controller.create(wanted)
        for hook in self._missing_webhooks():
            self._install_webhook(hook)

    def check(self) -> InstallProblem | None:
        if self._missing_webhooks():
            return InstallProblem("waiting", "webhooks not installed")
        return next(filter(None, map(self._check_deployment, self._deployments())), None)

    def _check_deployment(self, wanted: Json) -> InstallProblem | None:
        name = wanted["metadata"]["name"]
        deployment = self._cache.get(Deployment, self._csv.namespace, name)
        if deployment is None or deployment.labelled_csv != self._csv.key:
            return InstallProblem("waiting", f"installing: missing deployment with name={name}")
        progress, available = deployment.condition("Progressing"), deployment.condition("Available")
        old, new = deployment.meta.labels.get(_SPEC_HASH), wanted["metadata"]["labels"][_SPEC_HASH]
        if old != new:
            return InstallProblem("changed", f"installing: deployment changed old hash={old}, new hash={new}")
        if deployment.observed_generation < deployment.meta.generation:
            why = f'waiting for spec update of deployment "{name}" to be observed...'
        elif progress and progress.reason == "ProgressDeadlineExceeded":
            why = f'deployment "{name}" exceeded its progress deadline'
            return InstallProblem("timeout", f"install failed: deployment {name} not ready before timeout: {why}")
        elif outdated := deployment.replicas - deployment.updated:
            why = f'deployment "{name}" waiting for {outdated} outdated replica(s) to be terminated'
        elif not (available and available.true):
            why = f'deployment "{name}" not available: Deployment does not have minimum availability.'
        else:
            return None
        return InstallProblem("waiting", f"installing: waiting for deployment {name} to become ready: {why}")

    def _deployments(self) -> Iterator[Json]:
        csv = self._csv
        annotations = self._document.at("metadata").mapping("annotations")
        pod_annotations = {name: annotations[name] for name in _GROUP_ANNOTATIONS}
        if csv.webhooks:
            # Each CSV gets a certificate of its own, so even a reinstall rolls the pod.
            pod_annotations["olmcahash"] = digest(csv.uid, 16)
        for declared in self._document.at("spec", "install", "spec").each("deployments"):
            pod = self._configured(declared.at("spec", "template", "spec").raw)
            template = {"metadata": {"annotations": pod_annotations}, "spec": pod}
            spec = merged(declared.at("spec").raw, {"revisionHistoryLimit": 1, "template": template})
            labels = owner_labels(csv.key) | component_of(csv) | {_SPEC_HASH: digest(spec, 10)}
            yield manifest(
                kinds.DEPLOYMENT, csv.namespace, declared.text("name"), labels=labels, owners=[owned_by(csv)], spec=spec
            )

    def _configured(self, pod: Json) -> Json:
        """With the Subscription's `spec.config`, which is lost while no Subscription names the CSV."""
        csv, config = self._csv, Fields(None)
        for subscription in self._cache.all(Subscription, csv.namespace):
            if subscription.installed_csv == csv.name:
                config = Fields(self._cache.document(subscription)).at("spec", "config")
        env = [variable.raw for variable in config.each("env")]
        if not self._drops_name:
            env.append({"name": names.CONDITION_NAME, "value": csv.name})
        resources = {"resources": config.at("resources").raw} if config.at("resources") else {}
        placement = {name: config.raw[name] for name in ("nodeSelector", "tolerations") if name in config.raw}
        return (
            pod | placement | {"containers": [with_env(container, *env) | resources for container in pod["containers"]]}
        )

    def _missing_webhooks(self) -> list[Fields]:
        return [
            hook
            for hook in self._document.at("spec").each("webhookdefinitions")
            if (kind := WEBHOOK_KINDS.get(hook.text("type")))
            and not any(
                entry.labels.get(_WEBHOOK_NAME) == hook.text("generateName")
                for entry in labelled_for(self._cache, self._csv.key, kind)
            )
        ]

    def _install_webhook(self, hook: Fields) -> None:
        csv, name, deployment = self._csv, hook.text("generateName"), hook.text("deploymentName")
        service = {"namespace": csv.namespace, "name": f"{deployment}-service"}
        selector = next(declared.selector.labels for declared in csv.deployments if declared.name == deployment)
        # Headless, so that a real API server has no address to call.
        spec = {"clusterIP": "None", "selector": dict(selector), "ports": [{"port": 443}]}
        labels = {names.MANAGED: "true"} | component_of(csv)
        self._controller.put(
            manifest(kinds.SERVICE, csv.namespace, service["name"], labels=labels, owners=[owned_by(csv)], spec=spec)
        )
        declared = {
            field: hook.raw[field] for field in ("admissionReviewVersions", "failurePolicy", "sideEffects", "rules")
        }
        self._controller.create(
            manifest(
                WEBHOOK_KINDS[hook.text("type")],
                "",
                f"{name}-",
                labels=owner_labels(csv.key) | {_WEBHOOK_NAME: name},
                webhooks=[declared | {"name": name, "clientConfig": {"service": service}}],
            )
        )
