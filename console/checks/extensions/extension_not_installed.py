from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.extensions import deployments_of, is_down, namespace_ref, read_error, rollout_conditions
from console.analysis.wording import because, describe_condition, lines
from console.checks.check import Cause, Symptom, check
from console.checks.extensions.causes import CATALOGD_DOWN, CONTROLLER_DOWN
from console.checks.extensions.explanations import explain_error
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.catalogs import ClusterCatalog
from console.model.clock import latest
from console.model.commands import kubectl
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.rbac import ServiceAccount
from console.model.record import Condition
from console.olm.messages import Reading
from console.olm.messages.known_error import Retry
from console.olm.v1.catalogs import consulted
from console.olm.v1.ownership import extension_of
from console.state.view import View

_NOT_FOUND = ("extension-no-bundle", "extension-no-upgrade-edge", "extension-installed-version-gone")


@check(
    codes.EXTENSION_NOT_INSTALLED,
    title="A ClusterExtension does not install or upgrade",
    meaning="OLM v1 cannot resolve, pull or apply the extension's bundle, a revision does not finish rolling out, "
    "or the operator's Deployment is gone. "
    "With the reason Retrying it keeps trying. With Blocked it waits for the spec to change.",
    not_when="Progressing is True with the reason Succeeded, or a rollout is less than five minutes old.",
    fix="Follow the finding's next step, which depends on the cause. Never delete the ClusterExtension to start "
    "again: that deletes its CRDs and all of their resources.",
    needs=(kinds.CLUSTER_EXTENSION,),
    scope=each(ClusterExtension),
)
def extension_not_installed(view: View, extension: ClusterExtension) -> Iterator[Symptom]:
    installed = extension.condition("Installed")
    if extension.deleting:
        return
    if extension.is_rolling_out and not (extension.error and extension.error.true):
        yield _rolling_out(view, extension)
    elif failure := extension.error or (installed if installed and not installed.true else None):
        yield _failing(view, extension, failure)
    elif (available := extension.condition("Available")) and available.false:
        yield _unavailable(view, extension, available)
    elif _has_lost_its_deployments(view, extension):
        yield _without_deployment(view, extension)


def _subject(extension: ClusterExtension) -> str:
    if not extension.raised("Installed"):
        return f"ClusterExtension {extension.name} is not installed"
    return f"ClusterExtension {extension.name} cannot be upgraded from {extension.installed_bundle or 'its bundle'}"


def _conditions(extension: ClusterExtension) -> list[str]:
    shown = (found for found in extension.conditions if found.type in ("Installed", "Progressing", "Available"))
    return [describe_condition(condition) for condition in shown]


def _failing(view: View, extension: ClusterExtension, failure: Condition) -> Symptom:
    reading, installed = read_error(extension), extension.condition("Installed")
    absent = installed if installed and installed.false else None
    cause = explain_error(view, extension, reading) if reading else None
    # Progressing stays True from success to retry, so its time is the failure's only when it is False.
    since = latest(absent.since if absent else None, failure.since if failure.false else None, extension.changed)
    predates_failure = bool(installed and installed.true and (since or 0) <= (installed.since or 0))
    if failure.reason == "Absent":
        grace = timeouts.INSTALL_TIMEOUT
    elif reading and reading.retry is Retry.NOW:
        grace = timeouts.when_watching(view, timeouts.START)
    else:
        grace = timeouts.when_watching(view, timeouts.REACTION)
    return Symptom(
        extension.ref,
        f"{_subject(extension)}{f'. {cause.explanation}' if cause else because(failure.message or failure.reason)}",
        evidence=lines(*(cause.evidence if cause else ()), *_conditions(extension)),
        related=(namespace_ref(extension),),
        operator_down=is_down(view, extension),
        advice=cause.advice if cause else "The log of operator-controller may have more detail.",
        commands=cause.commands if cause else (),
        original=failure.message,
        badge=failure.reason,
        since=since,
        undated=predates_failure,
        grace=grace,
        causes=tuple(_causes(view, extension, reading)),
    )


def _causes(view: View, extension: ClusterExtension, reading: Reading | None) -> Iterator[Cause]:
    if reading is None:
        return
    if catalog := reading.values.get("cluster_catalog"):
        yield Cause(Key(kinds.CLUSTER_CATALOG, "", catalog), (codes.CLUSTER_CATALOG_NOT_SERVING,))
        yield CATALOGD_DOWN
    elif reading.id in _NOT_FOUND:
        for found in consulted(extension, view.all(ClusterCatalog)):
            yield Cause(found.key, (codes.CLUSTER_CATALOG_NOT_SERVING,))
    elif reading.id == "extension-object-taken":
        yield Cause(extension.key, (codes.PACKAGE_INSTALLED_TWICE,))


def _rolling_out(view: View, extension: ClusterExtension) -> Symptom:
    waiting, available = rollout_conditions(extension), extension.condition("Available")
    conditions = [condition for _, condition in waiting] or ([available] if available and available.false else [])
    what = "its upgrade" if extension.raised("Installed") else "its first revision"
    why = because(conditions[-1].message) if conditions else "."
    since = latest(*(condition.since for condition in conditions)) or extension.changed
    return Symptom(
        extension.ref,
        f"ClusterExtension {extension.name} does not finish rolling out {what}{why}",
        evidence=lines(
            *(f"Revision {name} has {describe_condition(condition)}" for name, condition in waiting),
            *_conditions(extension),
        ),
        related=(namespace_ref(extension),),
        operator_down=is_down(view, extension),
        advice="Fix the object that the revision waits for. For a Deployment, the status, Events and log of its pods "
        "have the cause. OLM v1 does not act on another version while a revision is rolling out.",
        commands=(kubectl("get", "deployments,pods", "-n", extension.install_namespace),),
        original=conditions[-1].message if conditions else "",
        badge="RollingOut",
        since=timeouts.known_or_now(view, since),
        grace=timeouts.RACE if extension.error else timeouts.INSTALL_TIMEOUT,
        causes=_of_workloads(view, extension),
    )


def _unavailable(view: View, extension: ClusterExtension, available: Condition) -> Symptom:
    """Only revisions report this. Where the pod's problem is known, its own finding says more."""
    return Symptom(
        extension.ref,
        f"ClusterExtension {extension.name} is installed, but is not available{because(available.message)}",
        evidence=lines(*_conditions(extension)),
        related=(namespace_ref(extension),),
        operator_down=is_down(view, extension),
        advice="Look at the object that the message names. For a Deployment, look at its pods.",
        commands=(kubectl("get", "deployments,pods", "-n", extension.install_namespace),),
        original=available.message,
        badge="unavailable",
        since=available.since,
        grace=timeouts.when_dated(view, available.since, timeouts.INSTALL_TIMEOUT),
        unless=_of_workloads(view, extension),
    )


def _has_lost_its_deployments(view: View, extension: ClusterExtension) -> bool:
    """A ServiceAccount of the bundle shows that it runs something, and that its objects were read."""
    namespace = extension.install_namespace
    if not (namespace and extension.installed_bundle and view.is_complete(kinds.DEPLOYMENT, namespace)):
        return False
    has_account = any(extension_of(account) == extension.key for account in view.all(ServiceAccount, namespace))
    return has_account and not deployments_of(view, extension)


def _without_deployment(view: View, extension: ClusterExtension) -> Symptom:
    return Symptom(
        extension.ref,
        f"ClusterExtension {extension.name} says that it is installed, but has no Deployment in namespace "
        f"{extension.install_namespace}. The operator is down.",
        evidence=lines(*_conditions(extension)),
        related=(namespace_ref(extension),),
        operator_down=True,
        advice="operator-controller normally creates a deleted Deployment again at once. Read its log, and check that "
        "nothing else deletes the Deployment. Do not delete the ClusterExtension, because that deletes its CRDs.",
        commands=(kubectl("get", "deployments,events", "-n", extension.install_namespace),),
        badge="no Deployment",
        grace=timeouts.when_watching(view, timeouts.START),
        causes=(CONTROLLER_DOWN,),
    )


def _of_workloads(view: View, extension: ClusterExtension) -> tuple[Cause, ...]:
    return tuple(Cause(found.key, (codes.DEPLOYMENT_NOT_READY,)) for found in deployments_of(view, extension))
