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


def declared_permissions(install: Install) -> Iterator[Difference]:
    new, old = install.csv, install.previous.record if install.previous else Csv(install.csv.meta)
    before, after = service_accounts(old), service_accounts(new)
    # The accounts that come and go are compared with each other, so that a rename changes no permission.
    pairs = [*(({name}, {name}) for name in sorted(before & after)), (before - after, after - before)]
    for old_names, new_names in pairs:
        who = ", ".join(sorted(new_names or old_names))
        if old_names and new_names and old_names != new_names:
            yield Difference(Section.PERMISSIONS, "~", f"ServiceAccount {', '.join(sorted(old_names))} → {who}")
        old_wide, new_wide = _rules(old.cluster_permissions, old_names), _rules(new.cluster_permissions, new_names)
        old_local, new_local = _rules(old.permissions, old_names), _rules(new.permissions, new_names)
        yield from _lines("+", f"{who}, cluster-wide", new_wide, old_wide)
        yield from _lines("-", f"{who}, cluster-wide", old_wide, new_wide)
        yield from _lines("+", f"{who}, in its target namespaces", new_local, old_local + old_wide)
        yield from _lines("-", f"{who}, in its target namespaces", old_local, new_local + new_wide)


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
            yield Difference(Section.PERMISSIONS, "+", f"{kind} {name}: gives {role} to {subjects}")


def _rules(permissions: Iterable[Permission], accounts: Iterable[str]) -> list[Rule]:
    return [rule for permission in permissions if permission.service_account in accounts for rule in permission.rules]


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
