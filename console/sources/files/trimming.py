"""Cuts from an object's YAML, before it is parsed, the bulk that would be dropped afterwards.

Copies and CRDs are most of a must-gather's OLM files. `oc` writes block style with fixed indentation, so a
block ends at the next line that is indented no further. InputText in any other style is left as it is.
"""

import re

from console.model import kinds

_SPEC = re.compile(rb"\nspec:\n(?= )")
_MARGIN = re.compile(rb"\n[^ \n]")
_VERSION = re.compile(rb"\n  version: [^\n]+")
_COPY = re.compile(rb"\n(?:    olm\.copiedFrom: |  reason: Copied\n)")
_COPY_BULK = re.compile(rb"\n(?:    alm-examples: \|-?(?:\n     [^\n]*|\n(?=\n))+|  conditions:(?:\n  [ -][^\n]*)+)")
_SCHEMA = re.compile(rb"\n( +)openAPIV3Schema:(?=\n)")


def trimmed(kind: str, data: bytes) -> bytes:
    if b"\nitems:" in data or b"\n---" in data:
        return data
    if kind == kinds.CSV and (spec := _SPEC.search(data)):
        end = margin.start() if (margin := _MARGIN.search(data, spec.end())) else len(data)
        before, after = data[: spec.start()], data[end:]
        if _COPY.search(before) or _COPY.search(after):
            version = _VERSION.search(data, spec.start(), end)
            return _COPY_BULK.sub(b"", before + b"\nspec:" + (version[0] if version else b"") + after)
    if kind == kinds.CRD:
        while schema := _SCHEMA.search(data):
            sibling = re.compile(rb"\n {0,%d}[^ \n]" % len(schema[1])).search(data, schema.end())
            data = data[: schema.end()] + b" {}" + (data[sibling.start() :] if sibling else b"\n")
    return data
