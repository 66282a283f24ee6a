from collections.abc import Iterable, Iterator
from typing import Self

from console.engine import shell
from console.engine.documents import absence, agrees, containers_of, diff_lines, ref_of
from console.engine.permissions import accesses
from console.engine.steps.context import Changed, StepContext
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Ref


class SetEnv(StepType, frozen=True):
    """Set a variable in every container of a Deployment, whatever another writer has just made of it."""

    target: Ref
    name: str
    values: dict[str, str | None]  # By container. None removes the variable.
    before: dict[str, str | None]

    @classmethod
    def of(cls, deployment: Json, name: str, value: str, why: str) -> Self:
        before = env_values(deployment, name)
        return cls(ref_of(deployment), name, dict.fromkeys(before, value), before, why=why)

    def subject(self) -> Ref:
        return self.target

    def required(self) -> Ref | None:
        return self.target if self.target.uid else None

    def apply(self, context: StepContext) -> None:
        def changes_for(document: Json | None) -> Json | None:
            if fault := absence(self.target, document):
                raise Changed(fault)
            changes = _with_containers([self._edit(container) for container in containers_of(document)])
            return None if agrees(document or {}, changes) else changes

        context.patch(self.target.key, changes_for)

    def _edit(self, container: Fields) -> Json:
        """The variable keeps its place: a reordering alone would roll the pods."""
        if container.text("name") not in self.values:
            return container.raw
        value, env = self.values[container.text("name")], container.each("env")
        place = next((number for number, variable in enumerate(env) if variable.text("name") == self.name), len(env))
        others = [variable.raw for variable in env if variable.text("name") != self.name]
        others[place:place] = [] if value is None else [{"name": self.name, "value": value}]
        return container.raw | {"env": others} if others or env else container.raw

    def dry_run(self, cluster: Cluster) -> bool:
        containers = [self._edit(container) for container in containers_of(cluster.get(self.target.key))]
        return bool(cluster.patch(self.target.key, _with_containers(containers), dry_run=True))

    def inverse(self, applied: Applied) -> Iterator[Step | Irreversible]:
        present = applied.cluster.get(self.target.key)
        if present is None or absence(self.target, present):
            yield Irreversible("{} was deleted or replaced after the run.", self.target.key)
        elif (values := env_values(present, self.name)) != self.before:
            yield SetEnv(self.target, self.name, self.before, values, why="Restores the values from before the run.")

    def overwrites(self) -> Iterable[Key]:
        return (self.target.key,)

    def irreversible(self) -> Irreversible:
        return Irreversible("The pods of {} are replaced, which cannot be undone.", self.target.key)

    def permissions(self) -> Iterable[Access]:
        return accesses(self.target.key, "get", "patch")

    def describe(self) -> str:
        return f"Set {self.name} in {self.target.key}"

    def diff(self) -> list[str]:
        def shown(values: dict[str, str | None]) -> Json:
            return {"containers": {container: {self.name: value} for container, value in values.items()}}

        return diff_lines(shown(self.before), shown(self.values))

    def kubectl(self) -> str:
        def variable(value: str | None) -> Json:
            return {"name": self.name} | (
                {"$patch": "delete"} if value is None else {"value": value, "valueFrom": None}
            )

        changes = _with_containers([{"name": name, "env": [variable(value)]} for name, value in self.values.items()])
        return shell.kubectl("patch", self.target.key, "--type=strategic", "-p", shell.as_json(changes))


def env_values(deployment: Json, name: str) -> dict[str, str | None]:
    """By container. A `valueFrom` shows as the empty string."""
    return {
        container.text("name"): {entry.text("name"): entry.text("value") for entry in container.each("env")}.get(name)
        for container in containers_of(deployment)
    }


def _with_containers(containers: list[Json]) -> Json:
    return {"spec": {"template": {"spec": {"containers": containers}}}}
