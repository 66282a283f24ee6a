"""The theme last chosen in the console. It has a file of its own, so the user's is never rewritten."""

import os
from contextlib import suppress

import msgspec
from msgspec import Struct

from console.config.settings import config_folder

_FILE = "theme.json"


class _Remembered(Struct):
    version: int
    theme: str


def remembered_theme() -> str:
    try:
        return msgspec.json.decode((config_folder() / _FILE).read_bytes(), type=_Remembered).theme
    except (OSError, ValueError):
        return ""


def remember_theme(name: str) -> None:
    """A home folder that cannot be written to is no reason to interrupt an incident."""
    with suppress(OSError):
        config_folder().mkdir(parents=True, exist_ok=True)
        draft = config_folder() / f"{_FILE}.{os.getpid()}"
        draft.write_bytes(msgspec.json.encode(_Remembered(1, name)))
        draft.replace(config_folder() / _FILE)
