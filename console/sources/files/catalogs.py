"""Reads a file-based catalog: a folder, an archive of one, or the output of `opm render`."""

from collections.abc import Iterator
from contextlib import closing, suppress

import msgspec
from pathspec import GitIgnoreSpec

from console.model.catalog_content import CatalogBundle, CatalogContent, CatalogPackage, ChannelEntry
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.model.text import listing
from console.sources.files.catalog_blobs import Blob, read_blobs
from console.sources.files.inputs import DAMAGE, Input, Shape, cause
from console.sources.files.limits import MIB, UnreadableFile
from console.sources.files.members import members

_HINT = "Give the folder of a file-based catalog, or the output of `opm render IMAGE`."


def read_catalog(path: str) -> CatalogContent:
    """A catalog that is not whole is refused: what it lacks would be taken for removed."""
    with closing(Input(path)) as input, input.named_errors():
        catalog = CatalogContent(input.name)
        for blob in _in_file(input) if input.shape is Shape.TEXT else _in_folder(input, catalog.notices):
            _add(catalog, blob)
        if not catalog.packages:
            raise CannotProceed(f"{input.name} has no olm.package, so it is not a file-based catalog.", _HINT)
        for package in catalog.packages.values():
            _require_whole(package)
    return catalog


def _in_file(input: Input) -> list[Blob]:
    with input.open() as stream:
        if stream.read(15) == b"SQLite format 3":
            raise UnreadableFile("it is a SQLite index. Convert it with `opm render`")
    return _with_schemas(read_blobs(input.open_whole))


def _in_folder(input: Input, notices: list[str]) -> Iterator[Blob]:
    files: dict[str, list[Blob] | str] = {}  # Or why not. An archive may give its .indexignore last.
    ignores: dict[str, GitIgnoreSpec] = {}
    with members(input, logs=True) as found:
        for member in found:
            base = member.name.rpartition("/")[2]
            try:
                if base == ".indexignore":
                    with suppress(ValueError):
                        patterns = member.head(MIB).decode(errors="replace").splitlines()
                        ignores[member.name.removesuffix(base)] = GitIgnoreSpec.from_lines(patterns)
                elif not base.startswith("._"):
                    files[member.name] = _with_schemas(read_blobs(member.buffered().open))
            except (UnreadableFile, *DAMAGE) as error:
                files[member.name] = cause(error)
    for name, blobs in files.items():
        if any(name.startswith(top) and spec.match_file(name.removeprefix(top)) for top, spec in ignores.items()):
            continue
        if not isinstance(blobs, str):
            yield from blobs
        elif name.lower().endswith((".json", ".yaml", ".yml")):
            raise CannotProceed(
                f"Cannot read {name}: {blobs}.", "If it is no part of the catalog, list it in .indexignore."
            )
        else:
            notices.append(f"{name} was left out: {blobs}.")


def _with_schemas(blobs: list[Blob]) -> list[Blob]:
    if not all(blob.schema for blob in blobs):
        raise UnreadableFile("a document in it has no `schema`, which all in a file-based catalog have")
    return blobs


def _add(catalog: CatalogContent, blob: Blob) -> None:
    if blob.schema not in ("olm.package", "olm.channel", "olm.bundle", "olm.deprecations"):
        return
    fields = Fields(msgspec.structs.asdict(blob))
    name, owner = fields.text("name"), fields.text("name" if blob.schema == "olm.package" else "package")
    if not owner or not (name or blob.schema == "olm.deprecations"):
        raise UnreadableFile(f"an {blob.schema} in it lacks its name or its package ({name or owner or 'both'})")
    package = catalog.packages.setdefault(owner, CatalogPackage(owner))
    if (blob.schema == "olm.channel" and name in package.channels) or (
        blob.schema == "olm.bundle" and name in package.bundles
    ):
        raise UnreadableFile(f"it has the {blob.schema} {name} of package {owner} twice, as two catalogs in one would")
    match blob.schema:
        case "olm.package":
            package.default_channel = fields.text("default_channel")
        case "olm.channel":
            package.channels[name] = tuple(
                ChannelEntry(entry.text("name"), entry.text("replaces"), entry.texts("skips"), entry.text("skipRange"))
                for entry in fields.each("entries")
            )
        case "olm.bundle":
            package.bundles[name] = _bundle(blob)
        case _:
            for entry in fields.each("entries"):
                reference = entry.at("reference")
                package.deprecations[reference.text("schema"), reference.text("name")] = entry.text("message").strip()


def _bundle(blob: Blob) -> CatalogBundle:
    def written(type: str) -> list[bytes]:
        return [bytes(found.value) for found in blob.properties or () if found.type == type]

    return CatalogBundle(
        next((Fields(msgspec.json.decode(value)).text("version") for value in written("olm.package")), ""),
        tuple(value.decode(errors="replace").strip('"') for value in written("olm.maxOpenShiftVersion")),
        withdrawn=bool(written("olm.deprecated")),
    )


def _require_whole(package: CatalogPackage) -> None:
    """`opm serve` refuses these too. YAML that was cut off between two lines shows no other sign."""
    listed = {entry.name for entries in package.channels.values() for entry in entries}
    if lacking := sorted(listed - package.bundles.keys()):
        problem = f"lacks the olm.bundle of {listing(lacking, 3)}"
    elif unversioned := sorted(name for name in listed if not package.bundles[name].version):
        problem = f"gives no version for {listing(unversioned, 3)}"
    elif not package.channels:
        problem = "has no olm.channel"
    else:
        return
    raise UnreadableFile(f"package {package.name} {problem}, so the catalog is cut off or invalid")
