"""Says, in one place, that the operator which a symptom is about is down."""

from msgspec import structs

from console.analysis.operators import operator_state
from console.checks.check import Symptom
from console.model import kinds
from console.model.findings import Severity
from console.model.kinds import Key
from console.state.view import View, memoized


def with_operator_state(view: View, symptom: Symptom) -> Symptom:
    keys = (symptom.object.key, symptom.facts.csv, symptom.facts.subscription)
    answers = (_is_down(view, key) for key in keys if key and key.kind in (kinds.SUBSCRIPTION, kinds.CSV))
    if not next((answer for answer in answers if answer is not None), False):
        return symptom
    message = f"{symptom.message} The operator is down."
    return structs.replace(symptom, message=message, operator_down=True, severity=Severity.ERROR)


@memoized
def _is_down(view: View, key: Key) -> bool | None:
    state = operator_state(view, key)
    return state.down if state else None
