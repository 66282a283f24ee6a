"""Which ClusterCatalogs OLM v1 consults for a ClusterExtension."""

from collections.abc import Iterable

from console.model import names
from console.model.catalogs import ClusterCatalog
from console.model.operators import ClusterExtension


def consulted(extension: ClusterExtension, catalogs: Iterable[ClusterCatalog]) -> list[ClusterCatalog]:
    """Return the catalogs that are available and match the extension's selector."""
    return [
        catalog
        for catalog in catalogs
        if not catalog.disabled
        and extension.catalog_selector.matches({names.CLUSTER_CATALOG_NAME: catalog.name, **catalog.meta.labels})
    ]
