"""What validation reports."""

from typing import NamedTuple


class Problem(NamedTuple):
    """A rule that a value breaks, or may break. The text never quotes the value, which may be a credential."""

    text: str
    certain: bool = True


def unless(met: bool | None, demand: str) -> list[Problem]:
    """No problem if the demand is met, and an uncertain one if that is not known."""
    if met is None:
        return [Problem(f"may or may not {demand}", certain=False)]
    return [] if met else [Problem(f"must {demand}")]
