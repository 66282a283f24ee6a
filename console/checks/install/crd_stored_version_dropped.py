import re
from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plan_errors import other_owner, shared_crd_advice
from console.analysis.plans import plan_failures
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.kinds import Key
from console.model.serving import Crd
from console.model.text import listing
from console.state.view import View

_CRD = re.compile(r'(?:data loss updating|updating CRD) "?([^\s":]{1,253})')
_VERSION = re.compile(r'(?:removes version |storedVersions\[\d{1,3}\]: Invalid value: ")(\w{1,63})')


@check(
    codes.CRD_STORED_VERSION_DROPPED,
    title="The new version's CRD drops a version in which data may be stored",
    meaning="The CRD's status.storedVersions lists a version that the new CRD no longer has. Objects stored in it "
    "would become unreadable, so OLM fails the plan.",
    not_when="A newer plan has taken the failed one's place.",
    fix="Migrate the stored objects, take the version out of status.storedVersions, and retry the plan. A mistake "
    "loses data, so olmconsole never does this for you.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def crd_stored_version_dropped(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "storage"):
        named, dropped = _CRD.search(message), _VERSION.search(message)
        crd = view.get(Crd, Key(kinds.CRD, "", named[1])) if named else None
        name, version = f"CRD {named[1]}" if named else "its CRD", dropped[1] if dropped else "a version"
        owner = other_owner(view, current, named[1]) if named else None
        yield Symptom(
            current.subject,
            f"{current.concerns} cannot be installed, because it removes {version} from {name}, "
            f"{f'which {owner.key.path} also owns' if owner else 'and objects may still be stored in that version'}.",
            evidence=lines(
                f"{current.name} failed: {excerpt(message)}.",
                crd and crd.stored_versions and f"Its status.storedVersions is {listing(crd.stored_versions)}.",
            ),
            related=current.related,
            facts=current.facts,
            advice=shared_crd_advice(owner)
            if owner
            else f"Back up every object of {name}. Make sure that its storage version is one that the new CRD keeps, "
            "upgrading through an earlier release if it is not. Write every object back unchanged, so that it is "
            f"stored anew. Only then remove {version} from status.storedVersions, and retry the plan.",
            original=message,
            badge="stored version",
            since=since,
        )
