"""Rule 5: which namespaces an OperatorGroup targets, and which of them get a copy of a CSV."""

from collections.abc import Collection, Iterable

from console.model.csv import Csv
from console.model.operators import OperatorGroup
from console.model.platform import Namespace

ALL = ("",)  # How OLM writes "every namespace".

_GROUP_FAILURES = frozenset({
    "NoOperatorGroup",
    "TooManyOperatorGroups",
    "UnsupportedOperatorGroup",
    "NoTargetNamespaces",
    "InterOperatorGroupOwnerConflict",
    "CannotModifyStaticOperatorGroupProvidedAPIs",
})  # fmt: skip

# OpenShift's web console reads the copies here when all others are disabled.
_KEEPS_COPIES = "openshift"


def is_global(group: OperatorGroup) -> bool:
    return group.target_namespaces == ALL or (not group.target_namespaces and group.selector.empty)


def selects(group: OperatorGroup) -> bool:
    """Whether the targets depend on the namespaces' labels."""
    return not group.target_namespaces and not group.selector.empty


def targets(group: OperatorGroup, namespaces: Iterable[Namespace]) -> tuple[str, ...]:
    """What `status.namespaces` should be. A selector that matches nothing is not global."""
    if is_global(group):
        return ALL
    if selects(group):
        return tuple(sorted(each.name for each in namespaces if group.selector.matches(each.meta.labels)))
    return tuple(sorted(set(group.target_namespaces)))


def install_mode(home: str, targeted: Collection[str]) -> str | None:
    """The mode that a CSV must support for these targets. None if there are no targets."""
    if len(targeted) != 1:
        return "MultiNamespace" if targeted else None
    return "AllNamespaces" if "" in targeted else "OwnNamespace" if home in targeted else "SingleNamespace"


def supports(modes: Collection[str], home: str, targeted: Collection[str]) -> bool:
    own_too = home not in targeted or "OwnNamespace" in modes
    return install_mode(home, targeted) in modes and own_too


def is_projected(csv: Csv) -> bool:
    """Whether OLM gives this CSV copies and rights in its targets."""
    return bool(csv.phase) and not (csv.phase == "Failed" and csv.reason in _GROUP_FAILURES)


def copy_namespaces(
    csv: Csv, targeted: tuple[str, ...], namespaces: Iterable[Namespace], *, copies_disabled: bool
) -> set[str]:
    """Return those of `namespaces` that should have a copy of this CSV."""
    if not is_projected(csv):
        return set()
    usable = {each.name for each in namespaces if not each.terminating} - {csv.namespace}
    if targeted != ALL:
        return usable.intersection(targeted)
    return usable & {_KEEPS_COPIES} if copies_disabled else usable
