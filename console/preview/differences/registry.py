"""Every section of the diff."""

from collections.abc import Iterator

from console.preview.differences import crds, csv, objects, permissions
from console.preview.install import Install, checking
from console.preview.result import Difference, Section, Unchecked


def differences(install: Install) -> Iterator[Difference | Unchecked]:
    """Yield the differences of an install by OLM v0."""
    return shared_differences(
        install,
        *checking("Changes to the CSV", csv.crds_no_longer_owned, install),
        *checking("Changes to the operator's ServiceAccounts", objects.account_losses, install),
    )


def shared_differences(install: Install, *own: Difference | Unchecked) -> Iterator[Difference | Unchecked]:
    """Yield the differences that are the same in OLM v0 and v1, sorted into their sections together with `own`."""
    found = [
        *checking("Changes to the CSV", csv.csv_differences, install),
        *checking("Changes to the CSV", permissions.declared_permissions, install),
        *checking("The roles in the bundle", permissions.shipped_permissions, install),
    ]
    for crd in install.bundle.crds.values():
        found += checking(f"CRD {crd.name}", crds.crd_differences, install, crd)
    for document in install.bundle.objects:
        found += checking(
            f"The {document['kind']} objects on the cluster", objects.object_differences, install, document
        )
    found += own
    yield from (item for item in found if isinstance(item, Unchecked))
    for section in Section:
        yield from (item for item in found if isinstance(item, Difference) and item.section is section)
