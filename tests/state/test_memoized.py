import pytest

from console.model.events import change
from console.model.subscription import Subscription
from console.state.dependencies import Computation
from console.state.store import Store
from console.state.view import View, memoized
from tests.builders import NOW, subscription

calls = []


@memoized
def names_in(view, namespace):
    calls.append(namespace)
    return [found.name for found in view.all(Subscription, namespace)]


def put(store, name, namespace, type="MODIFIED", **fields):
    document = subscription(name, **fields)
    document["metadata"]["namespace"] = namespace
    store.apply(change(NOW, type, document))


def reader(store, function):
    def run(computation):
        calls.append("reader")
        return function(View(store, computation))

    return Computation(store.graph, run, on_outdated=lambda: None)


@pytest.fixture
def store():
    calls.clear()
    return Store(now=NOW)


def test_only_the_namespace_that_changed_is_computed_again(store):
    both = reader(store, lambda view: names_in(view, "a") + names_in(view, "b") + names_in(view, "a"))
    assert both.result() == []
    put(store, "x", "b")
    assert both.result() == ["x"]
    assert calls == ["reader", "a", "b", "b", "reader"]


def test_a_reader_rests_if_the_result_is_as_it_was(store):
    put(store, "x", "a", uid="1")
    names = reader(store, lambda view: names_in(view, "a"))
    names.result()
    put(store, "x", "a", uid="2")
    assert names.result() == ["x"]
    assert calls == ["reader", "a", "a"]


def test_what_a_result_reads_later_counts_for_all_who_hold_it(store):
    lazy = memoized(lambda view: lambda: names_in(view, "a"))
    first, second = (reader(store, lambda view: lazy(view)()) for _ in range(2))
    assert first.result() == second.result() == []
    for expected in (["x"], ["x", "y"]):
        put(store, expected[-1], "a")
        assert first.result() == second.result() == expected


def test_a_time_that_was_asked_about_outdates_the_result(store):
    recent = reader(store, lambda view: view.within(NOW, 10))
    assert recent.result()
    assert store.graph.next_timer == NOW + 10
    store.graph.advance(NOW + 10)
    assert not recent.result()


def test_nothing_is_kept_for_a_reader_that_has_gone(store):
    names = reader(store, lambda view: names_in(view, "a"))
    names.result()
    names.discard()
    names_in(View(store), "b")
    put(store, "x", "b")
    assert not store.graph.shared
    assert not store.graph.readers
