"""What the cluster adds to an error of a ClusterExtension: the route, the affected resources, the missing rules."""

import json
from typing import NamedTuple

from console.analysis.wording import lines
from console.model.commands import Command, kubectl, olmconsole, operator_arguments
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.text import count, listing
from console.olm.forecast import Forecast
from console.olm.messages import Reading
from console.olm.operator import ManagedOperator, RouteEnd
from console.olm.v1.impact import CrdImpact, PreflightImpact
from console.olm.v1.ownership import extension_of
from console.olm.v1.refusals import parse_missing_rules, parse_refused_changes
from console.olm.versions import is_newer, precedence
from console.state.view import View

_SCHEMAS_ONLY = "The preflight compares only the schemas, and also refuses changes that it does not recognize."
_AFFECTED = (
    "Check those resources against the new schema, and change them first if they need it. A field that is removed is "
    "pruned from them. Until then, leave the preflight on, or set the version back to the installed one."
)
_UNAFFECTED = (
    "To upgrade anyway, turn it off for this one upgrade, which `olmconsole upgrade --skip-crd-preflight` does. "
    "Also check any manifests for these resources that you keep in Git."
)
_MOST_LINES = 12


class ExtensionCause(NamedTuple):
    explanation: str
    advice: str
    commands: tuple[Command, ...] = ()
    evidence: tuple[str, ...] = ()


def explain_error(view: View, extension: ClusterExtension, reading: Reading) -> ExtensionCause:
    general = ExtensionCause(reading.explanation, reading.advice, reading.commands)
    match reading.id:
        case "extension-no-upgrade-edge":
            return _without_edge(view, extension, general)
        case "crd-preflight-refused":
            return _preflight(view, extension, reading, general)
        case "crd-preflight-scope-changed" | "crd-preflight-stored-version":
            return general._replace(evidence=_preflight(view, extension, reading, general).evidence)
        case "installer-forbidden" | "installer-escalation" | "installer-preauthorization":
            return _missing_rules(extension, general)
        case "extension-object-taken":
            return _taken(view, reading, general)
    return general


def _without_edge(view: View, extension: ClusterExtension, general: ExtensionCause) -> ExtensionCause:
    name, wanted, installed = operator_arguments(extension.key), extension.version_range, extension.installed_version
    if is_newer(installed, wanted):
        return ExtensionCause(
            f"Its version is set to {wanted}, which is older than the installed one, and OLM v1 does not downgrade.",
            f"To stay at {installed}, set spec.source.catalog.version to that version. To go back, run "
            "olmconsole rollback, which first checks that the older CRDs lose no data.",
            (olmconsole("rollback", *name, "--to", wanted),),
        )
    forecast = view.get(Forecast, Forecast.key_for(extension.key))
    pins = forecast.pins if forecast and forecast.operator == ManagedOperator.of_extension(extension) else None
    if pins is None or pins.end is RouteEnd.UNKNOWN:
        if precedence(wanted) is None:  # A range may lie ahead or behind, and --to takes only a version.
            return general._replace(commands=(olmconsole("search", extension.package),))
        return general._replace(
            advice=f"Version {wanted} is probably several upgrades ahead. Set spec.source.catalog.version to each "
            "version on the way in turn, or run olmconsole upgrade to do that. With --dry-run, it shows the "
            "route.",
            commands=(olmconsole("upgrade", *name, "--to", wanted, "--dry-run"),),
            evidence=(
                "The catalog was not read, so the route is not known. If the input is a file, provide the catalog "
                "with --catalog.",
            ),
        )
    if not pins.hops:
        advice = (
            "Set spec.source.catalog.version to a version that has an upgrade path from the installed one, or "
            "change the channels."
        )
        return ExtensionCause(pins.reason, advice, (olmconsole("search", extension.package),))
    versions = [hop.bundle.title for hop in pins.hops]
    return ExtensionCause(
        f"Version {wanted} is {count(len(versions), 'upgrade')} ahead, and OLM v1 upgrades only one step at a "
        f"time. The route is {' → '.join((installed, *versions))}.",
        "Set spec.source.catalog.version to each of those versions in turn, or run olmconsole upgrade to do that.",
        (olmconsole("upgrade", *name, "--to", versions[-1]),),
    )


def _preflight(view: View, extension: ClusterExtension, reading: Reading, general: ExtensionCause) -> ExtensionCause:
    message = extension.error.message if extension.error else ""
    refused = parse_refused_changes(message)
    found = view.get(PreflightImpact, PreflightImpact.key_for(extension.key))
    unread = tuple(CrdImpact(crd, unread="The resources were not read.") for crd in refused)
    impacts = found.crds if found and found.message == message else unread
    changes = [f"In CRD {crd}, {change}." for crd, listed in refused.items() for change in listed]
    notable = [impact for impact in impacts if not impact.harmless] or impacts
    preview = (
        "upgrade",
        *operator_arguments(extension.key),
        *(("--to", version) if (version := reading.values.get("version")) else ()),
    )
    look, skip = olmconsole(*preview, "--dry-run"), olmconsole(*preview, "--skip-crd-preflight")
    advice, commands = f"{_SCHEMAS_ONLY} {general.advice}", [look, skip]
    if any(impact.affected for impact in impacts):
        advice, commands = _AFFECTED, [look]
    elif impacts and all(impact.harmless for impact in impacts):
        advice = f"{_SCHEMAS_ONLY} {_UNAFFECTED}"
    return ExtensionCause(
        f"The CRD preflight refuses the changes that {reading.values.get('bundle', 'the bundle')} makes to CRD "
        f"{listing(refused, most=3)}. {' '.join(map(str, notable[:2]))}",
        advice,
        (*general.commands, *commands) if extension.installed_bundle else general.commands,
        (*_shortened(changes), *map(str, notable[2:_MOST_LINES])),
    )


def _missing_rules(extension: ClusterExtension, general: ExtensionCause) -> ExtensionCause:
    rules = parse_missing_rules(" ".join(condition.message for condition in extension.conditions))
    evidence = [
        f"Missing {f'in namespace {namespace}' if namespace else 'cluster-wide'}: {json.dumps(rule.document())}"
        for namespace, rule in rules
    ]
    if len(rules) < 2:
        return general._replace(evidence=tuple(evidence))
    advice = (
        f"Add the {len(rules)} missing rules to a role that is bound to ServiceAccount "
        f"{extension.install_namespace}/{extension.service_account}. OLM v1 tries again by itself."
    )
    return general._replace(advice=advice, evidence=tuple(evidence))


def _taken(view: View, reading: Reading, general: ExtensionCause) -> ExtensionCause:
    kind, namespace, name = (reading.values.get(part, "") for part in ("kind", "object_namespace", "name"))
    if not name:
        return general
    place = ("-n", namespace) if namespace else ()
    general = general._replace(commands=(kubectl("get", kind.lower(), name, *place, "-o", "yaml"),))
    record = view.find(key := Key(kind, namespace, name))
    owner = record and (extension_of(record) or record.labelled_csv)
    if not owner or view.absent(owner):
        return general._replace(evidence=lines(owner and f"{key} belonged to {owner}, which no longer exists."))
    return general._replace(
        explanation=f"{general.explanation} {key} belongs to {owner}.",
        advice="Both bundles use this name, so they cannot be installed together. Leave the object alone, because the "
        "other operator needs it. Use a version of either bundle that names it differently.",
    )


def _shortened(evidence: list[str]) -> list[str]:
    more = len(evidence) - _MOST_LINES
    return [*evidence[:_MOST_LINES], f"The preflight lists {count(more, 'more change')}."] if more > 1 else evidence
