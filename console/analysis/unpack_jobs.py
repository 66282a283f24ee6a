"""Which unpack Job is whose. A Job names no Subscription, so only its bundle image can tell."""

import re
from collections.abc import Iterable
from functools import lru_cache

from console.analysis.catalogs import followed_channel
from console.analysis.namespaces import OperatorNamespace
from console.analysis.pods import first_problem
from console.analysis.timeouts import START
from console.model import kinds, names
from console.model.platform import KubeEvent
from console.model.subscription import Subscription
from console.model.workloads import ContainerStatus, Job, Pod
from console.state.indexes import index
from console.state.view import View

_OLD_JOB_NAME = re.compile("[0-9a-f]{63}")  # Old OLM does not label its Jobs.
_POD_PREFIX = 58  # A generated name has this much of the Job's name, and five random characters.
_VERSION = re.compile(r"[.-]v?\d+\.\d.*|^v?\d.*")
_GENERIC = re.compile(r"|bundles?|metadata|openshift|ose|community|certified|prod|rhel\d*|ubi\d*|latest")


@index(Job, per_namespace=True)
def _by_bundle_image(job: Job) -> tuple[str | None, ...]:
    """Unfinished unpack Jobs, by each of their images and under None."""
    is_unpack = names.UNPACK_JOB in job.meta.labels or _OLD_JOB_NAME.fullmatch(job.name)
    return (None, *job.images) if is_unpack and not job.raised("Complete") else ()


def unfinished_jobs(view: View, namespace: str, image: str | None = None) -> list[Job]:
    return view.lookup(_by_bundle_image, image, namespace)


@lru_cache(maxsize=1024)
def _words(name: str) -> frozenset[str]:
    """What tells one operator's name from another's."""
    words = (word.removesuffix("operator") for word in re.split("[-_.]", _VERSION.sub("", name)))
    return frozenset(word for word in words if not _GENERIC.fullmatch(word))


def _image_names(image: str) -> set[frozenset[str]]:
    path, _, last = image.partition("@")[0].rpartition("/")
    repository, _, tag = last.partition(":")
    parent = path.rpartition("/")[2] if "/" in path else ""
    return {_words(repository) or _words(tag) or _words(parent)} - {frozenset()}


def is_bundle_of(view: View, namespace: OperatorNamespace, subscription: Subscription, job: Job) -> bool:
    """Its image is named like the package, like one of its CSVs, or like the bundle that is installed."""
    channel, plan = followed_channel(view, subscription), namespace.newest_plan(subscription.current_csv)
    earlier = [lookup.image for lookup in plan.lookups if lookup.csv == subscription.current_csv] if plan else []
    if not set(earlier).isdisjoint(job.images):
        return False  # That bundle was unpacked since.
    csvs = (subscription.current_csv, subscription.starting_csv, channel.head if channel else "")
    known = {*map(_words, (subscription.package, *csvs)), *(name for image in earlier for name in _image_names(image))}
    return not known.isdisjoint(_image_names(job.bundle_image))


def pods_of(view: View, jobs: Iterable[Job]) -> list[Pod]:
    return [pod for job in jobs for pod in view.owned_by(Pod, job.key)]


def pods_by_image(view: View, namespace: str, image: str) -> list[Pod]:
    """For an input that has the pods and not their Jobs."""
    pods = (pod for pod in view.all(Pod, namespace) if any(owner.key.kind == kinds.JOB for owner in pod.meta.owners))
    return [pod for pod in pods if image in pod.init_images]


@index(KubeEvent, per_namespace=True, order=lambda event: (-(event.last_seen or 0), event.key))
def _by_job_prefix(event: KubeEvent) -> list[str]:
    is_relevant = event.warning and event.about.kind in (kinds.JOB, kinds.POD) and len(event.about.name) > _POD_PREFIX
    return [event.about.name[:_POD_PREFIX]] if is_relevant else []


def warnings_of(view: View, job: Job) -> list[KubeEvent]:
    """Return the warnings about this Job and its pods, newest first. They remain after the pods are deleted."""
    events = view.lookup(_by_job_prefix, job.name[:_POD_PREFIX], job.namespace)
    return [event for event in events if (event.last_seen or 0) >= (job.meta.created or 0)]


def is_blocked(view: View, job: Job) -> bool:
    """Return whether a Job that has not failed yet cannot get its pod running."""
    pods = pods_of(view, [job])
    if not pods:
        refused = any(event.reason == "FailedCreate" for event in warnings_of(view, job))
        return refused and view.is_complete(kinds.POD, job.namespace)
    problem = first_problem(pods)
    if problem and problem.kind == "schedule":
        return not view.within(problem.since, START)  # A node may be on its way.
    return problem is not None and problem.kind in ("pull", "start")


def failed_container(pods: Iterable[Pod]) -> tuple[Pod, ContainerStatus] | None:
    """Return a container that ran and ended in an error, preferably one with a termination message."""
    failed = (
        (pod, status)
        for pod in pods
        for status in pod.statuses
        if status.exit_code and status.exit_reason not in ("", "ContainerStatusUnknown")
    )
    return max(failed, key=lambda found: (bool(found[1].exit_message), found[1].exited or 0), default=None)
