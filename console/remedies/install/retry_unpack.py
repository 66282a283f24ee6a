from collections.abc import Iterator

from console.engine.documents import named_document
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete, Step
from console.model import kinds, names
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Job
from console.operations.lookups import CHECK_AGAIN
from console.operations.resync import resync
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import forget_plan, what_follows
from console.session.fresh import FreshView


@remedy(
    "retry-unpack",
    title="Delete the failed unpack Job, so that OLM unpacks again",
    changes="Deletes the failed Job and its ConfigMap in the catalog's namespace, then any InstallPlan that failed "
    "with it, and makes OLM resolve the Subscription again.",
    permissions=(
        "list, delete jobs and get, delete configmaps in the catalog's namespace",
        "patch subscriptions and their status",
        "delete installplans",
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
            "The failed unpack Job is not in this input.",
            f"Collect the Jobs and ConfigMaps of {listing(sorted({catalog.namespace for catalog in catalogs}))} too.",
        )
    if not (jobs or failed or subscription):
        raise Refused("Nothing that failed to unpack is left.", *CHECK_AGAIN)

    steps: list[Step] = [*_discard(view, jobs)]
    if failed:
        steps.append(Delete(view.document_of(failed), restorable=False, why="A plan that has failed is never retried."))
        # A plan's owner references do not tell which Subscriptions wait for it.
        waiting = (found for found in view.all(Subscription, namespace) if found.plan and found.plan.key == failed.key)
        steps += (step for subscriber in waiting for step in forget_plan(view, subscriber))
    elif subscription:
        steps.append(resync(view, subscription, "Any write makes OLM resolve now."))
    return Plan(
        summary="OLM does not unpack a bundle again while the failed attempt is there. Without it, OLM starts a new "
        f"Job. {what_follows(view, namespace)}",
        steps=tuple(steps),
        warnings=("It fails again unless the cluster can pull the bundle's image by now.",),
        lasting_fix="Read the events of the new Job's pod: most often a pull secret, a mirror or a proxy is missing.",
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
            "Make its bundle image pullable: until its deadline, the Job goes on by itself.",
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
    answer = case.choose("Which failed Job unpacks this operator's bundle?", options | {"none": "keep them all"})
    return [candidates[answer]] if answer in candidates else []


def _is_unpack(job: Job) -> bool:
    """Old OLM sets no label, but has the ConfigMap of the same name own the Job."""
    return names.UNPACK_JOB in job.meta.labels or any(owner.key == _config_map(job) for owner in job.meta.owners)


def _config_map(job: Job) -> Key:
    return Key(kinds.CONFIG_MAP, job.namespace, job.meta.labels.get(names.UNPACK_JOB) or job.name)


def _discard(view: FreshView, jobs: list[Job]) -> Iterator[Delete]:
    for job in jobs:
        yield Delete(view.document_of(job), if_present=True, restorable=False, why="Its failure is what OLM reports.")
    why = "It holds what the Job had unpacked, if anything."
    for key in dict.fromkeys(map(_config_map, jobs)):
        # An input never has ConfigMaps, but the name is enough for a command.
        if config_map := view.document(key) if view.live else named_document(key):
            yield Delete(config_map, if_present=True, restorable=False, why=why).with_dependents(view)
