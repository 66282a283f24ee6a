"""Taking one step. Each looks before it writes, so that it can be taken again after a kill."""

from console.model import kinds
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.parsing import parse_record
from console.model.workloads import Pod
from console.remedies.documents import agrees, is_deleting, owners_of, ref_of, with_metadata
from console.remedies.engine import subscribing
from console.remedies.engine.drift import content_drift
from console.remedies.engine.hands import Changed, Done, Hands, despite_conflicts
from console.remedies.engine.judging import absence, first_unmet
from console.remedies.steps import (
    Adopt,
    Approve,
    Create,
    Delete,
    Patch,
    Restart,
    SetEnv,
    Single,
    Subscribe,
    Wait,
)


def take(step: Single, hands: Hands) -> Done:
    match step:
        case Create():
            return _create(step, hands)
        case Patch():
            return _patch(step, hands)
        case SetEnv():
            return _set_env(step, hands)
        case Delete():
            return _delete(step, hands)
        case Restart():
            return _restart(step, hands)
        case Adopt():
            return Done(hands.adopt(step.target, [step.owner]))
        case Subscribe():
            return subscribing.subscribe(step, hands)
        case Approve():
            return subscribing.approve(step, hands)
        case Wait(until, timeout, optional, hold):
            hands.wait(step.why, lambda: first_unmet(hands.cluster, until), timeout, optional=optional, hold=hold)
            return Done(False)


def _create(step: Create, hands: Hands) -> Done:
    key, made = step.target.key, Done(False)

    def attempt() -> bool:
        nonlocal made
        existing = hands.cluster.get(key)
        if existing and is_deleting(existing):
            hands.await_gone(ref_of(existing))
        elif existing:
            if not step.if_absent and not hands.again:
                raise Changed(f"{key} exists already")
            made = Done(hands.again, ref_of(existing).uid)
            return False
        owners = hands.live_owners(owners_of(step.document), key.namespace)
        made = Done(True, ref_of(hands.cluster.create(with_metadata(step.document, ownerReferences=owners))).uid)
        return True

    despite_conflicts(key, attempt)
    return made


def _patch(step: Patch, hands: Hands) -> Done:
    target = hands.resolve(step.target)

    def changes_for(document: Json | None) -> Json | None:
        if (fault := absence(target, document)) and step.if_present:
            return None
        if fault := fault or content_drift(step, document or {}):
            raise Changed(fault)
        return None if agrees(document or {}, step.changes) else step.changes

    return Done(hands.amend(target.key, changes_for, status=step.status) or hands.again)


def _set_env(step: SetEnv, hands: Hands) -> Done:
    def changes_for(document: Json | None) -> Json | None:
        if fault := absence(step.target, document):
            raise Changed(fault)
        present = Fields(document).at("spec", "template", "spec").each("containers")
        containers = [_with_variable(each, step) for each in present]
        unchanged = containers == [each.raw for each in present]
        return None if unchanged else {"spec": {"template": {"spec": {"containers": containers}}}}

    return Done(hands.amend(step.target.key, changes_for) or hands.again)


def _with_variable(container: Fields, step: SetEnv) -> Json:
    """The variable keeps its place: a reordering alone would roll the pods."""
    if container.text("name") not in step.values:
        return container.raw
    value, env = step.values[container.text("name")], container.each("env")
    place = next((number for number, each in enumerate(env) if each.text("name") == step.name), len(env))
    others = [each.raw for each in env if each.text("name") != step.name]
    others[place:place] = [] if value is None else [{"name": step.name, "value": value}]
    return container.raw | {"env": others} if others or env else container.raw


def _delete(step: Delete, hands: Hands) -> Done:
    target, cluster = hands.resolve(step.target), hands.cluster

    def attempt() -> bool:
        document = cluster.get(target.key)
        if document is None:
            return False
        if ref_of(document) != target:
            if step.if_present or hands.again:
                return False
            raise Changed(absence(target, document))
        if is_deleting(document):
            return False
        if fault := content_drift(step, document):
            raise Changed(fault)
        cluster.delete(
            target.key,
            uid=target.uid,
            resource_version=document["metadata"]["resourceVersion"] if step.restorable else "",
            propagation="Orphan" if step.orphan else "Background",
        )
        return True

    wrote = despite_conflicts(target.key, attempt)
    if step.wait:
        hands.await_gone(target)
    return Done(wrote or hands.again)


def _restart(step: Restart, hands: Hands) -> Done:
    cluster, owner = hands.cluster, step.owner.key
    if fault := absence(step.owner, cluster.get(owner)):
        raise Changed(fault)
    old = {pod.uid: pod for pod in pods_of(step, cluster)}
    for pod in old.values():
        try:
            cluster.delete(pod.key, uid=pod.uid)
        except ApiError as error:
            if error.status not in (404, 409):
                raise
    wanted = sum(pod.ready and not pod.deleting for pod in old.values()) if step.wait_ready else 0

    def not_yet() -> str:
        pods = pods_of(step, cluster)
        if lingering := [pod.name for pod in pods if pod.uid in old]:
            return f"pod {lingering[0]} is still stopping"
        ready = sum(pod.ready for pod in pods)
        return f"{ready} of {wanted} new pods are ready" if ready < wanted else ""

    hands.wait(f"the pods of {owner} to be replaced", not_yet, step.timeout)
    return Done(bool(old))


def pods_of(step: Restart, cluster: Cluster) -> list[Pod]:
    """A selector may also match a neighbour's pods, so the name of their ReplicaSet decides."""
    owner = step.owner.key
    pods = (parse_record(each) for each in cluster.list(kinds.POD, owner.namespace, step.selector))
    return [
        pod
        for pod in pods
        if isinstance(pod, Pod)
        and (
            owner.kind != kinds.DEPLOYMENT
            or all(each.key.name.rpartition("-")[0] == owner.name for each in pod.meta.owners)
        )
    ]
