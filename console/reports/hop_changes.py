"""What one hop of an upgrade changes: a count of everything, and in full whatever may need a decision."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from console.preview.result import Difference, OperatorPreview, Section
from console.reports.lines import Line, Tone

_TONES = {"+": Tone.GOOD, "-": Tone.ERROR, "~": Tone.WARNING, "!": Tone.WARNING}
_VERBS = {"+": "added", "~": "changed", "-": "removed", "!": "overwritten"}
_NOUNS = {
    Section.PERMISSIONS: "Permission",
    Section.CRDS: "CRD",
    Section.WEBHOOKS: "Webhook",
    Section.REQUIREMENTS: "Dependency",
}
_MOST_EXAMPLES = 3


def change_lines(operator: OperatorPreview, *, verbose: bool) -> Iterator[Line]:
    if not operator.bundle_read:
        yield Line("Unknown, because the bundle could not be read.", Tone.WARNING)
    elif not operator.differences:
        yield Line("No change to images, permissions, CRDs or webhooks.", Tone.MUTED)
    elif verbose:
        for title, differences in groupby(operator.differences, lambda difference: difference.section):
            yield Line(title, Tone.HEADING)
            yield from (Line(found.text, _TONES[found.sign], found.sign, 1) for found in differences)
    else:
        yield Line(_counts(operator.differences))
        notable = (found for found in operator.differences if _is_notable(found, is_upgrade=bool(operator.old_csv)))
        for group in _by_subject(notable).values():
            for sign, verb in _VERBS.items():
                yield from _examples([found for found in group if found.sign == sign], verb)


def _by_subject(differences: Iterable[Difference]) -> dict[str, list[Difference]]:
    groups: dict[str, list[Difference]] = {}
    for difference in differences:
        groups.setdefault("CRD fields" if difference.crd_field else difference.section, []).append(difference)
    return groups


def _counts(differences: Sequence[Difference]) -> str:
    sentences = []
    for subject, group in _by_subject(differences).items():
        signs = Counter[str](difference.sign for difference in group)
        counts = ", ".join(f"{signs[sign]:,} {verb}" for sign, verb in _VERBS.items() if signs[sign])
        sentences.append(f"{subject}: {counts}.")
    return " ".join(sentences)


def _is_notable(difference: Difference, *, is_upgrade: bool) -> bool:
    """Return whether it can lose data, widen the operator's access, or affect other workloads."""
    if difference.crd_field:
        return difference.sign == "-"
    if difference.section in (Section.CRDS, Section.REQUIREMENTS):
        return is_upgrade or difference.sign != "+"
    if difference.section is Section.PERMISSIONS:
        return difference.sign != "-"
    if difference.section is Section.OBJECTS:
        return difference.sign != "+"
    return difference.section is Section.WEBHOOKS


def _examples(differences: Sequence[Difference], verb: str) -> Iterator[Line]:
    # Every object that is overwritten is named, because someone's edits to it are lost.
    lists_all = len(differences) <= _MOST_EXAMPLES + 1 or differences[0].sign == "!"
    for difference in differences if lists_all else differences[:_MOST_EXAMPLES]:
        noun = "CRD field" if difference.crd_field else _NOUNS.get(difference.section)
        yield Line(f"{noun}: {difference.text}" if noun else difference.text, _TONES[difference.sign], difference.sign)
    if not lists_all:
        yield Line(f"and {len(differences) - _MOST_EXAMPLES:,} more {verb}", Tone.MUTED, indent=1)
