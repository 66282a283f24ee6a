"""Folds sentences that repeat each other, such as the same warning about 17 CRDs."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from console.model.text import listing

# A number, a quoted word, a kind, or a name with a dot, a slash or a hyphen in it. Ordinary words never match, so
# "is deleted" and "is kept" are never folded together.
_NAME = re.compile(r"""\d|\w[./-]\w|^["']|^[A-Z][a-z]""")
_FEWEST_TO_FOLD = 3
_MOST_NAMES = 20


class Folded(NamedTuple):
    text: str
    others: Sequence[str]  # The names in the sentences that `text` stands for.

    @property
    def other_names(self) -> str:
        return listing(self.others, _MOST_NAMES)

    def __str__(self) -> str:
        return f"{self.text} (Similarly for {self.other_names}.)" if self.others else self.text


def fold(sentences: Iterable[str]) -> list[Folded]:
    """Drop duplicates, and keep only the first of the sentences that differ in nothing but names."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for sentence in dict.fromkeys(sentences):
        words = enumerate(sentence.split())
        groups.setdefault(tuple("" if at and _NAME.search(word) else word for at, word in words), []).append(sentence)
    return [folded for group in groups.values() for folded in _fold_group(group)]


def _fold_group(group: list[str]) -> list[Folded]:
    # The first position at which every sentence has a different name says what each sentence is about.
    positions = zip(*(sentence.split() for sentence in group), strict=True)
    names = next((words for words in positions if len(set(words)) == len(group) and not words[0].isdigit()), None)
    if names is None or len(group) < _FEWEST_TO_FOLD:
        return [Folded(sentence, ()) for sentence in group]
    return [Folded(group[0], [name.strip(".,:;") for name in names[1:]])]
