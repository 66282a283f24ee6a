"""Kubeconfig files, merged as kubectl does it: the client would take the last `current-context`. Only ever read."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from console.model.errors import CannotProceed
from console.model.fields import Fields


@dataclass(frozen=True)
class ConfigEntry:
    """A cluster, a user or a context, with the folder from which its relative paths start."""

    fields: Fields = field(default_factory=lambda: Fields({}), repr=False)
    folder: Path = Path()

    def path(self, name: str) -> Path | None:
        return self.folder / self.fields.text(name) if self.fields.text(name) else None


@dataclass
class Kubeconfig:
    searched: list[Path]
    current: str = ""
    contexts: dict[str, ConfigEntry] = field(default_factory=dict)
    clusters: dict[str, ConfigEntry] = field(default_factory=dict)
    users: dict[str, ConfigEntry] = field(default_factory=dict)


def contexts(kubeconfig: str | None = None) -> list[str]:
    return sorted(load_kubeconfig(kubeconfig).contexts)


def load_kubeconfig(explicit: str | None) -> Kubeconfig:
    """The first file to set `current-context`, or to define a name, wins."""
    listed = [explicit] if explicit else (os.environ.get("KUBECONFIG") or "~/.kube/config").split(os.pathsep)
    merged = Kubeconfig([Path(name).expanduser() for name in listed if name])
    for path in merged.searched:
        document = _read(path, required=bool(explicit))
        merged.current = merged.current or document.text("current-context")
        sections = (("context", merged.contexts), ("cluster", merged.clusters), ("user", merged.users))
        for section, entries in sections:
            for named in document.each(f"{section}s"):
                entries.setdefault(named.text("name"), ConfigEntry(named.at(section), path.absolute().parent))
    return merged


def _read(path: Path, *, required: bool) -> Fields:
    try:
        document = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not required:
            return Fields({})
        raise CannotProceed(f"Cannot read the kubeconfig {path}: {error.strerror}.") from None
    except (yaml.YAMLError, ValueError) as error:
        # The parser's own message quotes the line, which may hold a token.
        mark = getattr(error, "problem_mark", None)
        where = f" (line {mark.line + 1})" if mark else ""
        raise CannotProceed(f"The kubeconfig {path} is not valid YAML{where}.") from None
    if not isinstance(document, dict | None):
        raise CannotProceed(f"{path} is not a kubeconfig file.")
    return Fields(document)
