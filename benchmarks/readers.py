"""Each reader of our own, against the library call that would replace it."""

import json
import sys

from benchmarks import operators
from benchmarks.figures import compared, compared_costs
from benchmarks.offline import made_up_must_gather
from benchmarks.processes import median_of, run

_IMPORTS = """
import json, msgspec, sys
from console.kube.pages import pieces
from console.sources.files.documents import values
from console.sources.files.text import InputText
class List(msgspec.Struct):
    items: list[msgspec.Raw]
file = open(sys.argv[1], "rb")
"""
# The leanest that a library offers: the text is held whole, and one item at a time is decoded.
_WHOLE = "for item in msgspec.json.decode(file.read(), type=List).items: msgspec.json.decode(item)"
_PAGES = "for piece in pieces(iter(lambda: file.read(65536), b'')): pass"
_VALUES = "for value in values(InputText(file)): pass"
_CHECK = """
import sys
from console.cli.main import olmconsole
from console.sources.files import folders
if sys.argv[2] == "whole":
    folders.trimmed = lambda kind, data: data
olmconsole(["check", "--from", sys.argv[1], "--fail-on", "never"])
"""


def streaming(_, settings):
    path, originals = settings.scratch / "copies.json", [operators.original(number) for number in range(15)]
    copies = [operators.copy(csv, f"team-{number:04}") for number in range(settings.namespaces) for csv in originals]
    path.write_text(json.dumps({"items": copies, "metadata": {}}, separators=(",", ":")))
    whole, pages, values = (_cost(settings, _IMPORTS + program, path) for program in (_WHOLE, _PAGES, _VALUES))
    for name, cost in (("pages.py", pages), ("json_values.py", values)):
        work = f"`{name}` on a list of {path.stat().st_size / 1e6:.0f} MB"
        yield from compared_costs(work, cost, whole, "msgspec", time=None, memory=0.25)


def trimming(_, settings):
    trimmed, whole = (_cost(settings, _CHECK, made_up_must_gather(settings), how) for how in ("trimmed", "whole"))
    yield compared(
        "`check --from` a must-gather, with `trimming.py`", trimmed.seconds, whole.seconds, "s", "without", 0.67
    )


def _cost(settings, program, *arguments):
    return median_of(settings.runs, lambda: run([sys.executable, "-c", program, *arguments]))
