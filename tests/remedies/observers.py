"""Watch a repair from outside: what it writes, whether the operator keeps its permissions, and what it leaves."""

import threading
from contextlib import contextmanager

from console.model import kinds
from console.model.cluster import Access
from console.model.kinds import Key
from console.model.names import BRIDGE, HEARTBEAT
from console.model.parsing import key_of, parse_record

BRIDGED_KINDS = (
    kinds.CLUSTER_ROLE,
    kinds.CLUSTER_ROLE_BINDING,
    kinds.ROLE,
    kinds.ROLE_BINDING,
    kinds.VALIDATING_WEBHOOKS,
    kinds.MUTATING_WEBHOOKS,
)


class Killed(BaseException):
    """Nothing catches this, and no write follows it, so the run ends as a killed process would."""


class Writes:
    """Notes each real write of one client. `at(moment, act)` acts before (even) or after (odd) write moment // 2."""

    def __init__(self, cluster):
        self.made, self._last = [], None
        self._moment, self._acts, self._dead = 0, {}, False
        for verb in ("create", "patch", "delete"):
            setattr(cluster, verb, self._wrapped(verb, getattr(cluster, verb)))

    def at(self, moment, act):
        self._acts[self._moment + moment] = act

    def kill_at(self, moment):
        def kill():
            self._dead = True
            raise Killed

        self.at(moment, kill)

    def kill_after(self, verb, key):
        self._last = (verb, key)

    def revive(self):
        self._last = None
        self._dead = False
        self._acts.clear()

    def _wrapped(self, verb, write):
        def noted(subject, *arguments, **options):
            if options.get("dry_run"):
                return write(subject, *arguments, **options)
            if self._dead:
                raise Killed
            if arguments and HEARTBEAT in str(arguments[0]):  # It goes by the clock, and is no step's write.
                return write(subject, *arguments, **options)
            self._pass()
            result = write(subject, *arguments, **options)
            self.made.append((verb, key_of(subject) if verb == "create" else subject))
            if self.made[-1] == self._last:
                self.kill_at(0)
            self._pass()
            return result

        return noted

    def _pass(self):
        self._moment += 1
        self._acts.pop(self._moment - 1, lambda: None)()


class PermissionSampler:
    """Asks the authorizer about each of a CSV's rules, wherever it should hold, and looks for its webhooks."""

    def __init__(self, cluster, csv_key):
        self._cluster = cluster
        csv = parse_record(cluster.get(csv_key))
        places = ((csv.cluster_permissions, [""]), (csv.permissions, dict.fromkeys((csv.namespace, *csv.targets))))
        self._wanted = [
            (Access(rule.verbs[0], rule.groups[0], rule.resources[0], place), permission.service_account)
            for permissions, namespaces in places
            for permission in permissions
            for rule in permission.rules
            for place in namespaces
        ]
        self._home, self._hooks = csv.namespace, len(csv.webhooks)
        self.samples, self.denied = 0, []

    def sample(self):
        self.samples += 1
        for access, account in self._wanted:
            if not self._cluster.allowed(access, Key(kinds.SERVICE_ACCOUNT, self._home, account)):
                self.denied.append(access)
        if self._hooks and not self._cluster.list(kinds.VALIDATING_WEBHOOKS):
            self.denied.append("admission was unguarded")

    @contextmanager
    def sampled_throughout(self, repair):
        """In memory, at each change to the cluster. On a server, as fast as one thread can."""
        if repair.in_memory:
            storage = repair.admin.cluster._storage
            storage.watchers.append(lambda type, document: document["kind"] in BRIDGED_KINDS and self.sample())
            yield self
            storage.watchers.pop()
        else:
            done = threading.Event()

            def sample_on():
                while not done.wait(0.02):
                    self.sample()

            thread = threading.Thread(target=sample_on)
            thread.start()
            try:
                yield self
            finally:
                done.set()
                thread.join()
        self.sample()


def leftovers(cluster, namespace=None):
    """Any bridge or Lease, or those of the repairs in one namespace."""
    selector = f"{BRIDGE}={namespace}" if namespace else BRIDGE
    bridges = [each for kind in BRIDGED_KINDS for each in cluster.list(kind, None, selector)]
    leases = [
        each for each in cluster.list(kinds.LEASE, namespace) if each["metadata"]["name"].startswith("olmconsole")
    ]
    return [key_of(each) for each in (*bridges, *leases)]
