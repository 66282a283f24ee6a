"""What a finding has established, as values. Remedies read these, and never the finding's words."""

from typing import Literal

from msgspec import Struct

from console.model.kinds import Key

NotInCatalog = Literal["catalog", "package", "channel", "startingCSV", ""]  # Empty where OLM does not say.


class Facts(Struct, frozen=True, kw_only=True):
    """A field is set only where the objects prove it. Each may also be the finding's own object."""

    subscription: Key | None = None  # Of the operator at fault.
    csv: Key | None = None  # The one to relink to or reinstall, or that serves the API or owns the Deployment.
    plan: Key | None = None  # The InstallPlan that failed, or waits for approval.
    jobs: tuple[Key, ...] = ()  # The unpack Jobs of this bundle, and of no other.
    catalog: Key | None = None
    not_in_catalog: NotInCatalog = ""
    owner: Key | None = None  # The live owner of a child that loops or has a stale UID.
    group: Key | None = None  # Of several OperatorGroups, the one that the operators ran under.
    deployment: Key | None = None
    crd: Key | None = None  # The one whose conversion webhook does not answer.
    service: Key | None = None
    pod: Key | None = None
    container: str = ""  # The one in `pod` that has the problem.
    component: str = ""  # Of OLM: olm-operator or catalog-operator.
    namespaces: tuple[str, ...] = ()  # The target namespaces that lack a copy or permissions.
    copies: tuple[Key, ...] = ()  # The copied CSVs that are stale or adopted.
