"""The config file. The user writes it, and olmconsole only reads it."""

from pathlib import Path

import msgspec
import platformdirs
import yaml
from msgspec import Struct

from console.model.errors import CannotProceed
from console.model.silence import Silence

VERSION = 1
MOST_BYTES = 2**20
_HINT = "Each silence has a code and a reason, and may have a kind, namespace, name and cluster."


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = VERSION
    silences: tuple[Silence, ...] = ()
    theme: str = ""  # Until another is chosen in the console.


def config_folder() -> Path:
    return platformdirs.user_config_path("olmconsole")


def load_settings(path: str | None = None) -> Settings:
    """Only a file that was asked for by name has to exist."""
    file = Path(path).expanduser() if path else config_folder() / "config.yaml"
    try:
        with file.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise ValueError("it is past the size limit of 1 MiB")
        # Every scalar stays text, so that a namespace may be called 2024 or `no`.
        document = yaml.load(data, yaml.BaseLoader) or {}
        if isinstance(document, dict):
            if (version := document.get("version", str(VERSION))) != str(VERSION):
                version = version if isinstance(version, str) else "unknown"
                raise CannotProceed(f"{file} has version {version}, and this olmconsole reads version {VERSION}.")
            document = {name: value for name, value in document.items() if value != ""}
        settings = msgspec.convert(document, Settings, strict=False)
    except OSError as error:
        if path is None and isinstance(error, FileNotFoundError | NotADirectoryError):
            return Settings()
        raise CannotProceed(f"Cannot read the config file {file}: {error.strerror}.") from None
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise CannotProceed(f"Cannot read the config file {file}: {' '.join(str(error).split())}.", _HINT) from None
    for silence in settings.silences:
        if not silence.reason.strip():
            raise CannotProceed(f"In {file}, the silence of {silence.code} has no reason.", _HINT)
    return settings
