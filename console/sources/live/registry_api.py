"""A CatalogSource's content, by the two calls that OLM's resolver makes."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from console.kube.grpc import GrpcConnection
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.olm.bundle import PROPERTY_TYPES, Bundle, bundle_with, decode_value
from console.olm.catalog import CatalogContent, CatalogPackage
from console.olm.channels import ChannelEntry

# The fields that are read, by their numbers on the wire. A name alone is a string, and a star repeats it.
_MESSAGES = {
    "Named": {1: "name"},
    "Deprecation": {1: "message"},
    "Api": {1: "group", 2: "version", 3: "kind"},
    "Property": {1: "type", 2: "value"},
    "Channel": {1: "name", 3: "deprecation Deprecation"},
    "Package": {1: "name", 2: "*channels Channel", 3: "default_channel", 4: "deprecation Deprecation"},
    "Bundle": {
        1: "name", 2: "package", 3: "channel", 5: "*objects", 6: "image", 7: "*provided Api", 8: "*required Api",
        9: "version", 10: "skip_range", 11: "*dependencies Property", 12: "*properties Property", 13: "replaces",
        14: "*skips", 15: "deprecation Deprecation",
    },
}  # fmt: skip


@cache
def message_types() -> dict[str, Any]:
    file, field = (
        descriptor_pb2.FileDescriptorProto(name="registry", syntax="proto3"),
        descriptor_pb2.FieldDescriptorProto,
    )
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, written in fields.items():
            label, _, nested = written.partition(" ")
            message.field.add(
                name=label.lstrip("*"),
                number=number,
                label=field.LABEL_REPEATED if label.startswith("*") else field.LABEL_OPTIONAL,
                type=field.TYPE_MESSAGE if nested else field.TYPE_STRING,
                type_name=nested or None,
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return {name: message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in _MESSAGES}


def read_registry(connection: GrpcConnection, name: str) -> CatalogContent:
    catalog, types = CatalogContent(name), message_types()
    entries: dict[tuple[str, str], list[ChannelEntry]] = {}
    try:
        for listed in map(types["Bundle"].FromString, connection.call("/api.Registry/ListBundles", [b""])):
            package = catalog.packages.setdefault(listed.package, CatalogPackage(listed.package))
            entry = ChannelEntry(listed.name, listed.replaces, tuple(listed.skips), listed.skip_range)
            entries.setdefault((package.name, listed.channel), []).append(entry)
            if listed.name not in package.bundles:
                package.bundles[listed.name] = _bundle(listed)
            _note_deprecation(package, "olm.bundle", listed.name, listed)
        requests = [types["Named"](name=name).SerializeToString() for name in catalog.packages]
        for told in map(types["Package"].FromString, connection.call("/api.Registry/GetPackage", requests)):
            package = catalog.packages.get(told.name) or CatalogPackage(told.name)
            package.default_channel = told.default_channel
            _note_deprecation(package, "olm.package", "", told)
            for channel in told.channels:
                _note_deprecation(package, "olm.channel", channel.name, channel)
    except DecodeError as error:
        raise CannotProceed(f"Cannot decode the catalog's response: {error}.") from None
    for (owner, channel), members in entries.items():
        catalog.packages[owner].channels[channel] = tuple(members)
    return catalog


def _note_deprecation(package: CatalogPackage, schema: str, name: str, message: Any) -> None:
    if message.deprecation.message:
        package.deprecate(schema, name, message.deprecation.message)


def _bundle(listed: Any) -> Bundle:
    properties = [Fields({"type": type, "value": value}) for type, value in _properties(listed)]
    return bundle_with(listed.name, properties, listed.image, () if listed.image else listed.objects)


def _properties(listed: Any) -> Iterator[tuple[str, object]]:
    """A SQLite index tells in older fields what a file-based catalog tells in properties. OLM reads both."""

    def described(api: Any) -> dict[str, str]:
        return {"group": api.group, "version": api.version, "kind": api.kind}

    yield from (
        (found.type, decode_value(found.value) if found.type in PROPERTY_TYPES else None) for found in listed.properties
    )
    yield "olm.package", {"packageName": listed.package, "version": listed.version}
    if not listed.properties:
        yield from (("olm.gvk", described(api)) for api in listed.provided)
    if not listed.dependencies:
        yield from (("olm.gvk.required", described(api)) for api in listed.required)
    for dependency in listed.dependencies:
        value = Fields(decode_value(dependency.value))
        if dependency.type == "olm.package":
            yield "olm.package.required", value.raw | {"versionRange": value.text("version")}
        else:
            yield dependency.type + ".required" * (dependency.type != "olm.constraint"), value.raw
