from collections.abc import Iterable, Iterator

from console.engine import shell
from console.engine.documents import absence
from console.engine.permissions import access
from console.engine.steps.context import Changed, StepContext
from console.engine.steps.step import Applied, Irreversible, StepType
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Ref
from console.model.text import listing, one_line


class Rerun(StepType, frozen=True):
    """Have OLM run some steps of a complete InstallPlan again. It skips those that are marked as done."""

    plan: Ref
    steps: tuple[tuple[int, Key], ...]  # Each one's place in `status.plan`, and what it creates.

    @property
    def objects(self) -> list[Key]:
        return list(dict.fromkeys(key for _, key in self.steps))

    def subject(self) -> Ref:
        return self.plan

    def required(self) -> Ref:
        return self.plan

    def apply(self, context: StepContext) -> None:
        def changes_for(document: Json | None) -> Json | None:
            if fault := absence(self.plan, document):
                raise Changed(fault)
            # OLM would overwrite an object that someone has put back meanwhile.
            absent = [place for place, key in self.steps if context.cluster.get(key) is None]
            return _reopened(document, absent) if absent else None

        context.patch(self.plan.key, changes_for, status=True)

    def dry_run(self, cluster: Cluster) -> bool:
        changes = _reopened(cluster.get(self.plan.key), [place for place, _ in self.steps])
        return bool(cluster.patch(self.plan.key, changes, status=True, dry_run=True))

    def inverse(self, applied: Applied) -> Iterator[Irreversible]:
        present = (key for key in self.objects if applied.cluster.get(key))
        return (
            Irreversible("{} is kept, because OLM created it again and the operator needs it.", key) for key in present
        )

    def irreversible(self) -> Irreversible:
        return Irreversible("The objects that OLM creates from {} are not removed by undo.", self.plan.key)

    def permissions(self) -> Iterable[Access]:
        reads = (access("get", key) for key in (self.plan.key, *self.objects))
        return *reads, access("patch", self.plan.key, "status")

    def describe(self) -> str:
        return f"Make {self.plan.key} create {listing(map(str, self.objects))} again"

    def diff(self) -> list[str]:
        return [one_line(f"+{key}") for key in self.objects]

    def kubectl(self) -> str:
        operations = [{"op": "add", "path": "/status/phase", "value": "Installing"}]
        for place, key in self.steps:
            operations += (
                {"op": "test", "path": f"/status/plan/{place}/resource/name", "value": key.name},
                {"op": "add", "path": f"/status/plan/{place}/status", "value": "Unknown"},
            )
        changes = f"[{','.join(map(shell.as_json, operations))}]"
        return shell.kubectl("patch", self.plan.key, "--subresource=status", "--type=json", "-p", changes)


def _reopened(plan: Json | None, places: list[int]) -> Json:
    """With its old start time, OLM would give up at the first error."""
    steps = enumerate(Fields(plan).at("status").each("plan"))
    reset = [step.raw | {"status": "Unknown"} if place in places else step.raw for place, step in steps]
    return {"status": {"phase": "Installing", "startTime": None, "plan": reset}}
