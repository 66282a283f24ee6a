"""Reads a file-based catalog: a folder, an archive of one, or the output of `opm render`."""

import base64
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

import msgspec
from pathspec import GitIgnoreSpec

from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.olm.bundle import Bundle, bundle_with, decode_value
from console.olm.catalog import CatalogContent, CatalogPackage, Lifecycle
from console.olm.channels import ChannelEntry
from console.olm.validity import faults_of
from console.sources.files.catalog_blobs import INLINE_MANIFEST, Blob, read_blobs
from console.sources.files.inputs import DAMAGE, Input, Shape, cause
from console.sources.files.limits import MIB, UnreadableFile
from console.sources.files.members import members

_HINT = "Give the folder of a file-based catalog, or the output of `opm render IMAGE`."
_LIFECYCLES = "io.openshift.operators.lifecycles.v1alpha1"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def read_catalog(path: str, name: str = "") -> CatalogContent:
    """It refuses what `opm serve` would. YAML that was cut off between two lines shows no other sign."""
    with closing(Input(path)) as input, input.named_errors():
        notices: list[str] = []
        catalog = _content(
            name or input.name, _in_file(input) if input.shape is Shape.TEXT else _in_folder(input, notices)
        )
        catalog.notices = notices
        if not catalog.packages:
            raise CannotProceed(f"{catalog.name} has no olm.package, so it is not a file-based catalog.", _HINT)
    if fault := next((fault for package in catalog.packages.values() for fault in faults_of(package)), ""):
        raise CannotProceed(
            f"{catalog.name} is cut off or invalid, so `opm serve` would refuse all of it. {fault}.",
            "`opm validate` lists every fault.",
        )
    return catalog


def served_catalog(name: str, blobs: Iterable[Blob]) -> CatalogContent:
    """catalogd serves a catalog whether or not it is valid, so an entry without a bundle is only left out."""
    catalog = _content(name, blobs)
    for package in catalog.packages.values():
        for channel, entries in package.channels.items():
            package.channels[channel] = tuple(entry for entry in entries if entry.name in package.bundles)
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
                f"Cannot read {name}: {blobs}.", "If it is not part of the catalog, list it in .indexignore."
            )
        else:
            notices.append(f"{name} was left out: {blobs}.")


def _with_schemas(blobs: list[Blob]) -> list[Blob]:
    if not all(blob.schema for blob in blobs):
        raise UnreadableFile("a document in it has no `schema`, which a file-based catalog requires")
    return blobs


def _content(name: str, blobs: Iterable[Blob]) -> CatalogContent:
    catalog, lifecycles = CatalogContent(name), []
    for blob in blobs:
        if blob.schema == _LIFECYCLES:
            lifecycles.append(Fields(msgspec.structs.asdict(blob)))
        else:
            _add(catalog, blob)
    # These may come before their package, or describe one that the catalog does not have.
    for fields in lifecycles:
        if package := catalog.packages.get(fields.text("package")):
            package.lifecycles |= {version.text("name"): _lifecycle(version) for version in fields.each("versions")}
    return catalog


def _lifecycle(version: Fields) -> Lifecycle:
    supported = (phase for phase in version.each("phases") if phase.text("name").lower() != "end of life")
    ends = [phase.text("endDate")[:10] for phase in supported]
    platforms = (found for found in version.each("platformCompatibility") if found.text("name").lower() == "openshift")
    return Lifecycle(
        max(ends) if ends and all(map(_DATE.fullmatch, ends)) else "",
        tuple(release for platform in platforms for release in platform.texts("versions")),
    )


def _add(catalog: CatalogContent, blob: Blob) -> None:
    if blob.schema not in ("olm.package", "olm.channel", "olm.bundle", "olm.deprecations"):
        return
    fields = Fields(msgspec.structs.asdict(blob))
    name, owner = fields.text("name"), fields.text("name" if blob.schema == "olm.package" else "package")
    if not owner or not (name or blob.schema == "olm.deprecations"):
        raise UnreadableFile(f"an {blob.schema} in it lacks its name or its package ({name or owner or 'both'})")
    package = catalog.packages.get(owner) or catalog.packages.setdefault(owner, CatalogPackage(owner))
    known = {"olm.channel": package.channels.keys(), "olm.bundle": package.bundles.keys()}
    if name in known.get(blob.schema, ()) or (blob.schema == "olm.package" and package.default_channel):
        raise UnreadableFile(
            f"it has the {blob.schema} {name} of package {owner} twice, so it may be two catalogs joined together"
        )
    match blob.schema:
        case "olm.package":
            package.default_channel = fields.text("default_channel")
        case "olm.channel":
            package.channels[name] = tuple(
                ChannelEntry(entry.text("name"), entry.text("replaces"), entry.texts("skips"), entry.text("skipRange"))
                for entry in fields.each("entries")
            )
        case "olm.bundle":
            package.bundles[name] = _bundle(name, fields.text("image"), blob)
        case _:
            for entry in fields.each("entries"):
                reference = entry.at("reference")
                package.deprecate(reference.text("schema"), reference.text("name"), entry.text("message"))


def _bundle(name: str, image: str, blob: Blob) -> Bundle:
    properties = [Fields({"type": found.type, "value": decode_value(found.value)}) for found in blob.properties or ()]
    try:
        inline = (found.at("value").text("data") for found in properties if found.text("type") == INLINE_MANIFEST)
        manifests = [] if image else [base64.b64decode(data).decode() for data in inline]
    except ValueError as error:
        raise UnreadableFile(f"a manifest in the olm.bundle {name} cannot be decoded ({error})") from None
    if sum(found.type == "olm.package" for found in blob.properties or ()) > 1:
        raise UnreadableFile(f"the olm.bundle {name} has more than one olm.package property")
    return msgspec.structs.replace(
        bundle_with(name, properties, image, manifests),
        min_kube_version=blob.min_kube_version or "",
        related_images=tuple(filter(None, blob.related_images or ())),
    )
