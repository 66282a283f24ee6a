from collections.abc import Iterator

from console.analysis import phases, timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import OperatorNamespace
from console.analysis.rollouts import Rollouts
from console.analysis.timeouts import RACE
from console.analysis.wording import lines
from console.checks.causes import LOOP_FAULTS, OLM_OPERATOR_DOWN
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.checks.workloads.extensions import of_extension
from console.checks.workloads.not_ready import awaited_deployment, from_pods, scaled_to_zero
from console.model import codes, kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.events import Timing
from console.model.kinds import Key
from console.model.record import Ref
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv
from console.olm.v1.ownership import extension_of
from console.state.view import View


@check(
    codes.DEPLOYMENT_NOT_READY,
    title="An operator's Deployment does not become ready",
    meaning="OLM waits for the Deployment, so the CSV stays Installing or Failed, and an upgrade stops halfway. "
    "OLM v1 does not wait, and calls the ClusterExtension Installed regardless. "
    "The finding names the cause from the pod's status, termination message, probes and Events: for example an image "
    "that cannot be pulled, a crash, too little memory, no suitable node, or a quota. If the pods were not read, it "
    "quotes the CSV's status.",
    not_when="A rollout has no failing pod, and began less than five minutes ago (OLM's install timeout).",
    fix="Fix the pod's problem, and OLM continues by itself. Set resources, node selectors and tolerations in the "
    "Subscription's spec.config. A reinstall (dance) does not help, because it creates the same pod. If the pod runs "
    "out of memory, raise the limit (raise-memory). If an upgrade caused the problem, roll it back (rollback).",
    needs=(kinds.CSV, kinds.DEPLOYMENT, kinds.POD),
    scope=NAMESPACES,
    stops_operator=True,
)
def deployment_not_ready(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    owners: dict[Key, Csv] = {}
    for csv in namespace.csvs.values():
        keys = [Key(kinds.DEPLOYMENT, csv.namespace, name) for name in _deployment_names(csv)]
        # In an upgrade two CSVs declare the Deployment, and it is the new one that waits.
        owners |= {key: csv for key in keys if key not in owners or csv.phase in phases.UNSETTLED}
        if symptom := _from_csv_status(view, csv, keys):
            yield symptom
    rollouts = Rollouts(view)
    for deployment in view.all(Deployment, namespace.name):
        if key := extension_of(deployment):
            yield from filter(None, [of_extension(view, rollouts, deployment, key)])
            continue
        owner = owning_csv(deployment)
        owner_key = owner.key if owner else deployment.labelled_csv
        if deployment.deleting or not (owner_key or deployment.key in owners):
            continue
        installer = owners.get(deployment.key) or (view.get(Csv, owner_key) if owner_key else None)
        uninstalled = installer.deleting if installer else owner_key and view.absent(owner_key)
        if not uninstalled and (
            symptom := scaled_to_zero(view, deployment, installer) or from_pods(view, rollouts, deployment, installer)
        ):
            yield symptom


def _deployment_names(csv: Csv) -> list[str]:
    return list(
        dict.fromkeys(filter(None, (awaited_deployment(csv), *(deployment.name for deployment in csv.deployments))))
    )


def _from_csv_status(view: View, csv: Csv, keys: list[Key]) -> Symptom | None:
    """For a Deployment that is missing, or was not read."""
    name, timed_out = awaited_deployment(csv), phases.timed_out(csv)
    waits = name or phases.failed_for(csv, "InstallWaiting") or (timed_out and csv.message == "install timeout")
    # OLM notices a deleted Deployment at once, unless it is down. A dump may simply have left it out.
    waits = waits or (csv.phase == "Succeeded" and view.timing is not Timing.SNAPSHOT and any(map(view.absent, keys)))
    unseen = [key for key in keys if name in ("", key.name) and view.find(key) is None]
    if not waits or (keys and not unseen) or phases.awaits_api_service(csv):
        return None
    missing = [key for key in unseen if view.absent(key)]
    name = missing[0].name if missing else name
    if csv.phase == "Failed" or timed_out:
        grace = timeouts.when_watching(view, timeouts.REACTION)
    else:
        grace = allowing_for_backlog(view, timeouts.STEP if missing else timeouts.INSTALL_TIMEOUT)
    since = latest(phases.unsettled_since(csv), view.last_change(*missing) if csv.phase == "Succeeded" else None)
    return Symptom(
        csv.ref,
        f"CSV {csv.name} is waiting for {f'Deployment {name}' if name else 'its Deployment'}, which "
        f"{'does not exist' if missing else 'OLM says is not ready'}.",
        evidence=lines(
            phases.describe_phase(csv),
            timed_out and "OLM's five-minute install timeout has passed.",
            not missing and "The Deployment and its pods were not read, so the cause is not known.",
        ),
        related=tuple(Ref(key) for key in missing),
        advice="OLM normally creates the Deployment again by itself. Read olm-operator's log to see why it has not."
        if missing
        else "Look at the Deployment's pods. `olmconsole collect` saves them, with everything else that is needed.",
        original=csv.message,
        badge="waiting",
        since=since if grace == RACE else timeouts.known_or_now(view, since),
        grace=grace,
        undated=since is None or phases.start_is_unknown(csv),
        causes=(*(Cause(key, LOOP_FAULTS) for key in missing), OLM_OPERATOR_DOWN),
        unless=(Cause(csv.key, (codes.SELECTOR_IMMUTABLE,)),),
    )
