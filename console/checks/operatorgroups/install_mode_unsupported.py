from collections.abc import Iterator

from console.analysis.groups import describe_targets, fitting_targets, groups_in, supported_targets
from console.analysis.namespaces import OperatorNamespace
from console.analysis.phases import describe_phase, failed_for
from console.analysis.wording import lines
from console.checks.causes import of_group
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.facts import Facts
from console.model.text import listing
from console.state.view import View


@check(
    codes.INSTALL_MODE_UNSUPPORTED,
    title="An operator does not support its OperatorGroup's targets",
    meaning="A CSV lists the install modes that it supports, and the namespace's OperatorGroup decides which is "
    "asked of it. Most often an operator that must watch all namespaces was put under a group that targets one, "
    "or the other way round.",
    not_when="The CSV failed on this earlier and has recovered.",
    fix="Change the group's spec.targetNamespaces to a mode that fits (set-targets), if every operator in the "
    "namespace supports it."
    " Otherwise install this operator in a namespace of its own.",
    needs=(kinds.CSV, kinds.OPERATOR_GROUP),
    scope=NAMESPACES,
    stops_operator=True,
)
def install_mode_unsupported(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        if not failed_for(csv, "UnsupportedOperatorGroup"):
            continue
        groups = groups_in(view, namespace.name)
        asked = (
            f"OperatorGroup {groups[0].name}, which targets {describe_targets(groups[0])}"
            if groups
            else "its OperatorGroup"
        )
        supported = f": it supports only {listing(csv.install_modes)}" if csv.install_modes else ""
        shared = set(csv.install_modes).intersection(*(csv.install_modes for csv in namespace.csvs.values()))
        if shared:
            advice = f"Make the OperatorGroup target {fitting_targets(shared)}."
        elif csv.install_modes:
            advice = (
                "No mode suits every operator here. Install this one in a namespace whose OperatorGroup targets "
                f"{fitting_targets(csv.install_modes)}."
            )
        else:
            advice = ""
        claim = namespace.claims.get(csv.name)
        dependency = ", which OLM installed as a dependency," if claim and claim.generated_by else ""
        yield Symptom(
            csv.ref,
            f"{csv.name}{dependency} cannot run under {asked}{supported}.",
            evidence=lines(describe_phase(csv)),
            related=tuple(group.ref for group in groups),
            facts=Facts(subscription=claim.key if claim else None, csv=csv.key),
            remedies=("set-targets",) if len(groups) == 1 and supported_targets(view, csv) else (),
            advice=advice,
            original=csv.message,
            badge="wrong mode",
            since=csv.phase_since,
            causes=(of_group(csv.key),),
        )
