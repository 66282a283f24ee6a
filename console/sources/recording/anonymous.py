"""Keeps the user's name and the server's address out of a recording, as those get attached to tickets."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec import structs

from console.model import names
from console.model.events import Covered, Read, SourceInfo
from console.model.fields import Fields, Json
from console.model.masking import MASK

_REQUESTER = "openshift.io/requester"
# The server's own words name the user, ours name the server, and a login plugin's may say anything.
_ERRORS = (Read.FORBIDDEN, Read.FAILED, Read.STALE)
_QUOTED_USER = re.compile(rb'(?<=User \\")(?!system:serviceaccount:)[^"\\]+')


def anonymous_name(source: SourceInfo) -> str:
    """`oc login` names a context NAMESPACE/SERVER/USER, and kubeadm and eksctl USER@CLUSTER."""
    host = urlsplit(source.server).hostname or ""
    telling = filter(None, ("/", "@", ":", source.user, host, host.replace(".", "-")))
    named_by_login = source.type in ("cluster", "recording")
    return "cluster" if named_by_login and any(part in source.name for part in telling) else source.name


def anonymous_coverage(covered: Covered) -> Covered:
    return structs.replace(covered, detail="" if covered.status in _ERRORS else without_home(covered.detail))


def anonymous_body(body: bytes, server: str) -> bytes:
    host = urlsplit(server).hostname or ""
    if "." in host:
        body = re.sub(rb"(?<![\w.-])%s(?![\w-])" % re.escape(host.encode()), MASK.encode(), body)
    body = _QUOTED_USER.sub(MASK.encode(), body)
    if b'"User"' not in body and _REQUESTER.encode() not in body:
        return body
    document = Fields(msgspec.json.decode(body, type=Json))
    annotations = document.at("metadata", "annotations").raw
    annotations.pop(_REQUESTER, None)
    for subject in document.each("subjects"):
        if subject.text("kind") == "User" and not subject.text("name").startswith("system:"):
            subject.raw["name"] = MASK
            annotations.pop(names.LAST_APPLIED, None)
    return msgspec.json.encode(document.raw)


def without_home(text: str) -> str:
    return text.replace(f"{Path('~').expanduser()}/", "~/")
