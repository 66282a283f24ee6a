"""Random trees of a user's data hang under all that a plan deletes. None is lost, also after a kill and a resume."""

import ast
import os
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import console
from console.demo.bundle import DemoBundle, deployment_spec
from console.demo.registry import CatalogImage
from console.engine.dependents import FINALIZED, generated_by, owner_selector
from console.engine.documents import ref_of
from console.engine.steps import Delete, singles
from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import DanceGoal, HealthGate, RollbackGoal, SettingsGoal, UninstallGoal, UpgradeGoal
from tests.engine.trees import UserData
from tests.remedies.fixture import in_memory
from tests.remedies.observers import Killed, Writes

HOME = "team-a"
APP = Key(kinds.SUBSCRIPTION, HOME, "app")
GATE = HealthGate(stable_for=1)
SEEDS = range(int(os.environ.get("OLMCONSOLE_TEST_SEEDS", "1")))


def installed(repair, **second):
    """At 1.0.0, with a webhook. `second` changes 2.0.0."""
    first = DemoBundle("app", "1.0.0", "App", "Thing.app.example", webhook=True)
    bundles = (first, DemoBundle("app", "2.0.0", "App", "Thing.app.example", webhook=True, **second))
    repair.admin.publish(CatalogImage("ours", (bundles,), inline=False))
    return repair.admin.install("app", HOME, channel="stable-1.0.0", installPlanApproval="Manual")


def waiting(repair, **second):
    installed(repair, **second)
    repair.admin.wait_for(APP, "status.currentCSV", repair.admin.switch(APP, "stable").name)


def upgraded(repair, **second):
    waiting(repair, **second)
    assert repair.pursue(UpgradeGoal(APP, gate=GATE)).ok


def uninstall(repair):
    waiting(repair)
    return lambda: repair.repairs.propose_goal(UninstallGoal(APP))


def dance(repair):
    installed(repair)
    return lambda: repair.repairs.propose_goal(DanceGoal(APP))


def upgrade_to_another_selector(repair):
    waiting(repair, selector_label="app")
    return lambda: repair.repairs.propose_goal(UpgradeGoal(APP, gate=GATE))


def rollback_to_another_selector(repair):
    upgraded(repair, selector_label="app")
    return lambda: repair.repairs.propose_goal(RollbackGoal(APP))


def rollback_without_a_deployment(repair):
    (own,) = DemoBundle("app", "2.0.0", "App", "Thing.app.example").manifests()[0]["spec"]["install"]["spec"][
        "deployments"
    ]
    extra = {
        "name": "extra",
        "spec": deployment_spec({"name": "extra"}, "app", own["spec"]["template"]["spec"]["containers"]),
    }
    upgraded(repair, csv_patch={"spec": {"install": {"spec": {"deployments": [own, extra]}}}})
    return lambda: repair.repairs.propose_goal(RollbackGoal(APP))


def change_of_channel(repair):
    waiting(repair)
    return lambda: repair.repairs.propose_goal(SettingsGoal(APP, "stable-1.0.0"))


def undo_of_a_create(repair):
    repair.admin.run_scenario("operatorgroup-missing")
    journal = repair.execute(repair.propose("operatorgroup-missing")).journal
    return lambda: repair.repairs.propose_undo(journal)


def remedy(name, code, *, chooses=False):
    def prepare(repair):
        repair.admin.run_scenario(code)
        choice = next(iter(repair.options(code))) if chooses else ""
        return lambda: repair.propose(code, name, choice)

    return pytest.param(prepare, id=name)


def delete_leftover(repair):
    installed(repair)
    (hooks,) = repair.admin.cluster.list(kinds.VALIDATING_WEBHOOKS)
    repair.admin.uninstall(APP)
    repair.admin.wait_until_gone(ref_of(hooks).key)
    repair.admin.cluster.create(hooks | {"metadata": {"name": "left", "labels": hooks["metadata"]["labels"]}})
    return lambda: repair.propose("webhook-unreachable", "delete-leftover")


def delete_replaced_csv(repair):
    old, admin = installed(repair, crashes=True), repair.admin
    admin.cluster.patch(APP, {"spec": {"installPlanApproval": "Automatic"}})
    admin.wait_for(new := admin.switch(APP, "stable"), "status.phase", "Installing")
    admin.wait_for(old, "status.phase", "Replacing")
    admin.cluster.patch(APP, {"spec": {"channel": "stable-1.0.0"}})
    admin.delete(new)
    admin.wait_until_gone(Key(kinds.DEPLOYMENT, HOME, "app"))
    return lambda: repair.propose("upgrade-stuck", "delete-replaced-csv")


OPERATIONS = [
    uninstall,
    dance,
    upgrade_to_another_selector,
    rollback_to_another_selector,
    rollback_without_a_deployment,
    change_of_channel,
    undo_of_a_create,
    delete_leftover,
    delete_replaced_csv,
    remedy("replace-deployment", "selector-immutable"),
    remedy("delete-operatorgroup", "operatorgroup-multiple", chooses=True),
    remedy("delete-subscription", "subscription-duplicate", chooses=True),
    remedy("retry-unpack", "bundle-unpack-failed"),
    remedy("sync-copies", "copied-csv-stale"),
]


def deleted_by(plan, cluster):
    """The documents that exist now, with those that OLM deletes with a CSV. A pod takes what it owns with it."""
    for step in (step for _, step in singles(plan.steps) if isinstance(step, Delete)):
        # Kubernetes itself prunes the old ReplicaSets of a Deployment that stays.
        refs, goes = [step.target, *step.dependents], not (step.orphan or step.unless)
        refs += (generated for ref in list(refs) if goes for generated in generated_by(ref, cluster))
        yield from filter(None, (cluster.get(ref.key) for ref in refs if ref.key.kind != kinds.POD))
        for kind in FINALIZED if step.deletes_original_csv else ():
            yield from cluster.list(kind, None, owner_selector(step.target.key))


def loses_nothing(repair, prepare, seed):
    random, admin, data = Random(f"{prepare.__name__} {seed}"), repair.admin, UserData(repair.admin)
    propose = prepare(repair)
    roots = list(deleted_by(propose().plan, admin.cluster))
    assert roots
    admin.namespace(HOME)
    data.grow(random, HOME, roots)
    admin.pause(2)  # For the garbage collector to see them.

    proposal, writes = propose(), Writes(repair.cluster)
    writes.kill_at(random.randrange(2, 2 * (len(roots) + len(proposal.plan.steps))))
    with suppress(Killed):
        repair.execute(proposal)
    writes.revive()
    for journal in repair.repairs.unfinished():
        repair.execute(repair.repairs.propose_resume(journal))

    assert repair.repairs.unfinished() == []
    survivors = [ref_of(root) for root in roots if ref_of(admin.cluster.get(ref_of(root).key) or {}) == ref_of(root)]
    assert len(survivors) < len(roots)
    # The collector works in order, so once it has taken an object whose owner never existed, it has judged the rest.
    canary = UserData(admin)
    canary.add("Secret", HOME, roots[0] | {"metadata": roots[0]["metadata"] | {"uid": "never"}})
    admin.wait(canary.lost, "the garbage collector")
    admin.pause(2)
    assert data.lost() == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("prepare", OPERATIONS)
def test_in_memory(prepare, seed):
    loses_nothing(in_memory(), prepare, seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("prepare", OPERATIONS)
def test_on_the_real_server(server_repair, prepare, seed):
    loses_nothing(server_repair, prepare, seed)


def test_only_a_steps_context_and_the_lease_send_a_delete():
    """So no step can cascade. The others send dry runs."""
    root, senders = Path(console.__file__).parent, set()
    for path in (path for package in ("engine", "operations", "remedies") for path in (root / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("cluster.delete"):
                senders |= set() if any(keyword.arg == "dry_run" for keyword in node.keywords) else {path.name}
    assert senders == {"context.py", "lease.py"}
