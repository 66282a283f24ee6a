"""olm-operator: the queue that takes each original CSV through its phases, and finalizes it."""

from collections.abc import Iterable

from console.demo.cache import CachedObject
from console.demo.controller import OlmOperator
from console.demo.controllers.installer import labelled_for
from console.demo.controllers.phases import Phase, Transition, group_failure
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.olm.v0.replacement import cycle

_PHASES_REMEMBERED = 20
_FINALIZED = (kinds.CLUSTER_ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.VALIDATING_WEBHOOKS, kinds.MUTATING_WEBHOOKS)


class Csvs(OlmOperator):
    WATCHES = (
        kinds.CSV,
        kinds.OPERATOR_GROUP,
        kinds.SUBSCRIPTION,
        kinds.DEPLOYMENT,
        kinds.SERVICE_ACCOUNT,
        kinds.ROLE,
        kinds.ROLE_BINDING,
        *_FINALIZED,
    )
    DELAY = 0.3

    def start(self) -> None:
        self._hung: set[str] = set()  # The namespaces that each hold a worker for ever.

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        return () if names.COPIED_FROM in entry.labels else super().affected(entry, gone=gone)

    def reconcile(self, namespace: str) -> None:
        originals = [csv for csv in self.cache.all(Csv, namespace) if not csv.is_copy]
        groups = self.cache.all(OperatorGroup, namespace)
        for csv in originals:
            if namespace in self._hung or len(self._hung) >= self.world.csv_workers:
                return
            if csv.deleting:
                self._finalize(csv)
            elif csv.phase == "Deleting":
                self.delete(csv.key)
            elif self._walks_for_ever(csv, originals):
                self.log("checking for conflicting crd owners", csv=csv.name, namespace=namespace, phase=csv.phase)
                self._hung.add(namespace)
            elif all(group.updated for group in groups) and not self._enrol(csv, groups):
                self._enter(csv, group_failure(csv, groups) or Transition(self, csv, originals).next())

    def _walks_for_ever(self, csv: Csv, originals: list[Csv]) -> bool:
        faulty = self.world.faulty(Variant.WALKS_FOR_EVER, csv.namespace) and csv.phase == "Pending"
        return faulty and bool(cycle(csv, {neighbour.name: neighbour for neighbour in originals}))

    def _enrol(self, csv: Csv, groups: list[OperatorGroup]) -> bool:
        """Add the finalizer and the group's annotations. True if that changed the CSV."""
        finalizers = list(dict.fromkeys((*csv.meta.finalizers, names.CSV_FINALIZER)))
        metadata: dict[str, object] = {"finalizers": finalizers}
        if len(groups) == 1:
            metadata["annotations"] = {
                names.OPERATOR_GROUP: groups[0].name,
                names.OPERATOR_NAMESPACE: csv.namespace,
                names.TARGET_NAMESPACES: ",".join(groups[0].resolved) if groups[0].resolved else None,
            }
        return self.patch(csv.key, {"metadata": metadata}).record is not csv

    def _enter(self, csv: Csv, new: Phase | None) -> None:
        if new is None:
            return
        status = self.status_of(csv)
        if new.requirements is not None:
            status["requirementStatus"] = new.requirements
        if new[:3] != (csv.phase, csv.reason, csv.message):
            since = status.get("lastTransitionTime") if new.phase == csv.phase else None
            present = {
                "phase": new.phase,
                "reason": new.reason,
                "message": new.message,
                "lastUpdateTime": self.timestamp,
                "lastTransitionTime": since or self.timestamp,
            }
            status |= present
            if new[:2] != (csv.phase, csv.reason):
                status["conditions"] = [*status.get("conditions", ()), present][-_PHASES_REMEMBERED:]
                self.announce(csv, new.reason, new.message, warning=new.phase == "Failed")
            level = "warning" if new.phase == "Failed" else "info"
            self.log(new.message, level, csv=csv.name, namespace=csv.namespace, phase=new.phase)
        self.set_status(csv, status)

    def _finalize(self, csv: Csv) -> None:
        """What cannot have a namespaced owner goes by its labels, even when the delete was to orphan."""
        entry = self.cache.entry(csv.key)
        if entry is None or names.CSV_FINALIZER not in csv.meta.finalizers:
            return
        for kind in _FINALIZED:
            for owned in labelled_for(self.cache, csv.key, kind):
                self.delete(owned.key)
        # OLM puts this one's owner back faster than the collector orphans it.
        self.delete(Key(kinds.OPERATOR_CONDITION, csv.namespace, csv.name))
        self.log("deleted cluster roles, bindings and webhooks", csv=csv.name, namespace=csv.namespace)
        self.drop_finalizer(entry, names.CSV_FINALIZER)
