"""Whether the installer's ServiceAccount may apply the bundle, where this OLM v1 acts as that account."""

import json
from collections.abc import Iterable, Iterator, Mapping

from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of
from console.model.rbac import ClusterRoleBinding, Role, RoleBinding, Rule, parse_rules
from console.model.text import count
from console.olm.v0.access import granted_rules, ungranted
from console.preview.extension.install import ExtensionInstall
from console.preview.result import Blocker, BlockerKind, Outcome
from console.preview.rules import dry_runs
from console.session.fresh import FreshView

_EXTENSIONS = KINDS[kinds.CLUSTER_EXTENSION]
_MOST_SHOWN = 8


def installer_permissions(install: ExtensionInstall) -> Iterator[Outcome]:
    view, account = install.view, install.key(kinds.SERVICE_ACCOUNT, install.extension.service_account)
    if not _acts_as_installer(install):
        return
    if not account.name or view.find(account) is None:
        yield Blocker(
            BlockerKind.SERVICE_ACCOUNT_MISSING,
            account,
            f"OLM v1 installs the bundle as {account}, which does not exist."
            if account.name
            else "This OLM v1 requires spec.serviceAccount.name.",
            "Create the ServiceAccount, and grant it the permissions to manage the bundle's objects.",
        )
        return
    everywhere = _granted(view, account, view.all(ClusterRoleBinding))
    granted = {
        "": everywhere,
        account.namespace: everywhere + _granted(view, account, view.all(RoleBinding, account.namespace)),
    }
    needed = (wanted for document in install.rendered for wanted in _needed(install, document, granted))
    missing = dict.fromkeys(rule for namespace, wanted in needed for rule in ungranted([wanted], granted[namespace]))
    if missing:
        rules = [json.dumps(rule.document()) for rule in missing]
        more = f", and {len(rules) - _MOST_SHOWN:,} more" if len(rules) > _MOST_SHOWN else ""
        yield Blocker(
            BlockerKind.INSTALLER_PERMISSIONS,
            account,
            f"{account} lacks {count(len(rules), 'rule')} that it needs to install {install.csv.name}: "
            f"{', '.join(rules[:_MOST_SHOWN])}{more}.",
            "Add the rules to a role that is bound to that ServiceAccount.",
        )


def _acts_as_installer(install: ExtensionInstall) -> bool:
    """The releases of OLM v1 that ignore spec.serviceAccount no longer require it."""
    crd = install.live_crd(_EXTENSIONS.resource)
    schemas = (version.schema.at("properties", "spec") for version in crd.versions.values()) if crd else ()
    return any("serviceAccount" in schema.texts("required") for schema in schemas)


def _granted(view: FreshView, account: Key, bindings: Iterable[RoleBinding]) -> list[Rule]:
    return granted_rules(account, bindings, lambda key: view.get(Role, key))


def _needed(install: ExtensionInstall, document: Json, granted: Mapping[str, list[Rule]]) -> Iterator[tuple[str, Rule]]:
    """Yield each rule with its namespace. OLM watches every kind that it has applied, in all namespaces."""
    resource, key = dry_runs.resource_of(install, Fields(document)), key_of(document)
    if resource is None:
        return
    where, group, plural = install.namespace if resource.namespaced else "", (resource.group,), (resource.plural,)
    yield "", Rule(("list", "watch"), group, plural)
    yield where, Rule(("create",), group, plural)
    yield where, Rule(("get", "patch"), group, plural, (key.name,))
    if key.kind in (kinds.ROLE, kinds.CLUSTER_ROLE):
        # Kubernetes lets an account grant only what it holds itself, unless it has these verbs.
        exempt = not ungranted([Rule(("escalate", "bind"), group, plural, (key.name,))], granted[where])
        yield from ((where, rule) for rule in parse_rules(Fields(document)) if not exempt)
