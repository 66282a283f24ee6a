"""Permissions gained and lost, as rules. OLM names each Role by a hash, which changes with every version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from console.analysis.requirements import service_accounts
from console.model import kinds
from console.model.csv import Csv, Permission
from console.model.kinds import KINDS, Key
from console.model.rbac import Role, Rule, parse_rules
from console.olm.v0.access import ungranted
from console.preview.install import Install
from console.preview.result import Difference, Section
from console.preview.workloads import account_name


def declared_permissions(install: Install) -> Iterator[Difference]:
    new, old = install.csv, install.previous.record if install.previous else Csv(install.csv.meta)
    before, after = service_accounts(old), service_accounts(new)
    renamed = _renamed(install, before - after, after - before)
    for who in sorted((before | after) - set(renamed.values())):
        was = renamed.get(who, who)
        if was != who:
            yield Difference(Section.PERMISSIONS, "~", f"ServiceAccount {was} → {who}")
        old_wide, new_wide = _rules(old.cluster_permissions, was), _rules(new.cluster_permissions, who)
        old_local, new_local = _rules(old.permissions, was), _rules(new.permissions, who)
        yield from _lines("+", f"{who}, cluster-wide", new_wide, old_wide)
        yield from _lines("-", f"{who}, cluster-wide", old_wide, new_wide)
        yield from _lines("+", f"{who}, in its target namespaces", new_local, old_local + old_wide)
        yield from _lines("-", f"{who}, in its target namespaces", old_local, new_local + new_wide)


def _renamed(install: Install, gone: set[str], added: set[str]) -> dict[str, str]:
    """The old name of each new account that takes an old one's place: in the same Deployment, or as the only change."""
    if len(gone) == len(added) == 1:
        return dict(zip(added, gone, strict=True))
    renamed: dict[str, str] = {}
    old_deployments = install.previous.deployments if install.previous else {}
    for name, entry in install.bundle.csv.deployments.items():
        if name in old_deployments:
            old, new = (account_name(found.at("spec", "template", "spec")) for found in (old_deployments[name], entry))
            if old in gone and new in added:
                renamed.setdefault(new, old)
    return renamed


def shipped_permissions(install: Install) -> Iterator[Difference]:
    for manifest in install.bundle.of_kind(*(kind for kind in KINDS if KINDS[kind].group == kinds.RBAC_GROUP)):
        kind, name = manifest.text("kind"), manifest.at("metadata").text("name")
        live = install.view.find(Key(kind, install.namespace if KINDS[kind].namespaced else "", name))
        if kind in (kinds.ROLE, kinds.CLUSTER_ROLE):
            if not manifest.at("aggregationRule"):
                old = live.rules if isinstance(live, Role) else ()
                yield from _lines("+", f"{kind} {name}", parse_rules(manifest), old)
                yield from _lines("-", f"{kind} {name}", old, parse_rules(manifest))
        elif live is None:
            role = f"{manifest.at('roleRef').text('kind')} {manifest.at('roleRef').text('name')}"
            subjects = ", ".join(f"{found.text('kind')} {found.text('name')}" for found in manifest.each("subjects"))
            yield Difference(Section.PERMISSIONS, "+", f"{kind} {name}: grants {role} to {subjects}")


def _rules(permissions: Iterable[Permission], account: str) -> list[Rule]:
    return [rule for permission in permissions if permission.service_account == account for rule in permission.rules]


def _lines(sign: Literal["+", "-"], who: str, rules: Sequence[Rule], others: Sequence[Rule]) -> Iterator[Difference]:
    """What `rules` grant and `others` do not, with a line for each set of verbs."""
    verbs_on: dict[str, set[str]] = defaultdict(set)
    for part in ungranted(rules, others):
        target = part.urls[0] if part.urls else f"{part.resources[0]}.{part.groups[0]}".rstrip(".")
        verbs_on[f"{target} named {part.names[0]}" if part.names else target].update(part.verbs)
    targets_of: dict[str, list[str]] = defaultdict(list)
    for target, verbs in sorted(verbs_on.items()):
        targets_of["*" if "*" in verbs else ", ".join(sorted(verbs))].append(target)
    for allowed, targets in targets_of.items():
        yield Difference(Section.PERMISSIONS, sign, f"{who}: {allowed} on {', '.join(targets)}")
