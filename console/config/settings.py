"""The config file. The user writes it, and olmconsole only reads it."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
import yaml
from msgspec import Struct

from console.model.errors import CannotProceed
from console.model.silence import Silence

VERSION = 1
MOST_BYTES = 2**20
_HINT = "Each silence needs a code and a reason. It can also have a kind, namespace, name and cluster."


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = VERSION
    silences: tuple[Silence, ...] = ()
    theme: str = ""  # Until another is chosen in the console.


class _Loader(yaml.BaseLoader):
    """Every scalar stays text, so that a namespace may be called 2024 or `no`."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        # A second `silences:`, or a missing dash, would otherwise silently drop the first.
        names = set()
        for name, _ in node.value:
            if isinstance(name.value, str):
                if name.value in names:
                    raise ValueError(f"line {name.start_mark.line + 1} repeats the key `{name.value}`")
                names.add(name.value)
        return super().construct_mapping(node, deep)


def config_folder() -> Path:
    return platformdirs.user_config_path("olmconsole")


def load_settings(path: str | None = None) -> Settings:
    """Only a file that was asked for by name has to exist."""
    file = Path(path).expanduser() if path else config_folder() / "config.yaml"
    try:
        with file.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise ValueError("it is larger than the limit of 1 MiB")
        document = yaml.load(data, _Loader) or {}
        if isinstance(document, dict):
            if (version := document.get("version", str(VERSION))) != str(VERSION):
                version = version if isinstance(version, str) else "unknown"
                raise CannotProceed(f"{file} has version {version}, but this olmconsole reads only version {VERSION}.")
            document = {name: value for name, value in document.items() if value != ""}
        settings = msgspec.convert(document, Settings, strict=False)
    except OSError as error:
        if path is None and isinstance(error, FileNotFoundError | NotADirectoryError):
            return Settings()
        raise CannotProceed(f"Cannot read the config file {file}: {error.strerror}.") from None
    except RecursionError:
        raise CannotProceed(f"Cannot read the config file {file}: it is nested too deeply.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        hint = "A pattern that starts with * needs quotes." if "alias" in str(error) else ""
        raise CannotProceed(f"Cannot read the config file {file}: line {line}: {error.problem}.", hint) from None
    except (ValueError, yaml.YAMLError) as error:
        raise CannotProceed(f"Cannot read the config file {file}: {' '.join(str(error).split())}.", _HINT) from None
    for silence in settings.silences:
        if not silence.reason.strip():
            raise CannotProceed(f"The silence for {silence.code} in {file} needs a reason.", _HINT)
    return settings
