"""Says, in one place, that the operator which a symptom is about is down."""

from msgspec import structs

from console.analysis.operators import operator_state
from console.checks.check import Symptom
from console.model import kinds
from console.model.findings import Severity
from console.state.view import View


def with_operator_state(view: View, symptom: Symptom) -> Symptom:
    keys = (symptom.object.key, symptom.facts.csv, symptom.facts.subscription)
    states = (operator_state(view, key) for key in keys if key and key.kind in (kinds.SUBSCRIPTION, kinds.CSV))
    state = next(filter(None, states), None)
    if state is None or not state.down:
        return symptom
    return structs.replace(
        symptom, message=f"{symptom.message} The operator is down.", operator_down=True, severity=Severity.ERROR
    )
