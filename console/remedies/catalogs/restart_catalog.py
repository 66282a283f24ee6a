from console.analysis.pods import pod_problem
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart
from console.model import codes, kinds, names
from console.model.catalogs import CatalogSource
from console.model.workloads import Pod
from console.operations.lookups import existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import pod_warnings


@remedy(
    "restart-catalog",
    title="Restart the catalog's pod",
    changes="Deletes the CatalogSource's pods. OLM starts a new one and connects to it.",
    fixes=(codes.CATALOG_UNREACHABLE,),
    permissions=(requires("delete", kinds.POD, note="in the catalog's namespace"),),
)
def restart_catalog(case: Case) -> Plan:
    view = case.view
    catalog = existing(view, CatalogSource, case.finding.object.key)
    if catalog.source_type == "grpc" and not catalog.image:
        raise Refused(
            f"{catalog.key} has no pod to restart. OLM only connects to the address {catalog.address}.",
            "Restart the server at that address, or correct spec.address.",
        )
    for pod in view.as_collected.all(Pod, catalog.namespace):
        problem = pod_problem(pod) if any(owner.key == catalog.key for owner in pod.meta.owners) else None
        if problem and problem.kind == "pull":
            raise Refused(f"Pod {pod.name} {problem.what}, and a new pod would have the same problem.", problem.advice)
    why = "OLM starts a new pod from the catalog's image and connects to it."
    restart = Restart(catalog.ref, f"{names.CATALOG_POD}={catalog.name}", why=why)
    pods = view.as_collected.all(Pod, catalog.namespace, **{names.CATALOG_POD: catalog.name})
    if pods and all(pod.deleting for pod in pods):
        raise Refused(
            f"Pod {pods[0].name} is already being deleted, so a restart would change nothing.",
            "Wait for the new pod. If the old pod stays in Terminating, check whether its node is down.",
        )
    if view.is_complete(Pod.KIND, catalog.namespace) and not pods:
        raise Refused(
            f"{catalog.key} has no pod to restart. {catalog.message}".strip(),
            "To find out why no pod is created, read the log of catalog-operator and the Events in namespace "
            f"{catalog.namespace}.",
        )
    return Plan(
        summary=f"Restart the pod of catalog {catalog.name}. Installed operators are not affected. Installs and "
        "upgrades continue once OLM has connected to the new pod.",
        steps=(restart,),
        warnings=pod_warnings(view, [restart]),
        lasting_fix="A restart does not fix this problem. Check the catalog's image and "
        "resource limits, and the network "
        "path from catalog-operator. If nothing needs this catalog, delete or disable it.",
        verify_timeout=180,  # gRPC backs off for up to two minutes between attempts to connect.
    )
