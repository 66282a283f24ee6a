"""The log of one container, from any source."""

from collections.abc import Iterator
from typing import Protocol


class LogStream(Protocol):
    """Lines without their line ends. Iterating blocks, and may raise CannotProceed."""

    def __iter__(self) -> Iterator[str]: ...

    def close(self) -> None:
        """End the iteration, from any thread."""
