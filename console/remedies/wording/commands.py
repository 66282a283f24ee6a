"""The kubectl commands that do what a step does."""

from collections.abc import Sequence
from math import ceil

from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Owner, Ref
from console.remedies.conditions import Condition, Exists, Gone
from console.remedies.documents import owners_of, ref_of, to_yaml, with_metadata
from console.remedies.steps import Adopt, Approve, Bulk, Create, Delete, Patch, Restart, SetEnv, Step, Subscribe, Wait
from console.remedies.wording.shell import UID, as_json, field, kubectl, test, word

_POLL = 2


def commands(step: Step) -> str:
    own = _commands(step)
    return f"if ! {{ {_all(step.unless)}; }}; then\n{own}\nfi" if step.unless else own


def _commands(step: Step) -> str:
    match step:
        case Create():
            creation = _create(step.document)
            return _if(Gone(step.target), creation) if step.if_absent else creation
        case Patch():
            options = ["--subresource=status"] if step.status else []
            patch = _patch(step.target, step.changes, *options)
            return _if(Exists(step.target), patch) if step.if_present else patch
        case SetEnv():
            containers = [{"name": name, "env": [_variable(step.name, value)]} for name, value in step.values.items()]
            changes = {"spec": {"template": {"spec": {"containers": containers}}}}
            return kubectl("patch", step.target.key, "--type=strategic", "-p", as_json(changes))
        case Delete():
            options = [*(["--cascade=orphan"] if step.orphan else []), *([] if step.wait else ["--wait=false"])]
            deletion = kubectl("delete", step.target.key, *options, "--ignore-not-found")
            return _if(Exists(step.target), deletion) if step.if_present and step.target.uid else deletion
        case Restart():
            owner = step.owner.key
            deletion = kubectl("delete", Key(kinds.POD, owner.namespace, ""), "-l", step.selector)
            rollout = kubectl("status", owner).replace("kubectl", "kubectl rollout", 1)
            return f"{deletion}\n{rollout}" if step.wait_ready and owner.kind == kinds.DEPLOYMENT else deletion
        case Wait():
            return _wait(step.until, step.timeout, optional=step.optional, hold=step.hold)
        case Adopt():
            return _if(Exists(step.target), _own(step.target.key, [step.owner]))
        case Subscribe():
            return _subscribe(step)
        case Approve():
            return "\n".join(_approve(step, name, csv) for name, csv in step.csvs.items())
        case Bulk():
            return "\n".join(map(commands, step.steps))


def _all(conditions: Sequence[Condition]) -> str:
    return " &&\n  ".join(map(test, conditions)) or "true"


def _if(condition: Condition, then: str) -> str:
    return f"if {test(condition)}; then\n{then}\nfi"


def _wait(until: Sequence[Condition], timeout: float, *, optional: bool = False, hold: float = 0) -> str:
    """A wait that must succeed has no limit: nothing after it may run unless it does."""
    if optional:
        rounds = ceil(timeout / _POLL)
        loop = f"for _ in $(seq {rounds}); do {_all(until)} && break; sleep {_POLL}; done"
    else:
        loop = f"until {_all(until)}; do sleep {_POLL}; done"
    return f"{loop}\nsleep {ceil(hold)}" if hold else loop


def _patch(target: Ref, changes: Json, *options: str) -> str:
    return kubectl("patch", target.key, *options, "--type=merge", "-p", as_json(changes))


def _variable(name: str, value: str | None) -> Json:
    return {"name": name, "$patch": "delete"} if value is None else {"name": name, "value": value, "valueFrom": None}


def _create(document: Json) -> str:
    # The delimiter is quoted, and no line of a YAML mapping is a bare word.
    creation = f"kubectl create -f - <<'EOF'\n{to_yaml(with_metadata(document, ownerReferences=None))}EOF"
    owners = owners_of(document)
    return f"{creation}\n{_own(ref_of(document).key, owners)}" if owners else creation


def _own(key: Key, references: list[Json]) -> str:
    """Each owner's UID is looked up when the command runs."""
    parts = []
    for reference in references:
        owner = Owner.parse(Fields(reference), key.namespace)
        if owner.known:
            start = as_json({name: value for name, value in reference.items() if name != "uid"})[:-1]
            parts.append(word(start + ',"uid":"') + field(owner.key, UID) + word('"}'))
        else:
            parts.append(word(as_json(reference)))
    patch = word('{"metadata":{"ownerReferences":[') + ",".join(parts) + word("]}}")
    return f"{kubectl('patch', key, '--type=merge', '-p')} {patch}"


def _subscribe(step: Subscribe) -> str:
    theirs, pin = Exists(step.target), _patch(step.target, step.pin)
    if step.theirs_only:
        return _if(theirs, pin)
    patience = [_wait([theirs], step.wait_for_manager, optional=True)] if step.wait_for_manager else []
    return "\n".join((*patience, f"if {test(theirs)}; then\n{pin}\nelse\n{_create(step.document)}\nfi"))


def _approve(step: Approve, subscription: str, csv: str) -> str:
    key = Key(kinds.SUBSCRIPTION, step.namespace, subscription)
    plan = f'{kinds.KINDS[kinds.INSTALL_PLAN].resource} "$plan" -n {word(step.namespace)}'
    allowed = "|".join(map(word, step.csvs.values()))
    refusal = 'echo "Not approved: $plan would also install $csv." >&2; exit 1'
    return "\n".join((
        f"if {test(Gone(Ref(Key(kinds.CSV, step.namespace, csv))))}; then",
        f'until plan={field(key, ".status.installPlanRef.name")} && [ -n "$plan" ]; do sleep {_POLL}; done',
        f"csvs=$(kubectl get {plan} -o 'jsonpath={{.spec.clusterServiceVersionNames[*]}}')",
        f'for csv in $(echo "$csvs"); do case "$csv" in {allowed}) ;; *) {refusal};; esac; done',
        f"kubectl patch {plan} --type=merge -p {word(as_json({'spec': {'approved': True}}))}",
        "fi",
    ))  # fmt: skip
