"""The Cluster protocol over the in-memory storage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from console.demo.documents import cloned, merged
from console.demo.server import admission
from console.demo.server.selectors import parse_selector
from console.demo.server.storage import Storage
from console.model import kinds
from console.model.clock import format_time
from console.model.cluster import Access, Propagation
from console.model.errors import ApiError, ReadOnly
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of, parse_record
from console.model.rbac import Role, RoleBinding, Rule
from console.olm.v0.access import granted_rules, ungranted

ORPHAN, FOREGROUND, NAMESPACE_CONTENT = "orphan", "foregroundDeletion", "kubernetes"


class MemoryCluster:
    """One user's connection. The user may do everything."""

    name = "demo"

    def __init__(
        self, storage: Storage, writer: str, *, readonly: bool = False, after_write: Callable[[], None] = lambda: None
    ) -> None:
        self.readonly = readonly
        self._storage = storage
        self._writer = writer
        self._after_write = after_write

    def get(self, key: Key) -> Json | None:
        with self._storage.lock:
            document = self._storage.get(key)
        return document and cloned(document)

    def create(self, document: Json, *, dry_run: bool = False) -> Json:
        with self._writing() as now:
            key = key_of(document)
            if not key.name and (prefix := document["metadata"].get("generateName")):
                key = key._replace(name=self._storage.new_name(key._replace(name=prefix)))
            self._check_place(key)
            new = admission.admit_new(key, cloned(document), self._storage.new_uid(key), now)
            if self._storage.get(key):
                raise ApiError(409, "AlreadyExists", f"{admission.resource_name(key)} already exists")
            new = admission.with_writer(new, document, self._writer, now, status=False)
            return cloned(new if dry_run else self._storage.write("ADDED", key, new))

    def patch(self, key: Key, patch: Json, *, status: bool = False, dry_run: bool = False) -> Json:
        with self._writing() as now:
            old = self._existing(key)
            new = admission.admit_patch(key, old, cloned(patch), status=status)
            if new == old:
                return cloned(old)
            new = admission.with_writer(new, patch, self._writer, now, status=status)
            released = "deletionTimestamp" in new["metadata"] and "finalizers" not in new["metadata"]
            return cloned(new if dry_run else self._storage.write("DELETED" if released else "MODIFIED", key, new))

    def delete(
        self,
        key: Key,
        *,
        uid: str,
        resource_version: str = "",
        propagation: Propagation = "Background",
        dry_run: bool = False,
    ) -> None:
        with self._writing() as now:
            old = self._existing(key)
            metadata = old["metadata"]
            for label, field, wanted in (("UID", "uid", uid), ("ResourceVersion", "resourceVersion", resource_version)):
                if wanted and wanted != metadata[field]:
                    found = f"{label} in precondition: {wanted}, {label} in object meta: {metadata[field]}"
                    raise admission.conflict(key, f"Precondition failed: {found}")
            if dry_run or ("deletionTimestamp" in metadata and propagation != "Orphan"):
                return
            added = {"Orphan": [ORPHAN], "Foreground": [FOREGROUND]}.get(propagation or "", [])
            if key.kind == kinds.NAMESPACE:
                added, old = [NAMESPACE_CONTENT], merged(old, {"status": {"phase": "Terminating"}})
            # A policy in the request overrides the one that a finalizer sets.
            kept = (name for name in metadata.get("finalizers", ()) if name != ORPHAN or not propagation)
            if finalizers := [*kept, *added]:
                since = metadata.get("deletionTimestamp", now)
                marked = merged(old, {"metadata": {"deletionTimestamp": since, "finalizers": finalizers}})
                self._storage.write("MODIFIED", key, admission.next_generation(marked))
            else:
                self._storage.write("DELETED", key, old)

    def allowed(self, access: Access, service_account: Key | None = None) -> bool:
        if service_account is None:
            return True
        documents = self.list(kinds.CLUSTER_ROLE_BINDING)
        if access.namespace:
            documents += self.list(kinds.ROLE_BINDING, access.namespace)
        bindings = (record for record in map(parse_record, documents) if isinstance(record, RoleBinding))
        resource = "/".join(filter(None, (access.resource, access.subresource)))
        wanted = Rule((access.verb,), (access.group,), (resource,), (access.name,) if access.name else ())
        return not ungranted([wanted], granted_rules(service_account, bindings, self._role))

    def list(self, kind: str, namespace: str | None = None, selector: str = "") -> list[Json]:
        wanted = parse_selector(selector)
        with self._storage.lock:
            documents = self._storage.of_kind(kind)
        # The packages API shows every namespace the packages of the global catalogs, which are all ours.
        if namespace and kind != kinds.PACKAGE_MANIFEST and (kind not in KINDS or KINDS[kind].namespaced):
            documents = [document for document in documents if document["metadata"].get("namespace") == namespace]
        return [cloned(document) for document in documents if wanted.matches(document["metadata"].get("labels", {}))]

    @contextmanager
    def _writing(self) -> Iterator[str]:
        if self.readonly:
            raise ReadOnly("olmconsole is in read-only mode, so nothing was changed.", "Run it without --readonly.")
        with self._storage.lock:
            yield format_time(self._storage.clock.now())
        self._after_write()

    def _role(self, key: Key) -> Role | None:
        role = parse_record(self.get(key))
        return role if isinstance(role, Role) else None

    def _existing(self, key: Key) -> Json:
        if (document := self._storage.get(key)) is None:
            raise ApiError(404, "NotFound", f"{admission.resource_name(key)} not found")
        return document

    def _check_place(self, key: Key) -> None:
        if not key.name:
            raise ApiError(422, "Invalid", f"{key.kind} is invalid: name or generateName is required")
        if key.kind in KINDS and not KINDS[key.kind].namespaced:
            return
        if "deletionTimestamp" in self._existing(Key(kinds.NAMESPACE, "", key.namespace))["metadata"]:
            why = f"unable to create new content in namespace {key.namespace} because it is being terminated"
            raise ApiError(403, "Forbidden", f"{admission.resource_name(key)} is forbidden: {why}")
