"""One bundle that OLM v1 is to install for a ClusterExtension."""

from dataclasses import dataclass
from functools import cached_property

from console.model import kinds
from console.model.catalogs import ClusterCatalog
from console.model.errors import CannotProceed, Unreadable
from console.model.fields import Fields, Json
from console.model.images import Images
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.serving import Crd
from console.olm.catalog import VisibleCatalog
from console.olm.manifests import CrdManifest, CsvManifest
from console.olm.operator import Pick
from console.olm.v1.crd_preflight import CrdChange, refused_changes
from console.olm.v1.overrides import PREFLIGHT
from console.olm.v1.render import render
from console.preview.bundle import UnpackedBundle, fetch_bundle
from console.preview.install import Install
from console.preview.projected_client import ProjectedClient
from console.session.fresh import FreshView

KEEP = ("helm.sh/resource-policy", "keep")  # Helm does not delete an object with this annotation.


@dataclass(kw_only=True)
class ExtensionInstall(Install):
    extension: ClusterExtension
    pick: Pick
    images: Images | None

    CONFIG = "spec.config.inline.deploymentConfig of the ClusterExtension"

    @cached_property
    def previous(self) -> CsvManifest | None:
        """The CSV of the installed bundle. No cluster holds that, so it comes from an earlier hop or the catalog."""
        if (replaced := self.pick.replaces) is None:
            return None
        if document := self.view.assumed.get(self.key(kinds.CSV, replaced.name)):
            return CsvManifest.parse(document)
        try:
            content = self.view.catalogs(VisibleCatalog(self.pick.catalog, self._catalog))
            listed = content.packages[self.extension.package].bundles.get(replaced.name)
            return fetch_bundle(listed, self.namespace, "", self.images).csv if listed else None
        except CannotProceed:
            return None

    @property
    def _catalog(self) -> ClusterCatalog | None:
        return self.view.partial.get(ClusterCatalog, self.pick.catalog)

    @property
    def config(self) -> Fields:
        return Fields(self.view.document_of(self.extension)).at("spec", "config", "inline", "deploymentConfig")

    @cached_property
    def rendered(self) -> list[Json]:
        return render(self.bundle.csv, self.bundle.objects, self.namespace)

    @cached_property
    def crds(self) -> list[CrdManifest]:
        """The bundle's CRDs, with the conversion webhooks that OLM adds."""
        return [CrdManifest.parse(document) for document in self.rendered if document["kind"] == kinds.CRD]

    @cached_property
    def dropped_crds(self) -> list[CrdManifest]:
        """The CRDs of the installed version that this one does not ship. OLM deletes them, with their resources."""
        owned = owned_crds(self.view, self.extension) if self.pick.replaces else []
        return [crd for crd in owned if crd.name not in self.bundle.crds and not self._is_kept(crd)]

    def _is_kept(self, crd: CrdManifest) -> bool:
        return crd.annotations.get(KEEP[0]) == KEEP[1] and not self.extension.revisions

    def refused_changes(self, new: CrdManifest) -> list[CrdChange]:
        live = self.live_crd(new.name)
        if live and not all(version.schema for version in live.versions.values()) and not self.view.live:
            raise Unreadable("This input has the CRD without its schemas.")
        return refused_changes(live, new) if live else []


def owned_crds(view: FreshView, extension: ClusterExtension) -> list[CrdManifest]:
    records = view.all(Crd, None, **extension.owner_labels)
    return [CrdManifest.parse(view.document_of(record)) for record in records]


def extension_install(
    view: FreshView, pick: Pick, bundle: UnpackedBundle, images: Images | None, *, thorough: bool = True
) -> ExtensionInstall:
    client = ProjectedClient(view.dynamic, view.assumed) if view.assumed else view.dynamic
    extension = extension_in(view, pick.operator)
    return ExtensionInstall(
        view, client, bundle, [bundle], None, (), thorough, extension=extension, pick=pick, images=images
    )


def extension_in(view: FreshView, key: Key) -> ClusterExtension:
    if (extension := view.get(ClusterExtension, key)) is None:
        raise CannotProceed(f"{key} does not exist.")
    return extension


def without_crd_preflight(view: FreshView, extension: ClusterExtension) -> FreshView:
    """Return the view of a cluster in which this extension has the CRD preflight turned off."""
    document = view.document_of(extension)
    install = {"preflight": {PREFLIGHT: {"enforcement": "None"}}}
    return view.assuming({extension.key: document | {"spec": Fields(document).at("spec").raw | {"install": install}}})
