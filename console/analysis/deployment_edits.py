"""How a Deployment differs from what its CSV and its Subscription's spec.config declare."""

from typing import NamedTuple

from console.analysis.wording import excerpt
from console.model import names
from console.model.clock import format_time
from console.model.csv import Csv
from console.model.masking import masked_text
from console.model.pod_settings import EVERY_CONTAINER, PROBES, Setting, Settings, Write
from console.model.subscription import Subscription
from console.model.workloads import Deployment
from console.olm.v0.condition_name import right_name

_PROGRAM = ("image", "command", "args")  # Neither OLM nor spec.config changes these.
_CONFIGURABLE = ("env", "limits", "requests", "nodeSelector", "tolerations", "affinity", "volumes")
_RESIZERS = ("pod_nanny", "addon-resizer", "vpa-")
_RESTART_VARIABLE = "STAKATER_"  # Reloader restarts pods by setting such a variable.
_NOUNS = {"args": "arguments", "env": "variable", "limits": "limit of", "requests": "request for", "volumes": "volume"}


class DeploymentEdit(NamedTuple):
    setting: Setting
    declared: str | None  # None if it was added.
    live: str | None  # None if it was removed.
    write: Write | None  # None if managedFields do not say. They never say who removed a field.

    @property
    def changes_program(self) -> bool:
        return self.setting.field in _PROGRAM

    @property
    def fits_config(self) -> bool:
        """Whether a Subscription's spec.config can make the same change."""
        return self.setting.field in _CONFIGURABLE and self.live is not None

    @property
    def subject(self) -> str:
        container, field, name = self.setting
        if field == "image" and None in (self.declared, self.live):
            return f"the container {container}"
        what = " ".join(filter(None, (_NOUNS.get(field, field), name)))
        return f"the {what} of container {container}" if container else f"the pod's {what}"

    def describe(self) -> str:
        """Returns one or two sentences. They never show the value of a variable, which may be a credential."""
        if self.live is None:
            change = "were removed" if self.setting.field == "args" else "was removed"
        elif self.setting.field == "image" and self.declared is None:
            change = "was added"
        elif self.setting.field in ("env", "volumes", "tolerations", "affinity"):
            change = "was added" if self.declared is None else "was changed"
        else:
            declared = "not set" if self.declared is None else excerpt(masked_text(self.declared))
            verb = "are" if self.setting.field == "args" else "is"
            change = f"{verb} now {excerpt(masked_text(self.live))}. The declared value is {declared}"
        writer = f" It was written by {describe_write(self.write)}." if self.write else ""
        return f"T{self.subject[1:]} {change}.{writer}"


def describe_write(write: Write) -> str:
    """Returns words that can follow "by"."""
    return f"field manager {write.manager}" + (f" at {format_time(write.time)}" if write.time else "")


def edits_of(deployment: Deployment, csv: Csv, subscription: Subscription | None) -> list[DeploymentEdit]:
    """Returns the differences that OLM, the API server's defaults, a restart and an autoscaler do not explain."""
    template = next((spec.settings for spec in csv.deployments if spec.name == deployment.name), None)
    if not template or not deployment.settings or right_name(deployment) != csv.name:
        return []
    declared = _with_config(template, subscription.config if subscription else {}, deployment.settings)
    edits = (
        DeploymentEdit(
            setting, declared.get(setting), deployment.settings.get(setting), (deployment.edits or {}).get(setting)
        )
        for setting in {**declared, **deployment.settings}
        if declared.get(setting) != deployment.settings.get(setting) and not _is_automatic(setting)
    )
    found = [edit for edit in edits if _is_proven(edit, deployment, csv, template)]
    # A probe or a container is several settings, and is added or removed as one.
    merged = {_merged(edit).setting: _merged(edit) for edit in found if not _is_part_of_container(edit, found)}
    return sorted(merged.values(), key=lambda edit: (edit.setting.field != "image", not edit.changes_program))


def _with_config(template: Settings, config: Settings, live: Settings) -> Settings:
    containers = {setting.container for setting in live if setting.container}
    declared = dict(template)
    for setting, value in config.items():
        for container in containers if setting.container == EVERY_CONTAINER else ("",):
            declared[setting._replace(container=container)] = value
    return declared


def _is_automatic(setting: Setting) -> bool:
    return setting.field == "env" and (
        setting.name == names.CONDITION_NAME or setting.name.startswith(_RESTART_VARIABLE)
    )


def _is_proven(edit: DeploymentEdit, deployment: Deployment, csv: Csv, template: Settings) -> bool:
    field = edit.setting.field
    if edit.write:
        return not edit.write.manager.startswith(_RESIZERS)
    if csv.phase != "Succeeded":
        return False  # OLM may be about to apply the CSV.
    if deployment.edits is not None:
        # A value that OLM owns was changed by an admission webhook, or OLM is about to change it.
        return edit.live is None and edit.setting in template and field in (*_PROGRAM, *PROBES, "env")
    if edit.declared is None or edit.live is None or field not in _PROGRAM:
        return False
    # An admission policy that redirects images to a mirror keeps the last part of the name.
    return field != "image" or edit.declared.rpartition("/")[2] != edit.live.rpartition("/")[2]


def _merged(edit: DeploymentEdit) -> DeploymentEdit:
    if edit.setting.field in PROBES and edit.live is None:
        return edit._replace(setting=edit.setting._replace(name=""))
    return edit


def _is_part_of_container(edit: DeploymentEdit, edits: list[DeploymentEdit]) -> bool:
    images = (other for other in edits if other.setting == Setting(edit.setting.container, "image"))
    return edit.setting.field != "image" and any(None in (image.declared, image.live) for image in images)
