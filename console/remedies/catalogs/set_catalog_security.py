from console.engine.conditions import catalog_ready
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import names
from console.model.catalogs import CatalogSource
from console.model.workloads import Pod
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.remedy import Case, remedy

_RESTRICTED = {"spec": {"grpcPodConfig": {"securityContextConfig": "restricted"}}}
_STALE_READY = 5.0  # READY may date from before the pod was lost, until OLM has made the new one.
_OLD_IMAGE = "An image with an SQLite catalog, built with opm before 1.23.2, cannot run so and must be rebuilt."


@remedy(
    "set-catalog-security",
    title="Run the catalog's pod as Pod Security demands",
    changes="Sets the CatalogSource's `spec.grpcPodConfig.securityContextConfig` to restricted. The namespace's "
    "Pod Security level stays as it is.",
    permissions=("patch catalogsources",),
)
def set_catalog_security(case: Case) -> Plan:
    view = case.view
    catalog = existing(view, CatalogSource, case.finding.facts.catalog)
    pods = view.as_collected.all(Pod, catalog.namespace, **{names.CATALOG_POD: catalog.name})
    if pods or "violates PodSecurity" not in catalog.message:
        raise Refused(f"Pod Security does not reject the pod of {catalog.key} any longer.", *CHECK_AGAIN)
    if catalog.is_restricted:
        raise Refused(f"{catalog.key} is restricted already.", "Move it to a namespace that admits its pod.")
    return Plan(
        summary=f"OLM creates the pod of {catalog.name} without privileges, so that {catalog.namespace} admits it.",
        steps=(
            Patch.of(
                view.document_of(catalog), _RESTRICTED, "With legacy, the pod has no security context and is rejected."
            ),
            Wait((catalog_ready(catalog.ref),), 300, hold=_STALE_READY, why="OLM to connect to the catalog"),
        ),
        warnings=(_OLD_IMAGE, *revert_warnings(view, catalog)),
        lasting_fix=CHANGE_THE_SOURCE,
    )
