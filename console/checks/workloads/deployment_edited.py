from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.deployment_edits import DeploymentEdit, describe_write, edits_of
from console.analysis.namespaces import operator_namespace
from console.analysis.operators import subscription_of
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.masking import masked_text
from console.model.text import count, listing
from console.model.workloads import Deployment
from console.state.view import View

_MOST_LINES = 8
_PEOPLE = ("kubectl", "oc", "Mozilla", "k9s", "node-fetch")  # Mozilla is the web console, and node-fetch is Lens.


@check(
    codes.DEPLOYMENT_EDITED,
    severity=Severity.WARNING,
    title="An operator's Deployment was edited and no longer matches its CSV",
    meaning="Someone changed the Deployment directly, for example to run a hot-fixed image. OLM still reports the "
    "CSV's version. It overwrites the edit without warning the next time that it applies the CSV: at an upgrade, a "
    "reinstall, a change to spec.config, or when the Deployment becomes unavailable. It is only a note if another "
    "controller made the edit, and left the image, command and arguments alone.",
    not_when="The difference comes from the Subscription's spec.config, OLM itself, an admission webhook, a default of "
    "the API server, a restart or a change of replicas. Without managedFields, only the image, command and "
    "arguments are compared.",
    fix="Move variables, resources, scheduling and volumes to the Subscription's spec.config. For an image, get a "
    "release that has the fix before you upgrade. If the edit is no longer needed, revert it.",
    needs=(kinds.CSV, kinds.DEPLOYMENT),
    scope=each(Csv),
)
def deployment_edited(view: View, csv: Csv) -> Iterator[Symptom]:
    namespace = operator_namespace(view, csv.namespace)
    if csv.name not in namespace.csvs or csv.name in namespace.successors:
        return
    subscription = subscription_of(namespace, csv)
    for deployment in view.owned_by(Deployment, csv.key):
        if deployment.deleting or not (edits := edits_of(deployment, csv, subscription)):
            continue
        write = next((edit.write for edit in edits if edit.write), None)
        by_person = write is None or write.manager.partition("-")[0] in _PEOPLE or write.manager in _PEOPLE
        yield Symptom(
            deployment.ref,
            f"Deployment {deployment.name} no longer matches CSV {csv.name}: "
            f"{listing((edit.subject for edit in edits), most=2)} {'was' if len(edits) == 1 else 'were'} changed"
            f"{f' by {describe_write(write)}' if write else ''}.",
            evidence=lines(
                *(edit.describe() for edit in edits[:_MOST_LINES]),
                len(edits) > _MOST_LINES and f"It has {count(len(edits) - _MOST_LINES, 'more change')}.",
                deployment.edits is None and "The input has no managedFields, so it does not say who made the change.",
            ),
            related=(csv.ref,),
            facts=Facts(
                subscription=subscription.key if subscription else None, csv=csv.key, deployment=deployment.key
            ),
            advice=_advice(edits, subscription.name if subscription else ""),
            commands=tuple(
                kubectl("set", "image", "-n", csv.namespace, f"deployment/{deployment.name}", f"{name}={image}")
                for name, image in _original_images(edits)
            ),
            badge="edited",
            severity=None if by_person or edits[0].changes_program else Severity.INFO,
            since=write.time if write else None,
            # With no writer, the CSV may have just been edited, and OLM has yet to apply it.
            grace=timeouts.RACE if write else timeouts.when_watching(view, allowing_for_backlog(view, timeouts.STEP)),
        )


def _original_images(edits: list[DeploymentEdit]) -> Iterator[tuple[str, str]]:
    for edit in edits:
        # A name with a password in it must not be printed.
        if (
            edit.setting.field == "image"
            and edit.live
            and edit.declared
            and masked_text(edit.declared) == edit.declared
        ):
            yield edit.setting.container, edit.declared


def _advice(edits: list[DeploymentEdit], subscription: str) -> str:
    advice = "OLM will overwrite the edit the next time that it applies the CSV, for example at an upgrade."
    if subscription and any(edit.fits_config for edit in edits):
        kept = listing((edit.subject for edit in edits if edit.fits_config), most=2)
        advice += f" To keep {kept}, make the same change in spec.config of Subscription {subscription}."
    if any(edit.changes_program for edit in edits):
        advice += " If this is a hot fix, check that the next version includes it before you upgrade."
    return advice + (" To go back to the CSV's image now, run:" if any(_original_images(edits)) else "")
