"""Each wanted Subscription of a namespace, beside what the cluster has for it."""

from dataclasses import dataclass, field

from console.analysis.resolver_input import subscribed_operator
from console.desired.state import WantedOperator
from console.model import names
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.subscription import Subscription
from console.olm.bundle import Bundle
from console.olm.operator import Hop, ManagedOperator
from console.olm.versions import is_newer
from console.operations.apply.subscription import APPROVAL, spec_changes
from console.session.fresh import FreshView


@dataclass
class SubscriptionEntry:
    """The planner fills in the fields that have a default."""

    wanted: WantedOperator
    present: Subscription | None
    document: Json  # The Subscription as it will be.
    operator: ManagedOperator  # With the wanted channel and catalog, and the version that is installed now.
    changes: Json  # To the spec of the present one.
    target: Bundle | None = None
    hops: list[Hop] = field(default_factory=list)
    goes_back: bool = False
    has_lost_its_channel: bool = False
    blockers: list[str] = field(default_factory=list)
    unknown: str = ""
    version_missing: bool = False
    warnings: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return self.operator.key

    @property
    def manifest(self) -> Json | None:
        return self.wanted.manifest.document if self.wanted.manifest else None

    @property
    def is_new(self) -> bool:
        """Whether a manifest asks for its first install. kubectl or GitOps may have created its Subscription."""
        return self.present is None or bool(self.wanted.manifest and not self.operator.installed)

    @property
    def is_past_target(self) -> bool:
        installed = self.operator.installed
        return bool(installed and self.target and is_newer(installed.version, self.target.version))

    @property
    def ends_manual(self) -> bool:
        return bool(self.changes.get(APPROVAL, self.document["spec"].get(APPROVAL)) == "Manual")


def entry_for(wanted: WantedOperator, view: FreshView) -> SubscriptionEntry:
    """A Subscription to the same package is used whatever its name, since a second one would break the namespace."""
    subscriptions = view.all(Subscription, wanted.key.namespace)
    named = next((found for found in subscriptions if found.key == wanted.key), None)
    same_package = [found for found in subscriptions if found.package == (wanted.package or (named and named.package))]
    present = named or next(iter(same_package), None)
    base = view.document_of(present) if present else wanted.manifest.document if wanted.manifest else {}
    document = base | {"spec": base.get("spec", {}) | wanted.spec}
    future = parse_record(document)
    if not isinstance(future, Subscription):
        return SubscriptionEntry(
            wanted, None, document, ManagedOperator(wanted.key, ""), {}, blockers=[f"{wanted.key} no longer exists."]
        )
    operator = ManagedOperator.of_subscription(future, None)
    if present is None:
        return SubscriptionEntry(wanted, None, document, operator, {})
    operator = operator._replace(installed=subscribed_operator(view, present).installed)
    entry = SubscriptionEntry(wanted, present, document, operator, spec_changes(present, base, wanted.spec))
    if (
        wanted.manifest
        and APPROVAL not in wanted.spec
        and present.manual
        and names.WAS_AUTOMATIC in present.meta.labels
    ):
        entry.changes[APPROVAL] = "Automatic"  # A run that did not end has left it Manual.
    if present.package != future.package:
        entry.blockers.append(f"{present.key} is for package {present.package}. Give the manifest another name.")
    elif present.deleting:
        entry.blockers.append(f"{present.key} is being deleted. Wait until it is gone.")
    elif len(same_package) > 1:
        entry.blockers.append(
            f"Package {present.package} has several Subscriptions in this namespace. Delete one first."
        )
    elif present.key != wanted.key:
        entry.warnings.append(
            f"The cluster's Subscription for this package is named {present.name}, so that one is used. Give the "
            "manifest the same name, or kubectl and GitOps would create a second Subscription."
        )
    return entry
