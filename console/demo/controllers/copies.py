"""olm-operator: a CSV's copies and permissions in the namespaces that its group targets."""

from collections.abc import Iterable

from console.demo.cache import CachedObject
from console.demo.controller import OlmOperator
from console.demo.controllers.installer import labelled_for
from console.demo.controllers.requirements import denied
from console.demo.documents import difference, grant, merged, owned_by, owner_labels, rule
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OlmConfig, OperatorGroup
from console.model.platform import Namespace
from console.model.rbac import RoleBinding
from console.olm.v0.copies import copy_of
from console.olm.v0.targets import ALL, copy_namespaces, is_projected


class CopiedCsvs(OlmOperator):
    """Its unit of work is the namespace of the originals."""

    WATCHES = (
        kinds.CSV,
        kinds.OPERATOR_GROUP,
        kinds.NAMESPACE,
        kinds.OLM_CONFIG,
        kinds.ROLE,
        kinds.ROLE_BINDING,
        kinds.CLUSTER_ROLE,
        kinds.CLUSTER_ROLE_BINDING,
    )
    DELAY = 0.5

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        if entry.key.kind in (kinds.NAMESPACE, kinds.OLM_CONFIG):
            origins = self.cache.namespaces_with(kinds.OPERATOR_GROUP)
            return [origin for origin in origins if not self.world.faulty(Variant.MISSES_NAMESPACES, origin)]
        if names.COPIED_FROM in entry.labels:
            return (entry.labels[names.COPIED_FROM],)
        # OLM cannot see a binding without its label, and so does not notice when one goes.
        seen = entry.key.kind in (kinds.CSV, kinds.OPERATOR_GROUP) or names.MANAGED in entry.labels
        return super().affected(entry, gone=gone) if seen else ()

    def reconcile(self, origin: str) -> None:
        groups = self.cache.all(OperatorGroup, origin)
        targeted = groups[0].resolved if len(groups) == 1 else ()
        disabled = any(config.copies_disabled for config in self.cache.all(OlmConfig))
        wanted = set()
        for csv in self.cache.all(Csv, origin):
            if csv.is_copy or not is_projected(csv):
                continue
            for namespace in sorted(
                copy_namespaces(csv, targeted, self.cache.all(Namespace), copies_disabled=disabled)
            ):
                wanted.add(csv.key._replace(namespace=namespace))
                if not csv.deleting and (copy := self._copy(csv, namespace)) and targeted != ALL:
                    self._clone_roles(csv, copy)
            if targeted == ALL and not csv.deleting:
                self._lift_roles(csv)
        if not self.world.faulty(Variant.KEEPS_COPIES, origin):
            for entry in self.cache.entries(kinds.CSV):
                if entry.labels.get(names.COPIED_FROM) == origin and entry.key not in wanted:
                    self.delete(entry.key)

    def _copy(self, csv: Csv, namespace: str) -> Csv | None:
        """None if the name is taken. Like OLM, this never looks at an existing copy's labels again."""
        wanted = copy_of(self.cache.document(csv), namespace)
        status = wanted.pop("status")
        if self.world.faulty(Variant.COPIES_LABELS, csv.namespace):
            wanted = merged(wanted, {"metadata": {"labels": dict(csv.meta.labels)}})
        entry = self.ensure(wanted)
        if entry.labels.get(names.COPIED_FROM) != csv.namespace:
            return None
        if change := difference(entry.document.get("spec", {}), wanted["spec"]):
            entry = self.patch(entry.key, {"spec": change})
        if change := difference(entry.document.get("status", {}), status):
            self.patch(entry.key, {"status": change}, status=True)
        return self.cache.get(Csv, namespace, csv.name)

    def _clone_roles(self, csv: Csv, copy: Csv) -> None:
        labels = owner_labels(copy.key) | {names.COPIED_FROM: csv.namespace}
        for role, account in self._roles(csv):
            clone = role.key._replace(namespace=copy.namespace)
            for document in grant(clone, role.document["rules"], account, labels=labels, owners=[owned_by(copy)]):
                self.ensure(document)

    def _lift_roles(self, csv: Csv) -> None:
        # OLM asks only whether the permissions are there, not who gives them or for how long.
        if not any(denied(self.cache, csv, permission, "") for permission in csv.permissions):
            return
        for role, account in self._roles(csv):
            rules = [*role.document["rules"], rule("", "namespaces", "get list watch")]
            for document in grant(Key(kinds.CLUSTER_ROLE, "", role.key.name), rules, account, labels=role.labels):
                self.ensure(document)

    def _roles(self, csv: Csv) -> list[tuple[CachedObject, Key]]:
        """The CSV's own Roles, each with the service account that it is bound to."""
        bindings = (entry.record for entry in labelled_for(self.cache, csv.key, kinds.ROLE_BINDING, csv.namespace))
        return [
            (role, binding.subjects[0])
            for binding in bindings
            if isinstance(binding, RoleBinding) and (role := self.cache.entry(binding.role))
        ]
