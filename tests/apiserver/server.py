"""The API server as tests see it."""

import contextlib
import fcntl
import json
import secrets
import subprocess
from pathlib import Path

import yaml

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.kube.target import find_target
from console.model import kinds
from console.model.cluster import Access
from console.model.errors import ApiError
from console.model.kinds import KINDS, RBAC_GROUP, Key
from console.model.parsing import key_of
from tests.apiserver.definitions import HOARDS, OLM_KINDS, definition
from tests.apiserver.leftovers import inventory, remove_leftovers
from tests.apiserver.programs import Programs, find_program
from tests.apiserver.waiting import eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
_SERVER_SET = ("uid", "resourceVersion", "managedFields")


def write_kubeconfig(path, cluster, user, namespace="default"):
    document = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin", "namespace": namespace}}],
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "admin", "user": user}],
    }
    path.write_text(json.dumps(document))
    return path


class ApiServer:
    """`programs` is None for a server that someone else started, which cannot be restarted."""

    def __init__(self, kubeconfig, scratch, *, programs=None, real_olm=False):
        self.kubeconfig = Path(kubeconfig)
        self.scratch = scratch
        self.programs = programs
        self.real_olm = real_olm
        options = ConnectOptions(kubeconfig=str(kubeconfig))
        self.cluster = connect(options)
        target = find_target(options)
        authority = target.cluster.path("certificate-authority")
        self.cluster_entry = target.cluster.fields.raw | {"certificate-authority": str(authority or "")}
        self.user_entry = target.user.fields.raw
        self.baseline = set()

    @classmethod
    @contextlib.contextmanager
    def started(cls, folder, definitions=(), **options):
        """`definitions` take the place of our own minimal CRDs. `options` are those of Programs."""
        programs = Programs(folder, **options)
        cluster = {"server": programs.url, "certificate-authority": str(folder / "ca.crt")}
        kubeconfig = write_kubeconfig(folder / "kubeconfig", cluster, {"token": programs.token})
        try:
            server = cls(kubeconfig, folder, programs=programs)
            programs.start("etcd")
            server.start_again()
            for crd in (*definitions, HOARDS):
                server.cluster.create(crd)
            server.install(*([crd["spec"]["names"]["kind"] for crd in definitions] or OLM_KINDS))
            # Any earlier, and the garbage collector would learn of the CRDs half a minute late.
            programs.start("kube-controller-manager")
            server._await(lambda: server.cluster.get(Key(kinds.SERVICE_ACCOUNT, "default", "default")))
            server.baseline = set(inventory(server.cluster.transport))
            (folder / "baseline.json").write_text(json.dumps(sorted(server.baseline)))
            yield server
        finally:
            programs.kill_all()

    @classmethod
    def attached(cls, folder, scratch):
        """To the server that `python -m tests.apiserver` runs in `folder`."""
        server = cls(folder / "kubeconfig", scratch)
        server.baseline = set(json.loads((folder / "baseline.json").read_text()))
        return server

    @classmethod
    def external(cls, kubeconfig, scratch):
        """A throwaway cluster that runs real OLM."""
        server = cls(kubeconfig, scratch, real_olm=True)
        server.baseline = set(inventory(server.cluster.transport))
        return server

    def stop(self):
        """Kill kube-apiserver alone. etcd keeps the data."""
        self.programs.kill("kube-apiserver")

    def start_again(self):
        self.programs.start("kube-apiserver")
        self._await(lambda: b"".join(self.cluster.transport.open("GET", "/readyz").chunks()))

    def install(self, *kind_names, versions=None):
        """Define those of these kinds that are not, and wait until they are served."""
        for name in kind_names:
            if not self.cluster.get(Key(kinds.CRD, "", KINDS[name].resource)):
                self.cluster.create(definition(name, versions))
        for name in kind_names:
            self._await(lambda name=name: self.cluster.list(name, "default") is not None)

    def uninstall(self, kind_name):
        key = Key(kinds.CRD, "", KINDS[kind_name].resource)
        self.delete(key)
        eventually(lambda: not self.cluster.get(key), f"{key} to go")

    def apply(self, *documents):
        """Create each, with its status and its namespace, and return what the server holds."""
        return [self._create(document) for document in documents]

    def delete(self, key):
        self.cluster.delete(key, uid=self.cluster.get(key)["metadata"]["uid"])

    def limited_user(self, rules, namespace=None):
        """A kubeconfig whose token has these RBAC rules: in `namespace`, its context's, or everywhere."""
        name = f"limited-{secrets.token_hex(3)}"
        self.apply({"kind": kinds.SERVICE_ACCOUNT, "metadata": {"name": name, "namespace": "default"}})
        self.grant(Key(kinds.SERVICE_ACCOUNT, "default", name), rules, namespace)
        user = {"token": self.token_for(Key(kinds.SERVICE_ACCOUNT, "default", name))}
        return write_kubeconfig(self.scratch / name, self.cluster_entry, user, namespace or "default")

    def on_call_user(self):
        """A kubeconfig with the roles in deploy/ that someone who repairs and upgrades operators has."""
        files = (DEPLOY / f"role-{role}.yaml" for role in ("repair", "preview", "catalogs", "read", "logs"))
        return self.limited_user(
            [rule for file in files for role in yaml.safe_load_all(file.read_text()) for rule in role["rules"]]
        )

    def grant(self, account, rules, namespace=None):
        role = kinds.ROLE if namespace else kinds.CLUSTER_ROLE
        name = f"{account.name}-{secrets.token_hex(3)}"
        metadata = {"name": name, "namespace": namespace}
        binding = {
            "roleRef": {"apiGroup": RBAC_GROUP, "kind": role, "name": name},
            "subjects": [account._asdict()],
        }
        self.apply(
            {"kind": role, "metadata": metadata, "rules": rules},
            {"kind": f"{role}Binding", "metadata": metadata} | binding,
        )
        for rule in rules[:1]:
            access = Access(rule["verbs"][0], rule["apiGroups"][0], rule["resources"][0], namespace or "")
            eventually(lambda access=access: self.cluster.allowed(access, account), "the rights to apply")

    def token_for(self, account):
        path = f"/api/v1/namespaces/{account.namespace}/serviceaccounts/{account.name}/token"
        return self.cluster.transport.request("POST", path, body={"spec": {}})["status"]["token"]

    def kubectl(self, *arguments, stdin=None):
        command = [find_program("kubectl"), f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.scratch}"]
        ran = subprocess.run([*command, *arguments], input=stdin, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def clean(self):
        remove_leftovers(self.cluster.transport, self.baseline)
        if not self.real_olm:
            defined = {crd["name"] for _, crd in inventory(self.cluster.transport, [KINDS[kinds.CRD]]).values()}
            self.install(*(name for name in OLM_KINDS if KINDS[name].resource not in defined))

    @contextlib.contextmanager
    def exclusive(self):
        """Test runs that share a server take turns, and each leaves it clean."""
        with self.kubeconfig.open() as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            dirty = self.kubeconfig.with_name(f"{self.kubeconfig.name}.in-use")
            if dirty.exists():  # A run was killed in its turn.
                self.clean()
            dirty.touch()
            try:
                yield self
            finally:
                self.clean()
                dirty.unlink()

    def _create(self, document):
        key = key_of(document)
        if key.namespace and not self.cluster.get(Key(kinds.NAMESPACE, "", key.namespace)):
            self.cluster.create({"kind": kinds.NAMESPACE, "metadata": {"name": key.namespace}})
        metadata = {name: value for name, value in document["metadata"].items() if name not in _SERVER_SET}
        made = self.cluster.create(document | {"metadata": metadata})
        if document.get("status") and made.get("status") != document["status"]:
            required = {"lastUpdated": made["metadata"]["creationTimestamp"]} if key.kind == kinds.SUBSCRIPTION else {}
            return self.cluster.patch(key_of(made), {"status": required | document["status"]}, status=True)
        return made

    def _await(self, ready):
        def attempt():
            if self.programs:
                self.programs.check_alive()
            with contextlib.suppress(ApiError):
                return ready()

        eventually(attempt, "the API server", 180)
