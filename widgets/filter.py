"""The filter and problems-only, applied to trees and findings alike."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from console.graph.nodes import Forest, Node
from console.model.findings import Finding
from console.model.kinds import Key, short_kind


class Filter(NamedTuple):
    words: str = ""
    problems_only: bool = False

    @property
    def label(self) -> str:
        parts = ("problems only" if self.problems_only else "", f"/{self.words}" if self.words else "")
        return " ".join(filter(None, parts))

    def passes(self, finding: Finding) -> bool:
        wanted = finding.counts or not self.problems_only
        return wanted and self._matches(finding.object.key, finding.code, finding.message)

    def apply(self, forest: Forest) -> tuple[Forest, set[Key]]:
        """Return the filtered trees, and the nodes that must be expanded to show the matches."""
        if not any(self):
            return forest, set()
        ancestors: set[Key] = set()
        parts = (forest.roots, forest.catalogs, forest.groups)
        return Forest(*(self._filtered(part, ancestors, matched=False) for part in parts)), ancestors

    def _filtered(self, nodes: Iterable[Node], ancestors: set[Key], *, matched: bool) -> tuple[Node, ...]:
        kept = []
        for node in nodes:
            if self.problems_only and node.worst is None:
                continue
            matches = matched or self._matches(node.key, node.status, *(finding.code for finding in node.findings))
            children = self._filtered(node.children, ancestors, matched=matches)
            if matches or children:
                wanted = matches and node.copies and (node.copies.flagged or not self.problems_only)
                kept.append(structs.replace(node, children=children, copies=node.copies if wanted else None))
            if children and not matches:
                ancestors.add(node.key)
        return tuple(kept)

    def _matches(self, key: Key, *more: str) -> bool:
        searched = " ".join((key.kind, short_kind(key.kind), key.path, *more)).lower()
        return all(word in searched for word in self.words.lower().split())
