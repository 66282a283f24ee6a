"""What a check is, and what it reports."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, cast

from msgspec import Struct

from console.analysis.timeouts import RACE
from console.checks.scopes import CLUSTER, Scope
from console.model.findings import Observation, Severity
from console.model.kinds import Key
from console.state.view import View

T = TypeVar("T")


class Cause(NamedTuple):
    """Any finding on this object with one of these codes, or with any code if none is given."""

    key: Key
    codes: tuple[str, ...] = ()
    related: bool = False  # Also one that only has the object among its related.


class Symptom(Observation, frozen=True):
    """A bad-looking state. It becomes a finding once it has outlasted its grace.

    Its grace runs from `since`. Without that, it is undated, and its grace runs from the last change to the object or
    to those related. A snapshot is judged at a time that may be only a lower bound, so there a grace of RACE or
    less is waived: a state that OLM passes through when healthy needs a longer one.
    """

    severity: Severity | None = None  # The check's own, unless given.
    since: float | None = None
    grace: float = RACE
    causes: tuple[Cause, ...] = ()  # The first that matches makes this its consequence.
    unless: tuple[Cause, ...] = ()  # Any that matches, settled or not, makes this not worth saying.
    undated: bool = False  # `since` is only the earliest that it can have begun, so it is not shown as its age.
    expects_consequences: bool = False  # Symptoms that name it as their cause are normal, and wait until it ends.


class Check(Struct, frozen=True, kw_only=True):
    code: str
    severity: Severity
    title: str
    meaning: str
    not_when: str
    fix: str
    needs: tuple[str, ...]  # The kinds without which it may miss the fault.
    scope: Scope[Any]
    stops_operator: bool = False
    diagnose: Callable[[View, Any], Iterable[Symptom]]


def check(
    code: str,
    *,
    title: str,
    meaning: str,
    not_when: str,
    fix: str,
    needs: tuple[str, ...],
    severity: Severity = Severity.ERROR,
    scope: Scope[T] | None = None,
    stops_operator: bool = False,
) -> Callable[[Callable[[View, T], Iterable[Symptom]] | Callable[[View], Iterable[Symptom]]], Check]:
    """Declare a diagnosis. `explain` and the reference page are made from these words.

    It is called with each subject of its scope. With no scope it is called once, with the view alone.
    With `stops_operator`, an error says so when the operator that it is about is down.
    """
    return lambda diagnose: Check(
        code=code,
        severity=severity,
        title=title,
        meaning=meaning,
        not_when=not_when,
        fix=fix,
        needs=needs,
        scope=scope or CLUSTER,
        stops_operator=stops_operator,
        diagnose=cast(Any, diagnose) if scope else lambda view, _: cast(Any, diagnose)(view),
    )
