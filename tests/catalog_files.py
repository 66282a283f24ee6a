"""Makes the documents of file-based catalogs."""

import json


def entry(version, replaces=None, skips=(), skip_range="", package="etcd"):
    edges = {
        "replaces": replaces and f"{package}.v{replaces}",
        "skips": [f"{package}.v{old}" for old in skips],
        "skipRange": skip_range,
    }
    return {"name": f"{package}.v{version}"} | {name: value for name, value in edges.items() if value}


def package_blobs(channels, package="etcd", properties=None):
    """The first channel is the default. `properties` has, for a version, the values of further ones by type."""
    yield {"schema": "olm.package", "name": package, "defaultChannel": next(iter(channels))}
    for name, entries in channels.items():
        yield {"schema": "olm.channel", "package": package, "name": name, "entries": entries}
    for name in dict.fromkeys(member["name"] for entries in channels.values() for member in entries):
        version = name.partition(".v")[2]
        values = {"olm.package": {"packageName": package, "version": version}} | (properties or {}).get(version, {})
        listed = [{"type": type, "value": value} for type, value in values.items()]
        yield {
            "schema": "olm.bundle",
            "package": package,
            "name": name,
            "image": f"registry.example/{name}",
            "properties": listed,
        }


def rendered(blobs, indent=4):
    return "".join(json.dumps(blob, indent=indent) + "\n" for blob in blobs)
