"""A container's log from a must-gather, read only when someone asks for it."""

import io
from collections.abc import Iterator, Sequence

from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.sources.files.inputs import Input, Shape
from console.sources.files.layout import log_pattern
from console.sources.files.members import members

_LONGEST_LINE = 65536


class GatheredLog:
    def __init__(self, inputs: Sequence[Input], pod: Key, container: str, *, previous: bool) -> None:
        self._inputs = inputs
        self._pattern = log_pattern(pod, container, previous=previous)
        self._wanted = f"{'previous ' if previous else ''}log of container {container} in {pod}"
        self._closed = False

    def __iter__(self) -> Iterator[str]:
        for input in self._inputs:
            with input.named_errors():
                if input.shape is Shape.TEXT:
                    continue
                with members(input, logs=True) as files:
                    for member in files:
                        if self._closed:
                            return
                        if self._pattern.fullmatch(member.name):
                            with io.TextIOWrapper(member.open(), "utf-8", errors="replace") as text:
                                while not self._closed and (line := text.readline(_LONGEST_LINE)):
                                    yield line.removesuffix("\n")
                                    self._wanted = ""
                            if not self._wanted:
                                return
        raise CannotProceed(
            f"These files contain no {self._wanted}.",
            "A must-gather has logs only for OpenShift's own namespaces. For others, run `oc adm inspect ns/NAME`.",
        )

    def close(self) -> None:
        self._closed = True
