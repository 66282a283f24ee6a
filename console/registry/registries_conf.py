"""The user's registries.conf, in version 2 of its format."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.registry.prefixes import longest_prefix

SYSTEM_FOLDER = Path("/etc/containers")


@dataclass(frozen=True, slots=True)
class RegistryMirror:
    location: str
    insecure: bool
    for_digests: bool
    for_tags: bool


@dataclass(frozen=True, slots=True)
class RegistryTable:
    """One `[[registry]]`."""

    prefix: str = ""
    location: str = ""
    insecure: bool = False
    blocked: bool = False
    mirrors: tuple[RegistryMirror, ...] = ()
    file: Path | None = None


@dataclass(slots=True)
class RegistriesConf:
    tables: dict[str, RegistryTable] = field(default_factory=dict)
    search: tuple[str, ...] = ()
    aliases: dict[str, str] = field(default_factory=dict)

    def table_for(self, name: str) -> RegistryTable:
        return self.tables.get(longest_prefix(self.tables, name)) or RegistryTable()


def user_folder() -> Path:
    # The container tools use this folder on every system, macOS included.
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "containers")


def load_registries_conf() -> RegistriesConf:
    """A later file replaces the search list, and each table or alias that it names again."""
    conf = RegistriesConf()
    for file in _files():
        document = _read(file)
        tables = [_table(entry, file) for entry in document.each("registry")]
        conf.tables |= {table.prefix: table for table in reversed(tables)}
        conf.aliases |= document.mapping("aliases")
        if "unqualified-search-registries" in document.raw:
            conf.search = tuple(host.rstrip("/") for host in document.texts("unqualified-search-registries"))
    return conf


def _files() -> list[Path]:
    if chosen := os.environ.get("CONTAINERS_REGISTRIES_CONF"):
        return [Path(chosen)]
    user = user_folder()
    folders = [user] if os.access(user / "registries.conf", os.F_OK) else [SYSTEM_FOLDER, user]
    main = folders[0] / "registries.conf"
    drop_ins = [file for folder in folders for file in sorted(folder.glob("registries.conf.d/*.conf"))]
    return [main, *drop_ins] if os.access(main, os.F_OK) else drop_ins


def _read(file: Path) -> Fields:
    try:
        document = Fields(tomllib.loads(file.read_text(encoding="utf-8")))
    except OSError as error:
        raise CannotProceed(f"Cannot read {file}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise CannotProceed(f"{file} is not valid TOML: {error}.") from None
    # Ignoring version 1 would mean contacting the registries that it blocks.
    if any(document.at("registries", part).texts("registries") for part in ("search", "insecure", "block")):
        raise CannotProceed(
            f"{file} uses version 1 of the format, which is not supported.", "Convert it to [[registry]] tables."
        )
    if not isinstance(document.raw.get("registry", []), list):
        raise CannotProceed(f"{file} has [registry] where [[registry]] is needed.")
    return document


def _table(entry: Fields, file: Path) -> RegistryTable:
    location = _location(entry, "location", file)
    prefix = _location(entry, "prefix", file) or location
    if not prefix:
        raise CannotProceed(f"A [[registry]] in {file} has neither a prefix nor a location.")
    mirrors = []
    for mirror in entry.each("mirror"):
        pulls = "digest-only" if _flag(entry, "mirror-by-digest-only", file) else mirror.text("pull-from-mirror")
        address = _location(mirror, "location", file)
        if not address or pulls not in ("", "all", "digest-only", "tag-only"):
            raise CannotProceed(f"A mirror of {prefix} in {file} has no location, or an unknown pull-from-mirror.")
        insecure = _flag(mirror, "insecure", file)
        mirrors.append(RegistryMirror(address, insecure, pulls != "tag-only", pulls != "digest-only"))
    insecure, blocked = _flag(entry, "insecure", file), _flag(entry, "blocked", file)
    return RegistryTable(prefix, location, insecure, blocked, tuple(mirrors), file)


def _location(entry: Fields, name: str, file: Path) -> str:
    if "://" in entry.text(name):
        raise CannotProceed(f"A {name} in {file} must not be a URL.", "Remove http:// or https:// from it.")
    return entry.text(name).rstrip("/")


def _flag(entry: Fields, name: str, file: Path) -> bool:
    if not isinstance(entry.raw.get(name, False), bool):
        raise CannotProceed(f"{name} in {file} must be true or false, without quotes.")
    return entry.flag(name)
