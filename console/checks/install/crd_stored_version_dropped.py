from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plan_errors import other_owner, read_plan_error, shared_crd_advice
from console.analysis.plans import plan_failures
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.kinds import Key
from console.model.serving import Crd
from console.model.text import listing
from console.state.view import View


@check(
    codes.CRD_STORED_VERSION_DROPPED,
    title="The new version's CRD drops a version in which data may be stored",
    meaning="The CRD's status.storedVersions lists a version that the new CRD no longer has. Objects that are stored "
    "in that version would become unreadable, so OLM fails the InstallPlan.",
    not_when="A newer InstallPlan has replaced the failed one.",
    fix="Back up and migrate the stored objects, remove the version from status.storedVersions, and retry the "
    "InstallPlan. If another operator owns the same CRD, do not migrate: choose versions whose CRDs agree.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def crd_stored_version_dropped(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "storage"):
        if (reading := read_plan_error(current, message)) is None:
            continue
        named, version = reading.values.get("crd", ""), reading.values.get("version", "a version")
        crd = view.get(Crd, Key(kinds.CRD, "", named)) if named else None
        name = f"CRD {named}" if named else "its CRD"
        owner = other_owner(view, current, named) if named else None
        yield Symptom(
            current.subject,
            f"{current.concerns} cannot be installed, because it removes {version} from {name}, "
            f"{f'which {owner.key.path} also owns' if owner else 'and objects may still be stored in that version'}.",
            evidence=lines(
                f"{current.name} failed: {excerpt(message)}.",
                crd and crd.stored_versions and f"The CRD's status.storedVersions is {listing(crd.stored_versions)}.",
            ),
            related=current.related,
            facts=current.facts,
            advice=shared_crd_advice(owner) if owner else reading.advice,
            original=message,
            badge="stored version",
            since=since,
        )
