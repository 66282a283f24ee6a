from console.engine.conditions import catalog_ready
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import codes, kinds, names
from console.model.catalogs import CatalogSource
from console.model.workloads import Pod
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_RESTRICTED = {"spec": {"grpcPodConfig": {"securityContextConfig": "restricted"}}}
_STALE_READY = 5.0  # READY may date from before the pod was lost, until OLM has made the new one.
_OLD_IMAGE = (
    "An SQLite catalog image that was built with opm older than 1.23.2 cannot run in restricted mode, and must be "
    "rebuilt."
)


@remedy(
    "set-catalog-security",
    title="Run the catalog's pod with a restricted security context",
    changes="Sets `spec.grpcPodConfig.securityContextConfig` of the CatalogSource to `restricted`. The namespace's Pod "
    "Security level is not changed.",
    fixes=(codes.CATALOG_UNREACHABLE,),
    permissions=(requires("patch", kinds.CATALOG_SOURCE),),
)
def set_catalog_security(case: Case) -> Plan:
    view = case.view
    catalog = existing(view, CatalogSource, case.finding.facts.catalog)
    pods = view.as_collected.all(Pod, catalog.namespace, **{names.CATALOG_POD: catalog.name})
    if pods or "violates PodSecurity" not in catalog.message:
        raise Refused(f"Pod Security no longer rejects the pod of {catalog.key}.", *CHECK_AGAIN)
    if catalog.is_restricted:
        raise Refused(
            f"{catalog.key} already uses the restricted security context.",
            "Move the CatalogSource to a namespace whose Pod Security level allows its pod.",
        )
    return Plan(
        summary=f"Run the pod of catalog {catalog.name} with a restricted security context, so that Pod Security in "
        f"namespace {catalog.namespace} allows it.",
        steps=(
            Patch.of(
                view.document_of(catalog),
                _RESTRICTED,
                "In legacy mode, the pod has no security context and is rejected.",
            ),
            Wait((catalog_ready(catalog.ref),), 300, hold=_STALE_READY, why="OLM to connect to the catalog"),
        ),
        warnings=(_OLD_IMAGE, *revert_warnings(view, catalog)),
        lasting_fix=CHANGE_THE_SOURCE,
    )
