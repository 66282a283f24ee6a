"""What the new CSV declares, against the old one: images, webhooks and dependencies."""

from collections.abc import Callable, Iterator, Mapping

from console.model.fields import Fields
from console.model.masking import masked_text
from console.olm.bundle import installed_bundle
from console.olm.manifests import CsvManifest
from console.olm.requirements import Requirement, RequiresApi, RequiresPackage
from console.preview.install import Install
from console.preview.result import Difference, Section
from console.preview.workloads import containers


def compared(section: Section, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Difference]:
    """Yield the differences between two mappings from subject to value. A value may be empty."""
    for subject, value in new.items():
        if subject not in old:
            yield Difference(section, "+", f"{subject}: {value}" if value else subject)
        elif old[subject] != value:
            yield Difference(section, "~", f"{subject}: {old[subject]} → {value}")
    for subject, value in old.items():
        if subject not in new:
            yield Difference(section, "-", f"{subject}: {value}" if value else subject)


def csv_differences(install: Install) -> Iterator[Difference]:
    facts: dict[Section, Callable[[CsvManifest], Mapping[str, str]]] = {
        Section.IMAGES: _images,
        Section.WEBHOOKS: _webhooks,
        Section.REQUIREMENTS: _requirements,
    }
    for section, read in facts.items():
        yield from compared(section, read(install.previous) if install.previous else {}, read(install.bundle.csv))


def crds_no_longer_owned(install: Install) -> Iterator[Difference]:
    for name in install.previous.record.owned_crds if install.previous else ():
        if name not in install.csv.owned_crds:
            yield Difference(
                Section.CRDS, "-", f"{name}: no longer owned by this operator (the CRD and its resources are kept)"
            )


def _images(csv: CsvManifest) -> dict[str, str]:
    images = {
        f"{name}/{container.text('name')}": masked_text(container.text("image"))
        for name, entry in csv.deployments.items()
        for container in containers(entry.at("spec", "template", "spec"))
    }
    listed = {masked_text(image): name for image, name in csv.related_images.items()}
    related = {image: name for image, name in listed.items() if image not in images.values()}
    return images | {f"related {name or image}": image if name else "" for image, name in related.items()}


def _webhooks(csv: CsvManifest) -> dict[str, str]:
    webhooks = {f"{hook.text('type')} {hook.text('generateName')}".strip(): _scope(hook) for hook in csv.webhooks}
    return webhooks | {f"APIService {api.version}.{api.group}": "" for api in csv.owned_api_services}


def _scope(webhook: Fields) -> str:
    if converted := webhook.texts("conversionCRDs"):
        return f"converts {', '.join(converted)}"
    rules = (
        f"{'/'.join(rule.texts('operations'))} of {', '.join(rule.texts('resources'))}"
        for rule in webhook.each("rules")
    )
    return f"{'; '.join(rules)} (failurePolicy {webhook.text('failurePolicy') or 'Fail'})"


def _requirements(csv: CsvManifest) -> dict[str, str]:
    limits = {
        "minKubeVersion": csv.min_kube_version,
        "maxOpenShiftVersion": ", ".join(csv.record.max_openshift_versions),
        "install modes": ", ".join(sorted(csv.record.install_modes)),
    }
    return (
        {f"requires {api}": "" for api in (*csv.required_crds, *csv.required_apis)}
        | dict(
            _required(requirement)
            for requirement in installed_bundle(csv.record).requires
            if not isinstance(requirement, RequiresApi)
        )
        | {name: value for name, value in limits.items() if value}
    )


def _required(requirement: Requirement) -> tuple[str, str]:
    if isinstance(requirement, RequiresPackage):
        return f"requires package {requirement.package}", requirement.versions
    return f"requires {requirement}", ""
