"""The steps for the blockers that have a safe workaround."""

from typing import NamedTuple

from console.engine.conditions import in_phase
from console.engine.documents import named_document
from console.engine.steps import Delete, Patch, Step, Wait
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.model.serving import Crd
from console.model.text import listing
from console.preview.result import Preview, ReleaseServiceAccount, ReplaceDeployment, TrimStoredVersions
from console.session.fresh import FreshView


class Workarounds(NamedTuple):
    before_approval: list[Step]
    after_approval: list[Step]
    warnings: list[str]


def workarounds(preview: Preview, view: FreshView) -> Workarounds:
    found = Workarounds([], [], [])
    for blocker in preview.blockers:
        match blocker.automatic:
            case TrimStoredVersions() as trim:
                found.before_approval.append(_trimming(view, trim))
            case ReleaseServiceAccount() as release:
                found.before_approval.append(_releasing(view, release, blocker.message))
            case ReplaceDeployment() as replacement:
                found.after_approval.extend(_replacing(view, replacement, blocker.message))
                found.warnings.append(
                    f"{replacement.deployment} is deleted and created again, so the operator is down until its new "
                    "pod is ready."
                )
    return found


def _trimming(view: FreshView, trim: TrimStoredVersions) -> Step:
    crd = view.get(Crd, trim.crd)
    if crd is None:
        raise CannotProceed(f"{trim.crd} was deleted after the preview was made.")
    dropped = listing(version for version in crd.stored_versions if version not in trim.kept)
    why = f"The new CRD no longer has {dropped}, and no resource is stored in that version."
    title = f"Remove {dropped} from the stored versions of CRD {crd.name}"
    return Patch.of(view.document_of(crd), {"status": {"storedVersions": list(trim.kept)}}, why, title=title)


def _releasing(view: FreshView, release: ReleaseServiceAccount, why: str) -> Step:
    account = view.document(release.account)
    if account is None:
        raise CannotProceed(f"{release.account} was deleted after the preview was made.")
    owners = Fields(account).at("metadata").each("ownerReferences")
    kept = [owner.raw for owner in owners if owner.text("name") != release.old_csv.name]
    title = f"Remove {release.old_csv.name} from the owners of {release.account}"
    return Patch.of(account, {"metadata": {"ownerReferences": kept or None}}, why, title=title)


def _replacing(view: FreshView, replacement: ReplaceDeployment, why: str) -> tuple[Step, ...]:
    key, csv = replacement.deployment, view.get(Csv, replacement.old_csv)
    # A must-gather seldom has the Deployment, but its name is enough for a command.
    deployment = view.document(key) or (None if view.live else named_document(key))
    if deployment is None or csv is None:
        raise CannotProceed(f"{key} or its CSV was deleted after the preview was made.")
    return (
        Wait((in_phase(csv.ref, "Replacing"),), why=f"OLM to start replacing {csv.name}"),
        Delete(deployment, restorable=False, if_present=True, why=why),
    )
