"""Makes dumps, must-gathers and recordings, and reads them back."""

import io
import json
import tarfile
import zipfile
from contextlib import closing

import yaml

from console.model.clock import format_time
from console.model.kinds import KINDS
from console.model.parsing import key_of
from console.session.session import Session
from console.sources.files.source import FileSource
from tests.builders import NOW

ROOT = "must-gather.local.1/registry-example-gather"


def listed(*documents, kind="List"):
    return {"apiVersion": "v1", "items": list(documents), "kind": kind, "metadata": {"resourceVersion": ""}}


def as_yaml(*documents):
    return yaml.dump_all(documents, Dumper=yaml.CSafeDumper, explicit_start=len(documents) > 1)


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def folder_of(kind, namespace=None):
    scope = f"namespaces/{namespace}" if namespace else "cluster-scoped-resources"
    return f"{ROOT}/{scope}/{KINDS[kind].group or 'core'}/{KINDS[kind].plural}"


def gathered(*documents):
    """A file for each object, where `oc` puts it."""
    by_key = {key_of(document): document for document in documents}
    return {f"{folder_of(key.kind, key.namespace)}/{key.name}.yaml": as_yaml(by_key[key]) for key in by_key}


def gathered_list(kind, namespace, *documents):
    return {f"{folder_of(kind, namespace)}.yaml": as_yaml(listed(*documents, kind=f"{kind}List"))}


def packed(folder, files, form="folder"):
    path = folder / f"gather.{form}"
    if form == "folder":
        for name, text in files.items():
            saved(path / name, text)
    elif form == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    else:
        with tarfile.open(path, f"w:{form[4:]}") as archive:
            for name, text in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(text.encode())
                archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def event(seconds, type, document):
    time = {} if seconds is None else {"time": format_time(NOW + seconds, precise=True)}
    return time | {"type": type, "object": document}


def as_lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


class Loaded:
    """What the pipeline makes of these paths."""

    def __init__(self, *paths, observers=()):
        self.events = []
        with closing(Session(FileSource([str(path) for path in paths]))) as session:
            for observer in (lambda event, store: self.events.append(event), *observers):
                session.observe(observer)
            session.load()
            self.snapshot, self.document = session.snapshot(), session.stored
        self.notices = "\n".join(self.snapshot.notices)

    def of_type(self, type):
        return [event for event in self.events if isinstance(event, type)]

    @property
    def records(self):
        records = {}
        for event in self.events:
            if hasattr(event, "record"):
                records[event.record.key] = None if event.type == "DELETED" else event.record
        return {key: record for key, record in records.items() if record}

    @property
    def names(self):
        return sorted(key.name for key in self.records)

    def coverage(self, kind):
        return {covered.namespace: covered.status.value for covered in self.snapshot.coverage if covered.kind == kind}
