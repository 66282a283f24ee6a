"""What keeps a new CSV in Pending."""

import json
from collections.abc import Iterator

from semver import Version

from console.model import kinds
from console.model.commands import kubectl, olmconsole
from console.model.fields import Fields
from console.model.kinds import KINDS, Key
from console.model.operators import OperatorGroup
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, Risk
from console.preview.rules.validity import OTHER_VERSION

ALONGSIDE = "operatorframework.io/installed-alongside-"
_INSTALL_PROVIDER = "First install or upgrade the component that provides that API."


def installed_version(install: Install) -> Iterator[Outcome]:
    """OLM replaces only a CSV that has succeeded, unless the OperatorGroup lets it fail forward."""
    old = install.previous.record if install.previous else None
    if old is None or old.phase in ("Succeeded", "Replacing", "Deleting"):
        return
    groups = (Fields(install.view.document_of(group)) for group in install.view.all(OperatorGroup, install.namespace))
    if old.phase == "Failed" and any(group.at("spec").text("upgradeStrategy").endswith("Forward") for group in groups):
        return
    message = (
        f"{old.name} is in phase {old.phase or 'None'} ({old.reason}). OLM replaces a CSV only after it has reached "
        "Succeeded."
    )
    # The plan may itself bring back what is missing, and an install may yet finish.
    if old.phase != "Failed" or old.reason == "RequirementsNotMet":
        yield Risk(message)
    else:
        check = olmconsole("check", "-n", install.namespace)
        yield Blocker(BlockerKind.INSTALLED_CSV_FAILED, old.key, message, "Fix the installed version first.", (check,))


def upgradeable(install: Install) -> Iterator[Outcome]:
    # Many operators say False while they start.
    if install.previous is None or install.previous.record.phase != "Succeeded":
        return
    key = install.key(kinds.OPERATOR_CONDITION, install.csv.replaces)
    if why := _why_not_upgradeable(Fields(install.view.document(key))):
        override = {"type": "Upgradeable", "status": "True", "reason": "Overridden", "message": "By an administrator"}
        patch = json.dumps({"spec": {"overrides": [override]}})
        yield Blocker(
            BlockerKind.NOT_UPGRADEABLE,
            key,
            f"{key.name} is not upgradeable: {why.rstrip('.')}.",
            "Do what the operator's message asks, or wait until it allows the upgrade. As a last resort, you "
            "can override the condition, which bypasses the operator's safety check.",
            (kubectl("patch", KINDS[key.kind].resource, key.name, "-n", key.namespace, "--type=merge", "-p", patch),),
        )


def _why_not_upgradeable(holder: Fields) -> str:
    for override in holder.at("spec").each("overrides"):
        if override.text("type") == "Upgradeable":
            return (
                ""
                if override.text("status") == "True"
                else f"an override in its OperatorCondition blocks the upgrade: {override.text('message')}"
            )
    for condition in holder.at("status").each("conditions") or holder.at("spec").each("conditions"):
        if condition.text("type") == "Upgradeable":
            generation = holder.at("metadata").number("generation")
            if condition.text("status") == "False":
                return (
                    f"the operator has set Upgradeable=False: {condition.text('message') or condition.text('reason')}"
                )
            if holder.at("status") and condition.number("observedGeneration") != generation:
                return "its Upgradeable condition has an outdated observedGeneration"
    return ""


def kubernetes_version(install: Install) -> Iterator[Outcome]:
    csv, lowest = install.csv, install.bundle.csv.min_kube_version.removeprefix("v")
    if lowest and not Version.is_valid(lowest):
        message = f"{csv.name} has minKubeVersion {lowest}, which OLM cannot parse as major.minor.patch."
        yield Blocker(BlockerKind.INVALID_BUNDLE, csv.key, message, OTHER_VERSION)
    elif lowest:
        running = install.client.server_version().removeprefix("v").partition("-")[0]
        if Version.is_valid(running) and Version.parse(lowest) > Version.parse(running):
            message = f"{csv.name} needs Kubernetes {lowest} or later, but the cluster runs {running}."
            yield Blocker(BlockerKind.MIN_KUBE_VERSION, csv.key, message, "Upgrade the cluster first.")


def needed_crds(install: Install) -> Iterator[Outcome]:
    manifest, name = install.bundle.csv, install.csv.name
    # Of several entries for one CRD, OLM looks at the last alone.
    for api in {api.crd: api for api in (*manifest.required_crds, *manifest.owned_crds)}.values():
        owned, key = api in manifest.owned_crds, Key(kinds.CRD, "", api.crd)
        crd = install.planned_crd(api.crd) or install.live_crd(api.crd)
        if crd is None or api.version not in crd.served:
            lack = (
                "which is neither in the InstallPlan nor on the cluster"
                if crd is None
                else "which the CRD does not serve"
            )
            message = f"{name} needs version {api.version} of CRD {api.crd}, {lack}."
            yield Blocker(BlockerKind.API_MISSING, key, message, OTHER_VERSION if owned else _INSTALL_PROVIDER)
        elif owned and api.crd not in install.bundle.crds:
            alongside = [value for label, value in crd.annotations.items() if label.startswith(ALONGSIDE)]
            if f"{install.namespace}/{install.csv.replaces}" in alongside:
                message = (
                    f"{name} owns CRD {api.crd}, but its bundle does not contain that CRD. OLM would wait for a "
                    "newer CRD forever."
                )
                yield Blocker(BlockerKind.INVALID_BUNDLE, key, message, OTHER_VERSION)
    yield from _versions_that_others_need(install)


def _versions_that_others_need(install: Install) -> Iterator[Outcome]:
    leaving = {install.key(kinds.CSV, bundle.csv.record.replaces) for bundle in install.plan_bundles}
    for new in install.bundle.crds.values():
        live = install.live_crd(new.name)
        users = [csv for csv in install.cluster_csvs if new.name in csv.required_crds and csv.key not in leaving]
        for version in (version for version in (live.served if live else ()) if version not in new.served):
            for user in users:
                yield Risk(f"CRD {new.name} will no longer serve {version}, and {user.key} requires that CRD.")


def needed_apis(install: Install) -> Iterator[Outcome]:
    for api in install.bundle.csv.required_apis:
        if not install.will_serve(api):
            message = f"{install.csv.name} needs {api}, which this cluster does not serve."
            yield Blocker(BlockerKind.API_MISSING, Key(api.kind, "", api.api_version), message, _INSTALL_PROVIDER)
