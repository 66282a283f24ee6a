from collections.abc import Iterator

from console.engine.documents import named_document
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete, Step
from console.model import codes, kinds, names
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Job
from console.operations.lookups import CHECK_AGAIN
from console.operations.resync import resync
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import forget_plan, what_follows
from console.session.fresh import FreshView


@remedy(
    "retry-unpack",
    title="Delete the failed unpack Job, so that OLM unpacks the bundle again",
    changes="Deletes the failed Job and its ConfigMap in the catalog's namespace, and any InstallPlan that failed "
    "because of it. Then makes OLM resolve the Subscription again.",
    fixes=(codes.BUNDLE_UNPACK_FAILED,),
    permissions=(
        requires("delete", kinds.JOB, kinds.POD, kinds.ROLE, kinds.ROLE_BINDING, note="in the catalog's namespace"),
        requires("get delete", kinds.CONFIG_MAP, note="in the catalog's namespace"),
        requires("delete", kinds.INSTALL_PLAN),
        requires("patch", kinds.SUBSCRIPTION),
        requires("patch", kinds.SUBSCRIPTION, status=True),
    ),
)
def retry_unpack(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    namespace = case.finding.object.key.namespace
    subscription = view.get(Subscription, facts.subscription) if facts.subscription else None
    plan = view.get(InstallPlan, facts.plan) if facts.plan else None
    failed = plan if plan and plan.phase == "Failed" else None
    catalogs = {source.catalog for source in (subscription, *(failed.lookups if failed else ())) if source}
    jobs = _failed_jobs(case, catalogs)
    if not jobs and not view.live:
        raise Refused(
            "The input does not contain the failed unpack Job.",
            "Add the Jobs and ConfigMaps of namespace "
            f"{listing(sorted({catalog.namespace for catalog in catalogs}))} to the input.",
        )
    if not (jobs or failed or subscription):
        raise Refused("There is no failed unpack Job or InstallPlan now.", *CHECK_AGAIN)

    steps: list[Step] = [*_discard(view, jobs)]
    if failed:
        steps.append(Delete(view.document_of(failed), restorable=False, why="OLM never retries a failed InstallPlan."))
        # A plan's owner references do not tell which Subscriptions wait for it.
        waiting = (found for found in view.all(Subscription, namespace) if found.plan and found.plan.key == failed.key)
        steps += (step for subscriber in waiting for step in forget_plan(view, subscriber))
    elif subscription:
        steps.append(resync(view, subscription, "Any change to the Subscription makes OLM process it again."))
    return Plan(
        summary="Delete the failed unpack attempt, so that OLM starts a new Job. OLM does not retry while the failed "
        f"Job exists. {what_follows(view, namespace)}",
        steps=tuple(steps),
        warnings=("The new Job will also fail unless the cluster can now pull the bundle image.",),
        lasting_fix="Read the Events of the new Job's pod. The usual cause is a missing pull secret, mirror or proxy "
        "setting.",
        verify_timeout=300,
    )


def _failed_jobs(case: Case, catalogs: set[Key]) -> list[Job]:
    view = case.view
    own = [job for key in case.finding.facts.jobs if (job := view.get(Job, key))]
    if failed := [job for job in own if job.raised("Failed")]:
        return failed
    if own:
        raise Refused(
            f"{own[0].key} has not failed, so there is nothing to retry yet.",
            "Make sure that the cluster can pull the bundle image. The Job keeps retrying until its deadline.",
        )
    if case.finding.facts.jobs:
        return []
    # Nothing proves whose a Job is. Even the only one that has failed may be another operator's.
    candidates = {
        job.name: job
        for namespace in sorted({catalog.namespace for catalog in catalogs})
        for job in view.as_collected.all(Job, namespace)
        if job.raised("Failed") and _is_unpack(job)
    }
    if not candidates:
        return []
    options = {name: f"pulls {listing(dict.fromkeys(job.images))}" for name, job in candidates.items()}
    answer = case.choose(
        "Which failed Job unpacks this operator's bundle?", options | {"none": "do not delete any Job"}
    )
    return [candidates[answer]] if answer in candidates else []


def _is_unpack(job: Job) -> bool:
    """Old OLM sets no label, but has the ConfigMap of the same name own the Job."""
    return names.UNPACK_JOB in job.meta.labels or any(owner.key == _config_map(job) for owner in job.meta.owners)


def _config_map(job: Job) -> Key:
    return Key(kinds.CONFIG_MAP, job.namespace, job.meta.labels.get(names.UNPACK_JOB) or job.name)


def _discard(view: FreshView, jobs: list[Job]) -> Iterator[Delete]:
    for job in jobs:
        yield Delete(
            view.document_of(job),
            if_present=True,
            restorable=False,
            why="OLM keeps reporting the failure while this Job exists.",
        )
    why = "This ConfigMap holds whatever the failed Job had unpacked."
    for key in dict.fromkeys(map(_config_map, jobs)):
        # An input never has ConfigMaps, but the name is enough for a command.
        if config_map := view.document(key) if view.live else named_document(key):
            yield Delete(config_map, if_present=True, restorable=False, why=why).with_dependents(view)
