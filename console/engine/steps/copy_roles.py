from collections.abc import Iterable, Iterator

from console.engine import shell
from console.engine.conditions import Exists, first_unmet
from console.engine.dependents import owner_selector
from console.engine.documents import creatable, csv_reference, with_metadata
from console.engine.permissions import accesses
from console.engine.steps.context import StepContext
from console.engine.steps.create import Create
from console.engine.steps.step import Applied, Step, StepType
from console.engine.updates import Stop
from console.model import kinds, names
from console.model.cluster import Access, Cluster
from console.model.csv import Csv
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.record import Ref
from console.model.text import one_line
from console.olm.v0.targets import ALL

_CLUSTER_KINDS = {kinds.ROLE: kinds.CLUSTER_ROLE, kinds.ROLE_BINDING: kinds.CLUSTER_ROLE_BINDING}
_VIEW_NAMESPACES = {"apiGroups": [""], "resources": ["namespaces"], "verbs": ["get", "list", "watch"]}
_COPY_TIMEOUT = 120.0


class CopyRoles(StepType, frozen=True):
    """Extend a CSV's Roles to its target namespaces as OLM does, which OLM omits while a bridge grants as much.

    For a version that was not installed before, so that the backup has nothing to restore.
    """

    csv: Key
    targets: tuple[str, ...]  # As they were when the plan was made, for pre-flight and the script.

    def apply(self, context: StepContext) -> None:
        cluster = context.cluster
        if not isinstance(csv := parse_record(cluster.get(self.csv)), Csv):
            raise Stop(f"{self.csv} does not exist, so the temporary copies of its RBAC were not removed.")
        targets = [target for target in csv.targets or self.targets if target != csv.namespace]
        copies = [Exists(Ref(self.csv._replace(namespace=target))) for target in targets if target]
        context.pacer.wait(
            "OLM to copy the CSV to its target namespaces",
            lambda: first_unmet(cluster, copies),
            _COPY_TIMEOUT,
            optional=True,
        )
        for kind in _CLUSTER_KINDS:
            for original in cluster.list(kind, csv.namespace, self._selector):
                for target in targets:
                    Create(self._copy(original, target), if_absent=True, why="").apply(context)
                    context.wrote, context.uid = True, ""

    @property
    def _selector(self) -> str:
        return owner_selector(self.csv)

    def _copy(self, original: Json, target: str) -> Json:
        document, kind = creatable(original), key_of(original).kind
        if target:
            labels = document["metadata"]["labels"] | {names.OWNER_NAMESPACE: target}
            labels[names.COPIED_FROM] = self.csv.namespace
            owners = [csv_reference(self.csv.name)]
            return with_metadata(document, namespace=target, labels=labels, ownerReferences=owners)
        document = with_metadata(document, namespace=None, ownerReferences=None) | {"kind": _CLUSTER_KINDS[kind]}
        if kind == kinds.ROLE:
            return document | {"rules": [*(original.get("rules") or ()), _VIEW_NAMESPACES]}
        return document | {"roleRef": original["roleRef"] | {"kind": kinds.CLUSTER_ROLE}}

    def dry_run(self, cluster: Cluster) -> bool:
        """The Roles do not exist yet. The bridge's own writes, of the same kinds and places, are tried."""
        return False

    def inverse(self, applied: Applied) -> Iterable[Step]:
        """None: they carry OLM's labels, and go with the CSV."""
        return ()

    def permissions(self) -> Iterator[Access]:
        for kind, cluster_kind in _CLUSTER_KINDS.items():
            yield from accesses(Key(kind, self.csv.namespace, ""), "list")
            for target in self.targets:
                yield from accesses(Key(kind if target else cluster_kind, target, ""), "get", "create")

    def describe(self) -> str:
        return f"Copy the Roles of {self.csv.name} to {'all' if self.targets == ALL else 'its target'} namespaces"

    def diff(self) -> list[str]:
        places = (f"in {target}" if target else "as a ClusterRole" for target in self.targets)
        return [one_line(f"+Each Role of {self.csv.name} and its binding, {place}") for place in places]

    def kubectl(self) -> str:
        """kubectl cannot rewrite a list of objects, so this takes jq."""
        listed = f"kubectl get roles,rolebindings -n {shell.word(self.csv.namespace)} -l {shell.word(self._selector)}"
        cleaned = ".items[] | .metadata |= {name, labels}"
        lifted = (
            f'{cleaned} | .kind = "Cluster" + .kind | if .roleRef then .roleRef.kind = "ClusterRole" '
            f"else .rules += [{shell.as_json(_VIEW_NAMESPACES)}] end"
        )
        lines = []
        for target in (target for target in self.targets if target != self.csv.namespace):
            where = f" -n {shell.word(target)}" if target else ""
            program = shell.word(cleaned if target else lifted)
            lines.append(f"{listed} -o json | jq {program} | kubectl apply{where} -f -")
        return "\n".join(lines) or "true"
