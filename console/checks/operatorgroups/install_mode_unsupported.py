from collections.abc import Iterator

from console.analysis.groups import fitting_targets, groups_in, reach
from console.analysis.namespaces import csvs
from console.analysis.phases import failed_for, standing
from console.analysis.wording import lines
from console.checks.causes import of_group
from console.checks.check import Symptom, check
from console.model import kinds
from console.model.text import listing
from console.state.view import View


@check(
    "install-mode-unsupported",
    title="An operator does not support its OperatorGroup's targets",
    meaning="A CSV lists the install modes that it supports, and the namespace's OperatorGroup decides which is "
    "asked of it. Most often an operator that must watch all namespaces was put under a group that targets one, "
    "or the other way round.",
    not_when="The CSV failed on this earlier and has recovered.",
    cure="Change the group's spec.targetNamespaces to a mode that fits, if every operator in the namespace supports "
    "it. Otherwise install this operator in a namespace of its own.",
    needs=(kinds.CSV, kinds.OPERATOR_GROUP),
)
def install_mode_unsupported(view: View) -> Iterator[Symptom]:
    for home, csv in csvs(view):
        if not failed_for(csv, "UnsupportedOperatorGroup"):
            continue
        groups = groups_in(view, home.namespace)
        asked = f"OperatorGroup {groups[0].name}, which targets {reach(groups[0])}" if groups else "its OperatorGroup"
        supported = f": it supports only {listing(csv.install_modes)}" if csv.install_modes else ""
        shared = set(csv.install_modes).intersection(*(each.install_modes for each in home.csvs.values()))
        if shared:
            advice = f"Make the OperatorGroup target {fitting_targets(shared)}."
        elif csv.install_modes:
            advice = (
                "No mode suits every operator here. Install this one in a namespace whose OperatorGroup targets "
                f"{fitting_targets(csv.install_modes)}."
            )
        else:
            advice = ""
        yield Symptom(
            csv.ref,
            f"{csv.name} cannot run under {asked}{supported}.",
            evidence=lines(standing(csv)),
            related=tuple(group.ref for group in groups),
            advice=advice,
            original=csv.message,
            badge="wrong mode",
            since=csv.phase_since,
            causes=(of_group(csv.key),),
        )
