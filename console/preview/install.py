"""One operator that an InstallPlan installs, with everything that a rule may need to know about it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, TypeVar

from console.model import kinds
from console.model.csv import Csv
from console.model.dynamic import ApiResource, DynamicClient
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.olm.manifests import Api, CrdManifest, CsvManifest
from console.preview.bundle import UnpackedBundle
from console.preview.result import Unchecked
from console.session.fresh import FreshView

Found = TypeVar("Found")


@dataclass
class Install:
    """A read that fails raises CannotProceed, which `checking` turns into something unchecked."""

    CONFIG: ClassVar[str] = "spec.config of the Subscription"  # Where a user can change the operator's pods.

    view: FreshView
    client: DynamicClient
    bundle: UnpackedBundle
    plan_bundles: Sequence[UnpackedBundle]  # This one too.
    subscription: Subscription | None
    cluster_csvs: Sequence[Csv]  # As last watched: a consistent list of them all is slow.
    thorough: bool  # Whether to send dry runs, and to list the resources of a schema that does not change.
    _crds: dict[str, CrdManifest | None] = field(default_factory=dict)

    @property
    def csv(self) -> Csv:
        return self.bundle.csv.record

    @property
    def namespace(self) -> str:
        return self.csv.namespace

    def key(self, kind: str, name: str) -> Key:
        return Key(kind, self.namespace, name)

    @cached_property
    def previous(self) -> CsvManifest | None:
        """The installed CSV that this one replaces."""
        document = self.view.document(self.key(kinds.CSV, self.csv.replaces)) if self.csv.replaces else None
        return CsvManifest.parse(document) if document else None

    @property
    def config(self) -> Fields:
        """What OLM injects into each Deployment."""
        return Fields(self.subscription and self.view.document_of(self.subscription)).at("spec", "config")

    def live_crd(self, name: str) -> CrdManifest | None:
        if name not in self._crds:
            document = None
            if not self.view.live and Key(kinds.CRD, "", name) not in self.view.assumed:
                # The view of a file has CRDs without their schemas.
                with suppress(CannotProceed):
                    document = self.client.get(ApiResource.of(kinds.CRD), "", name)
            document = document or self.view.document(Key(kinds.CRD, "", name))
            self._crds[name] = CrdManifest.parse(document) if document else None
        return self._crds[name]

    def planned_crd(self, name: str) -> CrdManifest | None:
        return next((bundle.crds[name] for bundle in self.plan_bundles if name in bundle.crds), None)

    def will_serve(self, api: Api) -> bool:
        """Whether the plan brings this API, or the cluster has it."""
        for bundle in self.plan_bundles:
            defined = (Api(crd.group, version, crd.kind) for crd in bundle.crds.values() for version in crd.served)
            if any(offered[:3] == api[:3] for offered in (*defined, *bundle.csv.owned_api_services)):
                return True
        return self.client.resource(api.api_version, api.kind) is not None

    def plan_ships(self, kind: str, name: str) -> bool:
        return any(bundle.ships(kind, name) for bundle in self.plan_bundles)

    def other_owners(self, crd: str) -> list[Csv]:
        """In other namespaces. A CRD is one for the whole cluster, whatever the OperatorGroups."""
        return [csv for csv in self.cluster_csvs if crd in csv.owned_crds and csv.namespace != self.namespace]


def checking(subject: str, rule: Callable[..., Iterable[Found]], *arguments: object) -> Iterator[Found | Unchecked]:
    try:
        yield from rule(*arguments)
    except CannotProceed as error:
        yield Unchecked(subject, error.message)
