"""A preview, as data."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from console.model.commands import Command
from console.model.kinds import Key
from console.model.record import Ref


class BlockerKind(StrEnum):
    """Scripts read these in the JSON."""

    BUNDLE_MISSING = "bundle-missing"
    IMAGE_MISSING = "image-missing"
    INVALID_BUNDLE = "invalid-bundle"
    SELECTOR_CHANGED = "selector-changed"
    ROLE_REF_CHANGED = "role-ref-changed"
    CRD_SCOPE_CHANGED = "crd-scope-changed"
    CRD_KIND_CHANGED = "crd-kind-changed"
    CRD_NAME_TAKEN = "crd-name-taken"
    STORED_VERSION_DROPPED = "stored-version-dropped"
    SCHEMA_REJECTS_RESOURCES = "schema-rejects-resources"
    CONVERSION_WEBHOOK_DOWN = "conversion-webhook-down"
    OPERATOR_GROUP = "operator-group"
    STATIC_PROVIDED_APIS = "static-provided-apis"
    INSTALL_MODE = "install-mode"
    API_OWNED_BY_ANOTHER = "api-owned-by-another"
    KIND_NOT_SUPPORTED = "kind-not-supported"
    API_MISSING = "api-missing"
    MIN_KUBE_VERSION = "min-kube-version"
    NOT_UPGRADEABLE = "not-upgradeable"
    INSTALLED_CSV_FAILED = "installed-csv-failed"
    PRIORITY_CLASS_MISSING = "priority-class-missing"
    SERVICE_ACCOUNT_MISSING = "service-account-missing"
    SERVICE_ACCOUNT_OWNED = "service-account-owned"
    POD_SECURITY = "pod-security"
    QUOTA = "quota"
    REFUSED_BY_SERVER = "refused-by-server"
    # These occur only with OLM v1.
    UNSUPPORTED_BUNDLE = "unsupported-bundle"
    CRD_PREFLIGHT = "crd-preflight"
    DATA_LOSS = "data-loss"
    OBJECT_TAKEN = "object-taken"
    INSTALLER_PERMISSIONS = "installer-permissions"

    @property
    def has_own_finding(self) -> bool:
        """It is a fault of what is installed now, which a check reports whether or not a plan waits."""
        return self in (self.INSTALLED_CSV_FAILED, self.OPERATOR_GROUP)


class ReplaceDeployment(Struct, frozen=True):
    """Delete it once the old CSV is Replacing. Any sooner, OLM would make the old one again."""

    deployment: Key
    old_csv: Key


class TrimStoredVersions(Struct, frozen=True):
    """Before approval. No custom resource exists, so nothing is stored in the versions that go."""

    crd: Key
    kept: tuple[str, ...]


class ReleaseServiceAccount(Struct, frozen=True):
    """Before approval, remove its owner reference to the old CSV."""

    account: Key
    old_csv: Key


class Blocker(Struct, frozen=True):
    """Why the upgrade will fail."""

    kind: BlockerKind
    object: Key
    message: str
    workaround: str
    commands: tuple[Command, ...] = ()
    # Set where a plan can safely do it.
    automatic: ReplaceDeployment | TrimStoredVersions | ReleaseServiceAccount | None = None


class Risk(Struct, frozen=True):
    """OLM will go ahead, and something may suffer."""

    message: str


class Unchecked(Struct, frozen=True):
    subject: str
    reason: str


Outcome = Blocker | Risk | Unchecked


class Section(StrEnum):
    IMAGES = "Images"
    PERMISSIONS = "Permissions"
    CRDS = "CRDs"
    WEBHOOKS = "Webhooks"
    REQUIREMENTS = "Dependencies"
    OBJECTS = "Other objects"


class Difference(Struct, frozen=True):
    section: Section
    sign: Literal["+", "-", "~", "!"]  # Added, removed, changed, or overwritten on the cluster.
    text: str
    crd_field: bool = False  # It is about one field in a CRD's schema. A summary counts these.


class OperatorPreview(Struct, frozen=True, kw_only=True):
    subscription: Key | None  # None for a dependency that the plan subscribes to.
    old_csv: str  # Empty for a first install.
    old_version: str
    new_csv: str
    new_version: str
    bundle_read: bool
    differences: tuple[Difference, ...] = ()
    blockers: tuple[Blocker, ...] = ()
    risks: tuple[Risk, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


class HopPreview(Struct, frozen=True):
    operators: tuple[OperatorPreview, ...]  # The one that was asked about comes first.

    @property
    def blockers(self) -> list[Blocker]:
        return [blocker for operator in self.operators for blocker in operator.blockers]

    @property
    def was_read(self) -> bool:
        return all(operator.bundle_read for operator in self.operators)


class Preview(Struct, frozen=True):
    plan: Ref | None  # None where OLM has made no plan for the first hop yet.
    operators: tuple[OperatorPreview, ...]  # Of the first hop. The one that was asked about comes first.
    held_back: tuple[OperatorPreview, ...] = ()  # The neighbours that an upgrade takes out of the plan.
    later_hops: tuple[HopPreview, ...] = ()
    rest_unknown: str = ""  # Why the hops between these and the version that was asked for are not known.

    @property
    def hops(self) -> tuple[HopPreview, ...]:
        return HopPreview(self.operators), *self.later_hops

    @property
    def blockers(self) -> list[Blocker]:
        return [blocker for hop in self.hops for blocker in hop.blockers]

    @property
    def fails(self) -> bool:
        return bool(self.blockers)

    @property
    def bundles_read(self) -> bool:
        """If not, the absence of blockers says nothing."""
        return all(hop.was_read for hop in self.hops) and not self.rest_unknown
