"""A read is found, absent or unreadable, and a plan cannot take the last for the second."""

from contextlib import closing

import pytest

from console.analysis.namespaces import operator_namespaces
from console.model import kinds
from console.model.csv import Csv
from console.model.errors import ApiError, Unreadable
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.operations.goals import DanceGoal
from console.remedies.repairs import Repairs
from console.session.fresh import FreshView
from console.session.session import Session
from console.sources.files.source import FileSource
from tests import builders as b
from tests.files import as_yaml, listed, saved
from tests.remedies.fixture import in_memory

HOME = "team-a"
SUBSCRIPTION = Key(kinds.SUBSCRIPTION, HOME, "etcd")


@pytest.fixture
def session():
    repair = in_memory()
    repair.admin.install("etcd", HOME)
    return repair.session


def fail_lists(monkeypatch, session, status, failing=lambda kind: True):
    """Returns the kinds that are listed from then on."""
    cluster, listed = session.source.cluster, []
    working = type(cluster).list

    def list_or_fail(kind, *scope):
        listed.append(kind)
        if failing(kind):
            raise ApiError(status, "", f"{kind} answers {status}")
        return working(cluster, kind, *scope)

    monkeypatch.setattr(cluster, "list", list_or_fail)
    return listed


def test_the_analysis_runs_on_fresh_reads_as_on_the_store(session):
    (fresh,) = (found for found in operator_namespaces(FreshView(session)) if found.subscriptions)
    with session.reading() as view:
        (stored,) = (found for found in operator_namespaces(view) if found.subscriptions)
        assert (fresh.claims, fresh.csvs, fresh.newest_plan()) == (stored.claims, stored.csvs, stored.newest_plan())
    assert FreshView(session).absent(SUBSCRIPTION._replace(name="other"))
    assert not FreshView(session).absent(SUBSCRIPTION)


def test_a_forbidden_list_is_not_an_empty_one(session, monkeypatch):
    fail_lists(monkeypatch, session, 403)
    view = FreshView(session)
    for strict in (view, view.as_collected):
        with pytest.raises(Unreadable, match="answers 403"):
            strict.all(Subscription, HOME)
    assert view.all_if_readable(Subscription, HOME) is None
    assert view.partial.all(Subscription, HOME) == []
    assert not view.partial.is_complete(kinds.SUBSCRIPTION, HOME)


def test_what_a_file_lacks_is_not_absent(tmp_path):
    dump = saved(tmp_path / "dump.yaml", as_yaml(listed(b.subscription())))
    with closing(Session(FileSource([str(dump)]))) as session:
        session.load()
        view, csv = FreshView(session), Key(kinds.CSV, b.HOME, "etcd.v1")
        assert len(view.all(Subscription, b.HOME)) == 1
        assert not view.absent(csv)
        with pytest.raises(Unreadable, match="not in this input"):
            view.get(Csv, csv)
        with pytest.raises(Unreadable, match="not in this input"):
            view.all(OperatorGroup, b.HOME)
        assert view.as_collected.all(OperatorGroup, b.HOME) == []


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_dance_is_not_planned_if_any_one_of_its_lists_fails(session, monkeypatch, status):
    asked = fail_lists(monkeypatch, session, status, lambda kind: False)
    assert Repairs(session).propose_goal(DanceGoal(SUBSCRIPTION)).runnable
    assert {kinds.CATALOG_SOURCE, kinds.OPERATOR_GROUP, kinds.SERVICE_ACCOUNT} <= set(asked)
    for kind in set(asked):
        fail_lists(monkeypatch, session, status, kind.__eq__)
        if (kind, status) == (kinds.PACKAGE_MANIFEST, 503):  # The packages API is down: the catalog tells, or the user.
            assert Repairs(session).propose_goal(DanceGoal(SUBSCRIPTION)).runnable
            with monkeypatch.context() as patch:
                patch.setattr(session.source, "catalogs", None)
                proposal = Repairs(session).propose_goal(DanceGoal(SUBSCRIPTION))
            assert proposal.refused or proposal.questions
        else:
            with pytest.raises(ApiError, match=f"{kind} answers"):
                Repairs(session).propose_goal(DanceGoal(SUBSCRIPTION))
