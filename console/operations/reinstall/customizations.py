"""What users have changed in an operator's objects. A new plan applies the whole bundle again, over all of it."""

from collections.abc import Iterator, Sequence

from console.analysis.requirements import service_accounts
from console.analysis.reruns import DONE
from console.engine.documents import csv_reference, editors
from console.engine.steps import Adopt, Patch, Step
from console.engine.steps.adopt_planned import AdoptPlanned
from console.engine.steps.kept import Kept
from console.engine.steps.plan_edits import PlanEdits, object_of
from console.model import kinds
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.rbac import ServiceAccount
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.operations.reinstall import bridge
from console.operations.reinstall.dependents import certificates_of, orphaned_by
from console.operations.reinstall.preflight import Assessment
from console.operations.reinstall.scope import Member
from console.session.fresh import FreshView

OWNED = (kinds.SERVICE, kinds.CONFIG_MAP, kinds.SECRET)  # OLM makes the CSV their owner as it applies them.
KEPT = (kinds.SERVICE_ACCOUNT, *OWNED)
_OLMS_OWN = (
    kinds.CSV, kinds.SUBSCRIPTION, kinds.CRD,
    kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING,
)  # fmt: skip


def bundle_objects(member: Member, view: FreshView) -> list[Key] | None:
    """Return the objects that the operator's InstallPlans have applied, or None if OLM has pruned those plans."""
    namespace, csvs = member.subscription.namespace, {csv.name for csv in member.csvs} or {member.pin}
    steps = [step for plan in view.all(InstallPlan, namespace) for step in plan.steps if step.resolving in csvs]
    applied = (object_of(step.kind, step.name, namespace) for step in steps if step.status in DONE)
    return list(dict.fromkeys(applied)) if steps else None


def plan_edits(members: Sequence[Member], crds: Sequence[str]) -> PlanEdits:
    """Return the edits that keep existing objects.

    Another version may need its own ConfigMaps and Services, so then only edited ones are kept.
    """
    versioned = (kinds.SERVICE, kinds.CONFIG_MAP) if members[0].changes_version else ()
    return PlanEdits(tuple(kind for kind in KEPT if kind not in versioned), versioned, tuple(crds))


def announce(member: Member, replaced: Sequence[Json], view: FreshView, result: Assessment) -> None:
    """Report which objects are kept, and ask about the others. `replaced` holds the objects that OLM creates again."""
    objects = bundle_objects(member, view)
    pull_secrets = [
        f"the imagePullSecrets of {account.key}"
        for account in _accounts(member, view)
        if view.document_of(account).get("imagePullSecrets")
    ]
    kept = [*(str(key) for key in objects or () if key.kind in (kinds.CONFIG_MAP, kinds.SECRET)), *pull_secrets]
    exception = (
        " The exception is a ConfigMap that nobody has edited, which gets the content of the other version."
        if member.changes_version
        else ""
    )
    if kept:
        result.warnings.append(
            f"A new InstallPlan would normally reset {' and '.join(kept)}. To prevent that, olmconsole marks "
            f"those steps as Present before approval, so that OLM skips them.{exception} Secrets are not "
            "written to the backup."
        )
    else:
        result.checked.append(f"The ServiceAccounts, Services, ConfigMaps and Secrets of {member.pin} are kept.")
    if objects is None:
        result.warnings.append(
            f"No InstallPlan lists the contents of the bundle of {member.pin}. OLM resets any other object in "
            "that bundle, such as a ServiceMonitor or a PodDisruptionBudget."
        )
    elif reset := [f"{key.kind} {key.name}" for key in objects if key.kind not in (*KEPT, *_OLMS_OWN)]:
        result.questions.append(
            f"OLM will reset {' and '.join(reset)} to the bundle's content, so any manual change there is lost. "
            "Continue?"
        )
    for document in replaced:
        if key_of(document).kind not in KEPT and (managers := editors(document)):
            result.questions.append(
                f"{key_of(document)} was edited by {listing(managers)}. OLM will create it again from the "
                "bundle, so the edit will remain only in the backup. Continue?"
            )


def config_maps(member: Member, view: FreshView) -> list[Json]:
    """Return the ConfigMaps of the operator's bundle."""
    keys = (key for key in bundle_objects(member, view) or () if key.kind == kinds.CONFIG_MAP)
    return list(filter(None, map(view.partial.document, keys)))


def kept_content(members: Sequence[Member], crds: Sequence[str], view: FreshView) -> Iterator[Kept]:
    """Yield the content to compare afterwards, to detect that OLM overwrote it.

    CRDs are large, so they are stored only when the version changes.
    """
    for document in filter(None, (view.partial.document(Key(kinds.CRD, "", crd)) for crd in crds)) if view.live else ():
        yield Kept.of(document, restorable=members[0].changes_version)
    for member in members:
        yield from (
            Kept.of(found) for found in config_maps(member, view) if editors(found) or not members[0].changes_version
        )


def adopt_kept_objects(member: Member, view: FreshView) -> Iterator[Step]:
    """Yield the steps that make the new CSV own the kept objects, which OLM skipped."""
    accounts, why = (
        _accounts(member, view),
        "With an owner again, these objects are removed when the operator is uninstalled.",
    )
    # Another version's Roles and Services are its own plan's to adopt, and the rest is removed afterwards.
    adopted = (
        kinds.SERVICE_ACCOUNT,
        *(() if member.changes_version else (kinds.ROLE, kinds.ROLE_BINDING, kinds.SERVICE)),
    )
    csvs = member.csvs if member.changes_version else member.csvs[-1:]
    orphans = {record.key: record for csv in csvs for record in orphaned_by(csv, view) if record.key.kind in adopted}
    adoptions = [Adopt(orphan.ref, csv_reference(member.pin), why="") for orphan in orphans.values()]
    yield from bridge.bulk(adoptions, f"Make {member.pin} the owner of the operator's objects again", why)
    known = tuple(key for key in bundle_objects(member, view) or () if key.kind in OWNED)
    yield AdoptPlanned(member.csv_key, OWNED, known, certificates_of(member.csv), why=why)
    for account in accounts:
        if secrets := view.document_of(account).get("imagePullSecrets"):
            title, why = (
                f"Keep the imagePullSecrets of {account.key}",
                "Needed only if someone else approved the InstallPlan first.",
            )
            yield Patch(account.ref, {"imagePullSecrets": secrets}, None, if_present=True, title=title, why=why)


def _accounts(member: Member, view: FreshView) -> list[ServiceAccount]:
    csvs = {csv.key for csv in member.csvs}
    named = {name for csv in member.csvs for name in service_accounts(csv)}
    return [
        account
        for account in view.all(ServiceAccount, member.subscription.namespace)
        if account.name in named or any(owner.key in csvs for owner in account.meta.owners)
    ]
