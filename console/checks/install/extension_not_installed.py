import re
from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.progress import setback
from console.analysis.wording import because, describe_condition, lines
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.catalogs import ClusterCatalog
from console.model.operators import ClusterExtension
from console.state.view import View

_NOT_FOUND = ("no bundles found", "no package")
# The first that matches. "error upgrading from" begins every resolution error of an installed extension.
_ADVICE = {
    "multiple catalogs": "Give one of those ClusterCatalogs more spec.priority, or set spec.source.catalog.selector.",
    "unsupported bundle": "This OLM v1 cannot install that bundle, however often it retries. Use a version without "
    "that feature, a newer OLM v1, or a Subscription.",
    "error upgrading from .*no (bundles found|package)": "No upgrade edge leads to that version: choose one that "
    "succeeds the installed version.",
    "no bundles found": "Check the package, channels and version in spec.source.catalog against the ClusterCatalogs.",
    "pre-authorization failed": "Grant the listed permissions to the service account in spec.serviceAccount.",
    "is forbidden": "Grant the refused permission to the service account in spec.serviceAccount.",
    "service account": "Create the service account that spec.serviceAccount names, in spec.namespace.",
    "already exists": "Another install owns that object. Remove that install first.",
}


@check(
    codes.EXTENSION_NOT_INSTALLED,
    title="A ClusterExtension does not install or upgrade",
    meaning="OLM v1 could not resolve, unpack or apply the extension's bundle. With the reason Retrying it keeps "
    "trying; with Blocked it waits for the spec to change.",
    not_when="Progressing is True with the reason Succeeded, or a rollout is less than five minutes old.",
    fix="Go by the condition's message: most often the package or version is in no catalog, or the service "
    "account lacks permissions.",
    needs=(kinds.CLUSTER_EXTENSION,),
    scope=each(ClusterExtension),
)
def extension_not_installed(view: View, extension: ClusterExtension) -> Iterator[Symptom]:
    installed, failing = extension.condition("Installed"), setback(extension)
    absent = installed if installed and not installed.true else None
    condition = failing or absent
    if condition is None or extension.deleting:
        return
    progressing = extension.condition("Progressing")
    rolling = condition.reason == "Absent" or (progressing is not None and progressing.reason == "RollingOut")
    stuck = f"cannot move on from {extension.installed_bundle or 'its bundle'}"
    # Progressing stays True from success to retry, so its time is not the failure's.
    since = absent.since if absent else None
    yield Symptom(
        extension.ref,
        f"ClusterExtension {extension.name} {stuck if installed and installed.true else 'is not installed'}"
        f"{because(condition.message or condition.reason)}",
        evidence=lines(*(describe_condition(condition) for condition in (installed, progressing) if condition)),
        operator_down=absent is not None,
        advice=next((advice for words, advice in _ADVICE.items() if re.search(words, condition.message)), ""),
        original=condition.message,
        badge=condition.reason,
        since=since,
        grace=timeouts.INSTALL_TIMEOUT if rolling and not failing else timeouts.when_watching(view, timeouts.REACTION),
        causes=tuple(_catalogs(view, extension, condition.message)),
    )


def _catalogs(view: View, extension: ClusterExtension, message: str) -> Iterator[Cause]:
    for catalog in view.all(ClusterCatalog):
        searched = any(words in message for words in _NOT_FOUND) and extension.catalog_selector.matches(
            catalog.meta.labels
        )
        if searched or f'catalog "{catalog.name}"' in message:
            yield Cause(catalog.key, (codes.CLUSTER_CATALOG_NOT_SERVING,))
