from collections.abc import Iterator

from console.analysis.dependents import requiring_csvs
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
    title="An operator does not support the target namespaces of its OperatorGroup",
    meaning="A CSV lists the install modes that it supports, and the namespace's OperatorGroup decides which mode is "
    "used. Usually an operator that must watch all namespaces was installed where the OperatorGroup targets one "
    "namespace, or the reverse.",
    not_when="The CSV failed for this reason earlier, and has recovered.",
    fix="Change the OperatorGroup's spec.targetNamespaces to a mode that every operator in the namespace supports "
    "(set-targets). If there is no such mode, install this operator in a separate namespace, together with any "
    "operator that requires it.",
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
        supported = f". The CSV supports only {listing(csv.install_modes)}" if csv.install_modes else ""
        shared = set(csv.install_modes).intersection(*(csv.install_modes for csv in namespace.csvs.values()))
        if shared:
            advice = f"Make the OperatorGroup target {fitting_targets(shared)}."
        elif csv.install_modes and (required_by := requiring_csvs(view, csv)):
            advice = (
                "No install mode suits every operator in this namespace, and "
                f"{listing(other.name for other in required_by)} "
                f"requires {csv.name} here. Move them together to a namespace whose OperatorGroup targets "
                f"{fitting_targets(csv.install_modes)}, if they all support that. Otherwise, use other versions."
            )
        elif csv.install_modes:
            advice = (
                "No install mode suits every operator in this namespace. Install this one in a namespace whose "
                "OperatorGroup targets "
                f"{fitting_targets(csv.install_modes)}."
            )
        else:
            advice = ""
        claim = namespace.claims.get(csv.name)
        dependency = ", which OLM installed as a dependency," if claim and claim.generated_by else ""
        yield Symptom(
            csv.ref,
            f"CSV {csv.name}{dependency} cannot run under {asked}{supported}.",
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
