"""Whatever happens, in whatever order, the incremental result is that of an evaluation from nothing."""

import json
import random
import re

import pytest

from console.checks.runs import CheckRunner
from console.demo.source import DemoSource
from console.graph.builder import TreeBuilder
from console.model.events import Change, Checkpoint, Read, Restore
from console.model.parsing import RECORD_TYPES
from console.session.pipeline import Pipeline
from console.state import dependencies
from tests.builders import (
    HOME,
    ago,
    copy_of,
    csv,
    deployment,
    merged,
    namespace,
    operator_group,
    subscription,
    with_uid,
)
from tests.checks.cases import CASES
from tests.observed import Observed


def evaluated_afresh(pipeline):
    """With the same objects, history and onsets, and no index, memoized result, chain or tree."""
    fresh, checkpoint = Pipeline(), Checkpoint({})
    pipeline.apply(checkpoint)
    fresh.info, fresh.synced, checkpoint.states[fresh] = pipeline.info, True, checkpoint.states[pipeline]
    fresh.apply(Restore(checkpoint))
    return fresh.snapshot()


def assert_as_if_fresh(pipeline):
    fresh = evaluated_afresh(pipeline)
    incremental = pipeline.snapshot()
    assert not incremental.failed_checks
    assert incremental.findings == fresh.findings
    assert [state.key for state in incremental.pending] == [state.key for state in fresh.pending]
    assert (incremental.forest, incremental.limited) == (fresh.forest, fresh.limited)
    return incremental


def moved(documents, name):
    return json.loads(re.sub(f'(?<=["/.]){HOME}(?=["/])', name, json.dumps(documents)))


@pytest.mark.parametrize("seed", range(6))
def test_random_faults_fixes_deletions_and_gaps_in_coverage(seed, monkeypatch):
    monkeypatch.setattr(dependencies, "MANY_READERS", (0, 2, 16)[seed % 3])
    chance, codes = random.Random(seed), set()
    states = [state for case in CASES.values() for state in (case.faulty, case.look_alike)]
    seen = Observed(read=chance.sample(sorted(RECORD_TYPES), 20))
    for step in range(120):
        documents = moved(chance.choice(states), chance.choice((HOME, "other", "olm")))
        match chance.choice(("apply", "apply", "one", "delete", "recreate", "terminate", "cover", "wait", "wait")):
            case "apply":
                seen.modify(*documents)
            case "one":
                seen.modify(chance.choice(documents))
            case "delete":
                seen.delete(
                    *chance.choices(
                        [seen.pipeline.store.document(key) for key in seen.pipeline.store.records] or documents, k=2
                    )
                )
            case "recreate":
                seen.add(*(with_uid(documents[0], f"{step}-{turn}") for turn in range(chance.randint(1, 3))))
            case "terminate":
                seen.modify(merged(chance.choice(documents), {"metadata": {"deletionTimestamp": ago(0)}}))
            case "cover":
                status = chance.choice((Read.COMPLETE, Read.COMPLETE, Read.FORBIDDEN))
                seen.cover(chance.choice(documents)["kind"], status, chance.choice((None, HOME)))
            case "wait":
                seen.wait(chance.choice((1, 6, 45, 400)))
        codes.update(finding.code for finding in assert_as_if_fresh(seen.pipeline).findings)
    assert len(codes) >= 5


def test_the_demos_loops_flaps_and_copies():
    events, pipeline, chance, codes = [], Pipeline(), random.Random(0), set()
    DemoSource(None, realtime=False).start(events.append)
    for event in events:
        pipeline.apply(event)
        if pipeline.synced and isinstance(event, Change) and chance.random() < 60 / len(events):
            codes.update(finding.code for finding in assert_as_if_fresh(pipeline).findings)
    assert {"stale-owner-uid", "condition-name-flapping"} <= codes


@pytest.fixture
def checks_run(monkeypatch):
    """Each run's code and subject. It is set up first, as a pipeline keeps the method that it began with."""
    runs, diagnose = [], CheckRunner._diagnose

    def noting(runner, check, subject, reader):
        runs.append(f"{check.code} {subject}")
        return diagnose(runner, check, subject, reader)

    monkeypatch.setattr(CheckRunner, "_diagnose", noting)
    return runs


def test_an_install_in_one_namespace_runs_no_check_and_builds_no_tree_for_another(checks_run, monkeypatch):
    owner = csv(deployments=["etcd-operator"])
    operator = (namespace(HOME), operator_group(targets=[HOME]), subscription(), owner, deployment(owner))
    seen = Observed(*moved(operator, "bystander"), read=RECORD_TYPES).wait(600)
    assert (seen.snapshot().operators, seen.snapshot().findings) == (1, ())
    checks_run.clear()
    built, build = [], TreeBuilder.roots
    monkeypatch.setattr(TreeBuilder, "roots", lambda *call: built.append(str(call[0]._placed)) or build(*call))
    for document in operator:
        seen.add(document).wait(10).snapshot()
    for work in (checks_run, built):
        assert any(HOME in subject for subject in work)
        assert [subject for subject in work if "bystander" in subject] == []


def test_a_change_to_one_copy_of_a_global_operator_runs_no_check_over_the_others(checks_run):
    original = csv()
    spread = [document for name in ("one", "two") for document in (namespace(name), copy_of(original, name))]
    seen = Observed(namespace(HOME), operator_group(), original, *spread, read=RECORD_TYPES).wait(600)
    seen.snapshot()
    checks_run.clear()

    seen.modify(copy_of(original, "one", labels={"touched": "yes"})).snapshot()
    assert [run for run in checks_run if run.startswith("copied-csv")] == []

    seen.delete(copy_of(original, "one")).wait(600)
    assert "copied-csv-missing" in [finding.code for finding in assert_as_if_fresh(seen.pipeline).findings]
