"""Catalogs and namespaces for the resolvers."""

from io import BytesIO
from types import SimpleNamespace

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.catalog import VisibleCatalog
from console.olm.operator import ManagedOperator
from console.olm.v0.resolver import NamespaceState, Resolver
from console.olm.v0.routes import namespace_routes
from console.sources.files.catalog_blobs import read_blobs
from console.sources.files.catalogs import served_catalog
from tests.catalog_files import entry, package_blobs, rendered

NAMESPACE = "operators"


def content(*packages):
    """Each is what `package_blobs` gives. It is not validated, as a SQLite index is not."""
    text = rendered(blob for package in packages for blob in package).encode()
    return served_catalog("catalog", read_blobs(lambda: BytesIO(text)))


def line(package, *versions, **properties):
    """One channel, in which each version replaces the one before it. `v1_0_0={...}` gives properties."""
    entries = [entry(new, old, package=package) for old, new in zip((None, *versions), versions, strict=False)]
    by_version = {name[1:].replace("_", "."): values for name, values in properties.items()}
    return list(package_blobs({"stable": entries}, package, by_version))


def needs(package, versions):
    return {"olm.package.required": {"packageName": package, "versionRange": versions}}


def api(kind):
    return {"group": "example.test", "version": "v1", "kind": kind}


def catalog_key(name):
    return Key(kinds.CATALOG_SOURCE, "olm", name)


class Namespace:
    """`catalogs` has the content of each, or None for one that cannot be read."""

    def __init__(self, priorities=None, **catalogs):
        self.contents = {catalog_key(name): found for name, found in catalogs.items()}
        ranks = {key: SimpleNamespace(priority=(priorities or {}).get(key.name, 0)) for key in self.contents}
        self.state = NamespaceState(NAMESPACE, (), (), tuple(VisibleCatalog(*item) for item in ranks.items()))

    def content_of(self, catalog):
        if self.contents[catalog.key] is None:
            raise CannotProceed(f"{catalog.key} was not read.")
        return self.contents[catalog.key]

    def bundle(self, package, version):
        name = f"{package}.v{version}"
        packages = (found.packages.get(package) for found in self.contents.values() if found)
        known = (found.bundles.get(name) for found in packages if found)
        return next(filter(None, known), Bundle(name, package, version))

    def subscribe(self, package, installed=None, channel="stable", catalog=None, **fields):
        source = catalog_key(catalog) if catalog else next(iter(self.contents))
        bundle = installed and self.bundle(package, installed)
        key, channels = Key(kinds.SUBSCRIPTION, NAMESPACE, package), (channel,) * bool(channel)
        self.state = self.state.replacing(ManagedOperator(key, package, channels, bundle, source, **fields))
        return self

    def with_csv(self, package, version):
        self.state = self.state._replace(unreferenced=(*self.state.unreferenced, self.bundle(package, version)))
        return self

    def resolve(self):
        return Resolver(self.state, self.content_of).resolve(self.state)

    def planned(self):
        return sorted(pick.bundle.name for pick in self.resolve().picks)

    def route(self, package):
        return namespace_routes(self.state, self.content_of)[Key(kinds.SUBSCRIPTION, NAMESPACE, package)]


def versions(route):
    return [hop.bundle.version for hop in route.hops]
