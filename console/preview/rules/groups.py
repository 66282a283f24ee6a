"""Whether the new CSV fits its OperatorGroup, and may own its APIs there."""

from collections.abc import Iterator

from console.analysis.groups import fitting_targets, groups_in
from console.model import kinds
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.fields import Fields
from console.model.kinds import KINDS, Key
from console.model.operators import OperatorGroup
from console.model.serving import ApiService
from console.model.text import count, listing
from console.olm.v0 import targets
from console.olm.v0.replacement import chain
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, Unchecked

_ONE_OWNER = (
    "Only one operator in a namespace can own an API. Uninstall the other operator, or stay on the current version."
)


def install_mode(install: Install) -> Iterator[Outcome]:
    groups = groups_in(install.view, install.namespace)
    if len(groups) != 1:
        yield Blocker(
            BlockerKind.OPERATOR_GROUP,
            Key(kinds.NAMESPACE, "", install.namespace),
            f"Namespace {install.namespace} has {count(len(groups), 'OperatorGroup')}, and OLM needs exactly one.",
            "Fix the OperatorGroups first. For details, run olmconsole check.",
        )
        return
    group, modes = groups[0], install.csv.install_modes
    if group.service_account:
        reason = (
            "The OperatorGroup makes OLM install as that ServiceAccount, but the dry runs use your own permissions."
        )
        yield Unchecked(
            f"Whether ServiceAccount {group.service_account} is allowed to create the objects in the bundle", reason
        )
    targeted = _targets(group)
    if not targets.supports(modes, install.namespace, targeted):
        needed = targets.install_mode(install.namespace, targeted) or "no namespace"
        neighbours = [csv for csv in install.view.partial.all(Csv, install.namespace) if not _in_lineage(install, csv)]
        shared = (
            (
                f" The group also applies to {listing(csv.name for csv in neighbours)}, which must support the new "
                "targets too."
            )
            if neighbours
            else ""
        )
        yield Blocker(
            BlockerKind.INSTALL_MODE,
            group.key,
            f"{group.key} needs the install mode {needed}, but {install.csv.name} supports {listing(modes) or 'none'}.",
            (
                f"Change the OperatorGroup to target {fitting_targets(modes)}. This changes which namespaces the "
                f"operator watches.{shared}"
            )
            if modes
            else "This version supports no install mode. Choose another version.",
            (kubectl("edit", KINDS[group.key.kind].resource, group.name, "-n", group.namespace),) if modes else (),
        )


def _targets(group: OperatorGroup) -> tuple[str, ...]:
    return group.resolved if targets.selects(group) else targets.targets(group, ())


def _in_lineage(install: Install, other: Csv) -> bool:
    csvs = {csv.name: csv for csv in install.view.partial.all(Csv, install.namespace)}
    return other.name in {install.csv.name, *(csv.name for csv in chain(install.csv, csvs))}


def owners_in_namespace(install: Install) -> Iterator[Outcome]:
    planned = [bundle.csv.record for bundle in install.plan_bundles]
    leaving = {csv.replaces for csv in planned}
    staying = [csv for csv in install.view.all(Csv, install.namespace) if csv.name not in leaving and not csv.deleting]
    for other in {csv.name: csv for csv in (*staying, *planned)}.values():
        shared = [name for name in install.csv.owned_crds if name in other.owned_crds]
        if shared and not _in_lineage(install, other):
            message = (
                f"{install.csv.name} owns the CRD {listing(shared)}, but {other.name} in the same namespace also "
                "owns it."
            )
            yield Blocker(BlockerKind.API_OWNED_BY_ANOTHER, other.key, message, _ONE_OWNER)
    adoptable = [install.key(kinds.CSV, name) for name in (install.csv.name, install.csv.replaces)]
    for name in install.csv.api_services:
        service = install.view.get(ApiService, Key(kinds.API_SERVICE, "", name))
        if service and service.labelled_csv not in adoptable:
            owner = service.labelled_csv or "something that OLM did not install"
            message = f"{install.csv.name} needs to own {service.key}, which already belongs to {owner}."
            yield Blocker(BlockerKind.API_OWNED_BY_ANOTHER, service.key, message, _ONE_OWNER)


def intersecting_groups(install: Install) -> Iterator[Outcome]:
    groups, manifest = groups_in(install.view, install.namespace), install.bundle.csv
    if len(groups) != 1:
        return
    group = groups[0]
    provided = {f"{api.kind}.{api.version}.{api.group}" for api in (*manifest.owned_crds, *manifest.owned_api_services)}
    added = sorted(provided.difference(group.provided_apis))
    if added and Fields(install.view.document_of(group)).at("spec").flag("staticProvidedAPIs"):
        message = f"{group.key} sets staticProvidedAPIs, but {install.csv.name} adds {listing(added)}."
        yield Blocker(
            BlockerKind.STATIC_PROVIDED_APIS,
            group.key,
            message,
            "Add these APIs to the olm.providedAPIs annotation of the OperatorGroup.",
        )
    for other in install.view.all(OperatorGroup):
        shared = sorted(provided.intersection(other.provided_apis))
        if shared and other.key != group.key and _intersect(group, other):
            owners = (csv.name for name in install.csv.owned_crds for csv in install.other_owners(name))
            owner = listing(dict.fromkeys(owners)) or "another operator"
            yield Blocker(
                BlockerKind.API_OWNED_BY_ANOTHER,
                other.key,
                f"{install.csv.name} provides {listing(shared)}, but {owner} already provides that in "
                f"{other.key}, whose target namespaces overlap.",
                "Change the two OperatorGroups so that their target namespaces do not overlap, or uninstall "
                "one of the operators.",
            )


def _intersect(one: OperatorGroup, other: OperatorGroup) -> bool:
    if not one.resolved or not other.resolved:
        return False
    overlap = {one.namespace, *one.resolved} & {other.namespace, *other.resolved}
    return bool(overlap) or targets.ALL in (one.resolved, other.resolved)
