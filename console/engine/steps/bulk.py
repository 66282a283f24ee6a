from collections import Counter
from collections.abc import Iterable, Iterator

from console.engine.steps.context import StepContext
from console.engine.steps.step import Applied, Step, StepType
from console.engine.steps.wait import MOST_SHOWN, more
from console.model.cluster import Access, Cluster
from console.model.text import count, listing

_SAMPLE = 25


class Bulk(StepType, frozen=True):
    """Many steps shown as one, with progress and at a limited rate. Each is journalled and undone by itself."""

    steps: tuple[Step, ...]
    per_second: float = 10

    def apply(self, context: StepContext) -> None:
        raise TypeError("The executor applies its steps.")

    def dry_run(self, cluster: Cluster) -> bool:
        raise TypeError("Pre-flight tries a sample of its steps.")

    def inverse(self, applied: Applied) -> Iterable[Step]:
        raise TypeError("Undo inverts those of its steps that wrote.")

    def permissions(self) -> Iterable[Access]:
        return (needed for step in self.steps for needed in step.needs())

    def headline(self) -> str:
        return super().headline() + (f" ({count(len(self.steps), 'object')})" if self.title else "")

    def describe(self) -> str:
        if len(self.steps) == 1:
            return self.steps[0].describe()
        verbs = Counter(type(step).__name__.lower() for step in self.steps)
        return listing(f"{verb} {count(number, 'object')}" for verb, number in verbs.items()).capitalize()

    def diff(self) -> list[str]:
        shown = (line for step in self.steps[:MOST_SHOWN] for line in (f" # {step.headline()}", *step.diff()))
        return [*shown, *more(len(self.steps))]

    def kubectl(self) -> str:
        return "\n".join(step.commands() for step in self.steps)


def singles(steps: Iterable[Step], first: int = 1) -> Iterator[tuple[str, Step]]:
    """Each with its number as the journal has it: "3", or "3.17" within a bulk step."""
    for number, step in enumerate(steps, first):
        if isinstance(step, Bulk):
            yield from ((f"{number}.{inner}", part) for inner, part in enumerate(step.steps, 1))
        else:
            yield str(number), step


def sampled(steps: Iterable[Step]) -> list[Step]:
    """Only the first of a bulk step's objects are looked at beforehand. Each is checked again in its turn."""
    return [part for step in steps for part in (step.steps[:_SAMPLE] if isinstance(step, Bulk) else (step,))]
