"""What a scenario is written with: operators of its own, and a fix that must leave them working."""

from contextlib import suppress
from itertools import starmap

import pytest

from console.demo.bundle import DemoBundle
from console.demo.registry import DEFAULT_CHANNEL, OLM_NAMESPACE, CatalogImage
from console.model import kinds, names
from console.model.errors import ApiError
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.parsing import key_of
from console.session.catalogs import GivenCatalog
from tests.olm.catalogs import content
from tests.real_olm import programs
from tests.real_olm.catalogs import blobs_of
from tests.real_olm.node import CRASH_LABEL
from tests.real_olm.recording import Recording
from tests.remedies.fixture import RepairFixture
from tests.remedies.observers import PermissionSampler

_PACKAGES, _VERSIONS = ("app", "second", "third"), ("1.0.0", "1.1.0")
_REAL_SECONDS = 120  # A busy OLM is slow, and gets there.
_LONGEST_GRACE = 1200
_MARGIN = 3  # A replay judges events in batches, and would miss a fault that is fixed the moment it is found.
# In this order, so that OLM makes nothing again.
_REMOVED = (
    kinds.SUBSCRIPTION,
    kinds.INSTALL_PLAN,
    kinds.CSV,
    kinds.CATALOG_SOURCE,
    kinds.API_SERVICE,
    kinds.NAMESPACE,
    kinds.CRD,
)
_DESCRIBED = (kinds.CATALOG_SOURCE, kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CSV, kinds.JOB, kinds.POD)


class ScenarioFixture(RepairFixture):
    """All that it makes has `prefix` in its name, so that scenarios can share a cluster. Use `name` for yours."""

    def __init__(self, admin, source, prefix, *, server=None, exclusive=False):
        super().__init__(admin, source)
        self.server = server  # None on the simulator.
        self.prefix = prefix
        self.namespace = self.name("ns")
        self.catalog = Key(kinds.CATALOG_SOURCE, self.namespace, self.name("catalog"))
        self.recording = Recording(prefix)
        self._exclusive = exclusive
        self._catalogs_published = 0
        self._skipped = 0
        self._olm_image = ""  # To go back to.

    def begin(self):
        if self.server:
            self.admin.timeout = _REAL_SECONDS
            true_now = self._source.clock.now
            self._source.clock.now = lambda: true_now() + self._skipped
            self.observers.append(self.recording.observe)
        assert self.session.live
        self.admin.namespace(self.namespace)

    def name(self, word):
        return f"{self.prefix}-{word}"

    def bundle(self, package="app", version=_VERSIONS[0], **fields):
        """`fields` are those of DemoBundle. It owns the CRD widgets.<its package>.example."""
        name = self.name(package)
        return DemoBundle(name, version, package.title(), **{"api": f"Widget.{name}.example"} | fields)

    def publish(self, *bundles):
        """Oldest first. `stable` has every version of a package, and `stable-<version>` ends at an earlier one.

        Without bundles: app, second and third, each at 1.0.0 and 1.1.0. A second call replaces the catalog's content.
        """
        bundles = bundles or [self.bundle(package, version) for package in _PACKAGES for version in _VERSIONS]
        packages = {
            name: tuple(bundle for bundle in bundles if bundle.package == name)
            for name in dict.fromkeys(bundle.package for bundle in bundles)
        }
        self._catalogs_published += 1
        tag = str(self._catalogs_published)
        self.admin.publish(CatalogImage(self.catalog.name, (*packages.values(),), False, self.namespace, tag))
        self.admin.wait(lambda: self._offered() == {bundle.name for bundle in bundles}, "the packages API")

    def serve_catalog(self, key):
        """Gives what real OLM is served. The simulator's own catalog has no dependencies."""
        super().serve_catalog(key)
        if self.server:
            offers = self.admin.registry.offers(self.admin.read(key, "spec.image"))
            self.session.given_catalogs = [GivenCatalog("", content(*starmap(blobs_of, offers.items())))]

    def subscribe(self, package="app", **spec):
        """To the channel that ends at the package's first version, unless `channel` is given."""
        return self.admin.subscribe(self.name(package), self.namespace, **self._channel(package) | spec)

    def install(self, package="app", **options):
        """As `subscribe`, but with an OperatorGroup (see `targets`), approved and waited for."""
        self.admin.install(self.name(package), self.namespace, **self._channel(package) | options)
        # A plan can run on after its CSV has succeeded, and would put back what the scenario deletes.
        self.admin.wait(lambda: not self._plans_running(), "the plan to complete")
        return Key(kinds.SUBSCRIPTION, self.namespace, self.name(package))

    def uninstall(self, subscription):
        """Of the only one. A sync that is under way would write its status to the next Subscription of that name."""
        line = f"No subscriptions were found in namespace {self.namespace}"
        before = self._catalog_log().count(line)
        self.admin.uninstall(subscription)
        self.admin.wait(lambda: not self.server or self._catalog_log().count(line) > before, "OLM to see it gone")

    def csv(self, subscription):
        return Key(kinds.CSV, subscription.namespace, self.admin.wait_for(subscription, "status.installedCSV"))

    def use_old_olm(self):
        """For a scenario that is `exclusive` and `not_simulated`."""
        if not programs.find(programs.OLD_OLM):
            pytest.skip(f"the folder named by {programs.VARIABLE} has no {programs.OLD_OLM}")
        self._olm_image = self._run_olm_operator(programs.OLD_OLM_IMAGE)

    def active(self, code=None):
        """Those about its own objects. A scenario that runs alone also sees those about OLM."""
        own = (self.prefix, f"{OLM_NAMESPACE}/", programs.PACKAGES_API) if self._exclusive else (self.prefix,)
        return [finding for finding in super().active(code) if any(part in finding.object.key.path for part in own)]

    def finding(self, code, speed=20):
        """Graces pass `speed` times as fast meanwhile. Wait first until OLM has shown the fault."""
        if not self.server:
            return super().finding(code)

        def found():
            self.recording.mark(self._source.clock.now())
            if not (findings := self.active(code)) and self._skipped < _LONGEST_GRACE:
                self._skipped += (speed - 1) * self.admin.world.pace
            return findings

        finding = self.admin.wait(found, f"the finding {code}")[0]
        self._skipped += _MARGIN
        self.recording.mark(self._source.clock.now())
        return finding

    def assert_working(self, *subscriptions):
        """By the cluster's own account first, and then by ours."""
        admin = self.admin
        for subscription in subscriptions:
            admin.wait(lambda key=subscription: self._works(key), f"{subscription} to work")
        with suppress(TimeoutError):
            admin.wait(lambda: not self.errors(), "the errors to clear", 30)
        assert self.errors() == []

    def describe(self):
        lines = [f"{finding.code} on {finding.object.key}: {finding.message}" for finding in self.active()]
        for kind in _DESCRIBED:
            for document in self.admin.cluster.list(kind, self.namespace):
                status = Fields(document).at("status")
                words = [status.text(field) for field in ("state", "installedCSV", "phase", "reason", "message")]
                raised = (condition for condition in status.each("conditions") if condition.text("status") == "True")
                words += [f"{condition.text('type')} {condition.text('message')}" for condition in raised]
                lines.append(f"{key_of(document)}: {' | '.join(filter(None, words))}")
        return "\n".join(lines)

    def close(self):
        """Nothing is left for OLM to retry while the next scenario runs."""
        super().close()
        if not self.server:
            return
        if self._exclusive:
            self._restore_olm()
        for kind in _REMOVED:
            for document in self.admin.cluster.list(kind):
                if self.prefix in key_of(document).path:
                    with suppress(ApiError):
                        self.admin.cluster.delete(key_of(document), uid=document["metadata"]["uid"])
        self.admin.wait(lambda: self.prefix not in str(self.admin.cluster.list(kinds.CSV)), "its CSVs and copies to go")

    def _channel(self, package):
        if not self._catalogs_published:
            self.publish()
        first, *later = self.admin.bundles(self.name(package))
        return {"channel": f"{DEFAULT_CHANNEL}-{first.version}" if later else DEFAULT_CHANNEL}

    def _plans_running(self):
        """OLM runs a Complete plan once more if its cache lags, and only its log tells when that is over."""
        for plan in self.admin.cluster.list(kinds.INSTALL_PLAN, self.namespace):
            phase = Fields(plan).at("status").text("phase")
            line = f"ip={key_of(plan).name} namespace={self.namespace} phase=Complete"
            if phase == "Installing" or (self.server and phase == "Complete" and line not in self._catalog_log()):
                return True
        return False

    def _catalog_log(self):
        logs = self.server.kubeconfig.parent.glob(f"{names.CATALOG_OPERATOR}-*.log") if self.server else ()
        return "".join(log.read_text(errors="replace") for log in logs)

    def _offered(self):
        manifests = []
        with suppress(ApiError):  # packageserver may be restarting.
            manifests = self.admin.cluster.list(kinds.PACKAGE_MANIFEST, self.namespace, f"catalog={self.catalog.name}")
        channels = (channel for manifest in manifests for channel in manifest["status"]["channels"])
        return {entry["name"] for channel in channels for entry in channel["entries"]}

    def _works(self, subscription):
        admin = self.admin
        csv = Key(kinds.CSV, subscription.namespace, admin.read(subscription, "status.installedCSV"))
        if not csv.name or admin.read(csv, "status.phase") != "Succeeded":
            return False
        for deployment in admin.fields(csv).at("spec", "install", "spec").each("deployments"):
            status = admin.fields(Key(kinds.DEPLOYMENT, csv.namespace, deployment.text("name"))).at("status")
            if not 0 < status.number("availableReplicas") == status.number("updatedReplicas"):
                return False
        permissions = PermissionSampler(admin.cluster, csv)
        permissions.sample()
        return not permissions.denied

    def _restore_olm(self):
        admin = self.admin
        for pod in admin.cluster.list(kinds.POD, OLM_NAMESPACE, CRASH_LABEL):
            admin.delete(key_of(pod))
        if self._olm_image:
            self._run_olm_operator(self._olm_image)
        admin.wait_for(Key(kinds.CSV, OLM_NAMESPACE, programs.PACKAGE_SERVER), "status.phase", "Succeeded")
        admin.wait_for_condition(Key(kinds.API_SERVICE, "", programs.PACKAGES_API), "Available")

    def _run_olm_operator(self, image):
        """Returns the image that it ran before."""
        key = Key(kinds.DEPLOYMENT, OLM_NAMESPACE, names.OLM_OPERATOR)
        (container,) = self.admin.cluster.get(key)["spec"]["template"]["spec"]["containers"]
        self.admin.cluster.patch(key, {"spec": {"template": {"spec": {"containers": [container | {"image": image}]}}}})

        def images():
            pods = self.admin.cluster.list(kinds.POD, OLM_NAMESPACE, f"app={names.OLM_OPERATOR}")
            return [pod["spec"]["containers"][0]["image"] for pod in pods]

        self.admin.wait(lambda: images() == [image], f"olm-operator to run {image}")
        return container["image"]
