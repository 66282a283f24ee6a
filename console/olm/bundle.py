"""One version of an operator as the resolver sees it, from a catalog or from its installed CSV."""

from collections.abc import Iterable
from functools import lru_cache

import msgspec
from msgspec import Struct, structs

from console.model.csv import Csv, GroupVersionKind, decode_properties
from console.model.fields import Fields
from console.olm.requirements import InvalidRequirement, Requirement, RequiresApi, parse_requirement

_REQUIRING_TYPES = frozenset({"olm.gvk.required", "olm.package.required", "olm.label.required", "olm.constraint"})
# The properties whose values matter. Of any other, only the type is kept.
PROPERTY_TYPES = _REQUIRING_TYPES | {"olm.package", "olm.gvk", "olm.label", "olm.deprecated", "olm.maxOpenShiftVersion"}
_VALUE = msgspec.json.Decoder(float_hook=str)  # The version 4.10 is not 4.1.


class Bundle(Struct, frozen=True, gc=False, array_like=True):
    name: str  # Of its CSV.
    package: str = ""
    version: str = ""
    release: str = ""
    image: str = ""
    provides: tuple[GroupVersionKind, ...] = ()
    requires: tuple[Requirement, ...] = ()
    labels: tuple[str, ...] = ()
    other_properties: tuple[str, ...] = ()
    max_openshift_versions: tuple[str, ...] = ()  # As written. More than one is invalid.
    withdrawn: bool = False  # It has the property olm.deprecated, so OLM v0 never picks it.
    invalid: str = ""  # What is wrong with a requirement, to follow its name.
    manifests: tuple[str, ...] = ()  # Where the catalog serves them itself, in place of an image.
    annotation: str = ""  # Its properties, as OLM writes them on the CSV.
    # Only a file-based catalog tells these two. A catalog's pod leaves them out of its list.
    min_kube_version: str = ""
    related_images: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.version or self.name


def decode_value(written: str | bytes | msgspec.Raw) -> object:
    """A property's value, or None if it is not JSON."""
    try:
        return _VALUE.decode(written)
    except (ValueError, RecursionError):
        return None


def bundle_with(name: str, properties: Iterable[Fields], image: str = "", manifests: Iterable[str] = ()) -> Bundle:
    """Each property has a `type` and a `value`."""
    by_type: dict[str, list[Fields]] = {}
    requires, invalid = [], ""
    for found in properties:
        by_type.setdefault(type := found.text("type"), []).append(found)
        try:
            if type in _REQUIRING_TYPES:
                requires.append(parse_requirement(type, found.at("value")))
        except InvalidRequirement as error:
            invalid = str(error)
    package = next(iter(by_type.get("olm.package", ())), Fields(None)).at("value")
    kept = [found.raw for type, listed in by_type.items() if type in PROPERTY_TYPES for found in listed]
    return Bundle(
        name,
        package.text("packageName"),
        package.text("version"),
        package.text("release"),
        image,
        provides=tuple(
            dict.fromkeys(_shared(GroupVersionKind.parse(api.at("value"))) for api in by_type.get("olm.gvk", ()))
        ),
        requires=tuple(dict.fromkeys(found for found in requires if found is not None)),
        labels=tuple(label.at("value").text("label") for label in by_type.get("olm.label", ())),
        other_properties=tuple(type for type in by_type if type not in PROPERTY_TYPES),
        max_openshift_versions=tuple(limit.text("value") for limit in by_type.get("olm.maxOpenShiftVersion", ())),
        withdrawn="olm.deprecated" in by_type,
        invalid=invalid,
        manifests=tuple(manifests),
        annotation=msgspec.json.encode({"properties": kept}).decode(),
    )


@lru_cache(maxsize=1024)
def _shared(api: GroupVersionKind) -> GroupVersionKind:
    """Return one object for equal APIs. Each version of a package repeats them, and a large catalog has many."""
    return api


def installed_bundle(csv: Csv, package: str = "") -> Bundle:
    """The resolver goes by the annotation, and by the spec only without one. `package` is its Subscription's."""
    if csv.properties is None:
        bundle = Bundle(csv.name, provides=csv.provided_apis, requires=tuple(map(RequiresApi, csv.required_apis)))
    else:
        bundle = _annotated(csv.name, csv.properties)
    return structs.replace(bundle, package=bundle.package or package, version=csv.version or bundle.version)


@lru_cache(maxsize=1024)
def _annotated(name: str, annotation: str) -> Bundle:
    return bundle_with(name, decode_properties(annotation))


def as_it_runs(csv: Csv, package: str = "") -> Bundle:
    """With the APIs in its spec too: olm-operator insists on those, whatever the resolver was told."""
    bundle = installed_bundle(csv, package)
    requires = (*bundle.requires, *map(RequiresApi, csv.required_apis))
    return structs.replace(bundle, provides=(*bundle.provides, *csv.provided_apis), requires=requires)


def depends_on(dependent: Bundle, provider: Bundle) -> bool:
    """Whether it requires the other's package, or something that the other provides."""
    return any(requirement.names(provider) for requirement in dependent.requires)
