from collections.abc import Iterator
from typing import NamedTuple

from console.analysis import timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.checks.services import causes_of_service, service_problem, starting_since
from console.model import codes, kinds, names
from console.model.clock import latest
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.names import component_labels
from console.model.operators import ClusterExtension
from console.model.record import Record, Ref
from console.model.serving import AdmissionWebhook, Crd, MutatingWebhooks, ValidatingWebhooks
from console.model.text import listing
from console.olm.v1.ownership import extension_of
from console.state.view import View


class _Call(NamedTuple):
    name: str
    service: Key
    csv: Key | None
    effect: str
    blocks: bool


@check(
    codes.WEBHOOK_UNREACHABLE,
    title="An operator's webhook has no running pod to answer it",
    meaning="The API server calls a Service that does not exist or has no ready pod. For an admission webhook, the "
    "API server then rejects the requests that the webhook checks. For a conversion webhook, the custom resources "
    "cannot be read, which can also block garbage collection, the deletion of namespaces and OLM's upgrades.",
    not_when="OLM did not create the webhook, its operator is still starting, or Services and endpoints were not read.",
    fix="Get the operator's pod running again. If the operator was uninstalled, delete the webhook configuration "
    "(delete-leftover), or remove the conversion webhook from its CRD (remove-conversion-webhook). "
    "Never delete the CRD.",
    needs=(kinds.VALIDATING_WEBHOOKS, kinds.MUTATING_WEBHOOKS, kinds.SERVICE),
    scope=each(ValidatingWebhooks, MutatingWebhooks, Crd),
)
def webhook_unreachable(view: View, subject: Record) -> Iterator[Symptom]:
    calls = _conversions(view, subject) if isinstance(subject, Crd) else _admissions(subject)
    for name, service, csv_key, effect, blocks in calls:
        csv = view.get(Csv, csv_key) if csv_key else None
        if subject.deleting or (csv and csv.deleting) or not (problem := service_problem(view, service)):
            continue
        starting, uninstalled = starting_since(view, csv), csv_key is not None and view.absent(csv_key)
        if is_crd := subject.key.kind == kinds.CRD:
            leftover = "If its operator was uninstalled, set spec.conversion.strategy to None. Never delete the CRD."
        else:
            leftover = f"If its operator was uninstalled, delete {subject.key}."
        advice = (
            "Get the operator's pod running again. OLM creates the Service when it installs the CSV."
            if csv
            else leftover
        )
        extension_key = extension_of(subject)
        if extension := view.get(ClusterExtension, extension_key) if extension_key else None:
            if extension.deleting:
                continue
            advice = f"Get the pod of {extension.key} running again."
            starting = timeouts.known_or_now(view, latest(subject.meta.created, extension.changed))
        removal = "remove-conversion-webhook" if is_crd else "delete-leftover"
        yield Symptom(
            subject.ref,
            f"{name} calls Service {service.path}, which {problem}, so {effect}.",
            evidence=lines(
                f"Service {service.path} {problem}.",
                csv_key and f"The webhook belongs to {csv_key}{', which no longer exists' if uninstalled else ''}.",
            ),
            related=(Ref(service), *(owner.ref for owner in (csv, extension) if owner)),
            facts=Facts(csv=csv_key, service=service, crd=subject.key if is_crd else None),
            remedies=() if csv or extension_key or not view.absent(service) else (removal,),
            advice=advice,
            badge="unreachable",
            severity=None if blocks else Severity.WARNING,
            since=starting,
            grace=allowing_for_backlog(view, timeouts.INSTALL_TIMEOUT)
            if starting
            else timeouts.when_watching(view, timeouts.STEP),
            causes=causes_of_service(
                service, None if view.is_complete(kinds.DEPLOYMENT, service.namespace) else csv_key
            ),
        )


def _admissions(configuration: Record) -> Iterator[_Call]:
    if isinstance(configuration, ValidatingWebhooks | MutatingWebhooks) and _is_olms(configuration):
        for hook in sorted(configuration.webhooks, key=lambda hook: not hook.fails_closed):
            if hook.service:
                fate = "is rejected" if hook.fails_closed else "is not checked"
                name, effect = f"Webhook {hook.name or configuration.name}", f"{_describe_requests(hook)} {fate}"
                yield _Call(name, hook.service, configuration.labelled_csv, effect, hook.fails_closed)


def _describe_requests(hook: AdmissionWebhook) -> str:
    verbs = listing(dict.fromkeys("write" if verb == "*" else verb for rule in hook.rules for verb in rule.verbs))
    resources = listing(
        dict.fromkeys(
            f"{resource}.{group}".rstrip(".")
            for rule in hook.rules
            for group in rule.groups or ("",)
            for resource in rule.resources
        ),
        most=3,
    )
    return f"every {verbs or 'write'} of {resources or 'the resources that it checks'}"


def _conversions(view: View, crd: Crd) -> Iterator[_Call]:
    if service := crd.conversion_service:
        csvs = view.all(Csv, service.namespace)
        converting = [csv.key for csv in csvs for hook in csv.webhooks if crd.name in hook.conversion_crds]
        owner = next(reversed(converting or [csv.key for csv in csvs if crd.name in csv.owned_crds]), None)
        if owner or _is_olms(crd):
            effect = "its objects cannot be read or written in any version but the stored one"
            yield _Call(f"The conversion webhook of CRD {crd.name}", service, owner, effect, True)


def _is_olms(record: Record) -> bool:
    labels = record.meta.labels
    return bool(record.labelled_csv or names.MANAGED in labels or component_labels(labels) or extension_of(record))
