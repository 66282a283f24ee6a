"""The rows that need no cluster: a must-gather, and --help."""

import random
import subprocess
import sys
import tarfile

import yaml

from benchmarks import operators
from benchmarks.figures import Figure, compared_costs
from benchmarks.processes import OLMCONSOLE, median_of, run
from console.model.kinds import KINDS
from console.model.parsing import key_of
from tests import builders as b

# BaseLoader is its fastest, and the only one that takes a bare `=`.
_PEER = """
import pathlib, sys, yaml
files = [path for path in pathlib.Path(sys.argv[1]).rglob("*.yaml") if path.parts.count("operators.coreos.com")]
kept = [list(yaml.load_all(path.read_bytes(), yaml.CBaseLoader)) for path in files]
print(len(kept))
"""


def must_gather(_, settings):
    given = [(f"`check --from` {folder.name}", folder) for folder in settings.must_gathers]
    for work, folder in [("`check --from` a made-up must-gather", made_up_must_gather(settings)), *given]:
        ours = median_of(settings.runs, lambda folder=folder: _check(folder))
        theirs = median_of(settings.runs, lambda folder=folder: run([sys.executable, "-c", _PEER, folder]))
        peer = f"PyYAML, {int(theirs.output):,} files"
        yield from compared_costs(work, ours, theirs, peer, time=1, memory=0.5)


def archive(_, settings):
    folder, packed = made_up_must_gather(settings), settings.scratch / "must-gather.tar.gz"
    with tarfile.open(packed, "w:gz", compresslevel=1) as tar:
        tar.add(folder, folder.name)
    for name, path, opened in (("logs opened in a folder", folder, "logs"), ("files unpacked", packed, "written")):
        count = int(run([sys.executable, "-c", _AUDITED, opened, "check", "--from", path]).output.split()[-1])
        yield Figure(f"`check --from`, {name}", str(count), "", "", "0", count == 0)


_AUDITED = """
import os, sys
which, seen = sys.argv.pop(1), []
def audit(event, arguments):
    if event == "open" and "__pycache__" not in (name := str(arguments[0])):
        seen.extend([name] * bool(name.endswith(".log") if which == "logs" else arguments[2] & os.O_CREAT))
sys.addaudithook(audit)
from console.cli.main import olmconsole
olmconsole([*sys.argv[1:], "--fail-on", "never"], standalone_mode=False)
print(len(seen))
"""


def help_imports(*_):
    command = [sys.executable, "-X", "importtime", OLMCONSOLE, "--help"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    heavy = {line.split("|")[-1].strip().partition(".")[0] for line in lines} & {"textual", "kubernetes"}
    yield Figure("`--help` imports", ", ".join(heavy) or "neither", "", "", "no Textual or kubernetes", not heavy)


def _check(path):
    return run([OLMCONSOLE, "check", "--from", path, "--fail-on", "never"])


def made_up_must_gather(settings):
    """The large cluster's operators in a quarter of its namespaces, with a log in each."""
    root = settings.scratch / "must-gather"
    if root.exists():
        return root
    namespaces = [f"team-{number:04}" for number in range(settings.namespaces // 4)]
    for number in range(15):
        csv = operators.original(number)
        for document in (csv, *operators.around(number, csv), *(operators.copy(csv, each) for each in namespaces)):
            key = key_of(document)
            scope = f"namespaces/{key.namespace}" if key.namespace else "cluster-scoped-resources"
            path = root / "image" / scope / (KINDS[key.kind].group or "core") / KINDS[key.kind].plural
            _write(path / f"{key.name}.yaml", yaml.dump(document, Dumper=yaml.CSafeDumper))
    for name in namespaces:
        folder = root / "image" / "namespaces" / name
        _write(folder / f"{name}.yaml", yaml.dump(b.namespace(name)))
        _write(folder / "pods/app/app/app/logs/current.log", random.randbytes(250_000).hex("\n", 40))
    return root


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
