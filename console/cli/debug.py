"""`--debug`: our own loggers, to a file. Those of libraries stay off, as some print tokens."""

import logging
import re
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

from console.model.errors import CannotProceed
from console.model.masking import MASK, masked_text
from console.model.text import printable

_TOKEN = re.compile(r"(?<=Bearer )\S+|(?<=Basic )\S+|sha256~[\w-]+|\beyJ[\w-]+\.[\w.-]+")


class MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(_TOKEN.sub(MASK, masked_text(super().format(record))))


def start_debug_log() -> Path:
    path = platformdirs.user_state_path("olmconsole") / "logs" / "debug.log"
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=20 * 2**20, backupCount=1, encoding="utf-8")
    except OSError as error:
        raise CannotProceed(f"Cannot write the debug log {path}: {error.strerror}.") from None
    handler.setFormatter(MaskingFormatter("%(asctime)s %(levelname)s [%(threadName)s] %(name)s: %(message)s"))
    for logger in map(logging.getLogger, ("console", "widgets")):
        logger.handlers = [handler]
        logger.setLevel(logging.DEBUG)
    return path
