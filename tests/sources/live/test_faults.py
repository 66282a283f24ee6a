"""The view says that it is stale while it is, recovers by itself, and then equals a fresh list."""

import json
import time

import pytest

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Read, change
from console.model.kinds import Key
from console.model.parsing import key_of
from console.sources.live import cache
from tests import builders as b
from tests.apiserver.programs import INSTRUCTIONS, missing_programs
from tests.apiserver.proxy import hang, refuse, status
from tests.apiserver.server import ApiServer, write_kubeconfig
from tests.apiserver.waiting import eventually
from tests.builders import HOME

SUBSCRIPTIONS = "/subscriptions"
THERE_AND_BACK = [Read.COMPLETE, Read.STALE, Read.COMPLETE]


@pytest.fixture
def watcher(clean_apiserver, proxy, watch):
    clean_apiserver.apply(*(b.subscription(name) for name in ("kept", "gone", "remade")))
    return watch(proxy.kubeconfig)


def stream(proxy, *fragments):
    return eventually(lambda: proxy.watches(*fragments), "the watch to open")[-1]


def subscription_key(name):
    return Key(kinds.SUBSCRIPTION, HOME, name)


def change_much(server):
    server.delete(subscription_key("gone"))
    server.delete(subscription_key("remade"))
    server.apply(b.subscription("remade"), b.subscription("new"))


@pytest.fixture
def own_server(tmp_path):
    """A restart would upset the controllers of the one that all tests share."""
    if missing_programs():
        pytest.skip(INSTRUCTIONS)
    with ApiServer.started(tmp_path) as server:
        yield server


def test_a_restart_of_the_server(own_server, watch):
    server = own_server
    server.apply(*(b.subscription(name) for name in ("kept", "gone", "remade")))
    watcher = watch(server.kubeconfig)

    server.stop()
    watcher.until(kinds.SUBSCRIPTION, Read.STALE)
    watcher.until(kinds.POD, Read.STALE, HOME)
    assert len(watcher.keys(kinds.SUBSCRIPTION)) == 3
    server.start_again()
    change_much(server)

    eventually(lambda: not watcher.stale(), "the view to be fresh again", 60)
    eventually(lambda: watcher.contents() == watch(server.kubeconfig, follow=False).contents())
    assert watcher.changes(subscription_key("kept")) == ["ADDED"]


def test_an_expired_watch_is_listed_again_and_the_differences_emitted(clean_apiserver, proxy, watcher, assert_recovers):
    expiring = stream(proxy, SUBSCRIPTIONS)
    expiring.frozen = True
    change_much(clean_apiserver)
    expiring.send(json.dumps({"type": "ERROR", "object": status(410)}).encode() + b"\n")

    eventually(lambda: watcher.statuses(kinds.SUBSCRIPTION) == THERE_AND_BACK)
    assert watcher.changes(subscription_key("kept")) == ["ADDED"]
    assert watcher.changes(subscription_key("gone")) == ["ADDED", "DELETED"]
    assert watcher.changes(subscription_key("remade")) == ["ADDED", "DELETED", "ADDED"]
    assert_recovers(watcher)


@pytest.mark.parametrize("ending", [lambda cut: cut.hang_up(), lambda cut: cut.send(b"")], ids=["reset", "ended"])
def test_a_watch_cut_mid_line_resumes_and_loses_no_event(clean_apiserver, proxy, watcher, ending):
    cut, key = stream(proxy, SUBSCRIPTIONS), subscription_key("kept")
    clean_apiserver.cluster.patch(key, {"spec": {"channel": "a"}})
    eventually(lambda: "MODIFIED" in watcher.changes(key))
    cut.frozen = True
    for channel in "bc":
        clean_apiserver.cluster.patch(key, {"spec": {"channel": channel}})
    cut.send(b'{"type":"MODIFIED","object":{"metadata":{"na')
    ending(cut)
    cut.hang_up()

    eventually(lambda: watcher.changes(key) == ["ADDED", *["MODIFIED"] * 3])
    assert len(proxy.seen(SUBSCRIPTIONS, without="watch=true")) == 1


def test_when_one_watch_hangs_in_silence_all_are_doubted(clean_apiserver, proxy, watch, assert_recovers):
    watcher = watch(proxy.kubeconfig, sentinel_watch=1, grace=1)
    stream(proxy, "/operatorgroups").frozen = True
    silence = proxy.on(
        SUBSCRIPTIONS, do=lambda exchange: (setattr(exchange, "frozen", True), exchange.forward()), times=1
    )
    clean_apiserver.apply(b.operator_group())

    eventually(lambda: watcher.statuses(kinds.OPERATOR_GROUP)[:3] == THERE_AND_BACK)
    assert not silence.times
    assert watcher.keys(kinds.OPERATOR_GROUP) == {f"{HOME}/group"}
    assert_recovers(watcher)


@pytest.mark.parametrize("code", [401, 403, 404, 429, 500, 503])
def test_an_outage_keeps_what_was_read(clean_apiserver, proxy, watcher, assert_recovers, code):
    stream(proxy, SUBSCRIPTIONS)
    outage = proxy.on("GET", do=refuse(code))
    for each in proxy.watches():
        each.hang_up()
    watcher.until(kinds.SUBSCRIPTION, Read.STALE)
    change_much(clean_apiserver)
    assert watcher.keys(kinds.SUBSCRIPTION) == {f"{HOME}/{name}" for name in ("kept", "gone", "remade")}

    outage.lift()
    assert_recovers(watcher)


def test_a_passing_404_does_not_make_a_kind_that_was_read_vanish(proxy, watcher, assert_recovers):
    first = stream(proxy, SUBSCRIPTIONS)
    proxy.on(SUBSCRIPTIONS, do=refuse(404), times=1)
    first.hang_up()

    eventually(lambda: len(proxy.seen(SUBSCRIPTIONS, "watch=true")) > 2)
    assert_recovers(watcher)
    assert Read.NOT_INSTALLED not in watcher.statuses(kinds.SUBSCRIPTION)
    assert watcher.changes(subscription_key("kept")) == ["ADDED"]


def test_a_passing_404_on_the_first_list_is_not_taken_for_a_missing_kind(clean_apiserver, proxy, watch):
    clean_apiserver.apply(b.subscription())
    proxy.on("/serviceaccounts", do=refuse(404), times=1)
    watcher = watch(proxy.kubeconfig)

    eventually(lambda: watcher.status(kinds.SERVICE_ACCOUNT, HOME) is Read.COMPLETE)
    assert Read.NOT_INSTALLED not in watcher.statuses(kinds.SERVICE_ACCOUNT, HOME)


def test_a_server_that_refuses_watches_is_not_asked_for_lists(proxy, watcher):
    first = stream(proxy, SUBSCRIPTIONS)
    proxy.on(SUBSCRIPTIONS, "watch=true", do=refuse(503))
    first.hang_up()

    eventually(lambda: len(proxy.seen(SUBSCRIPTIONS, "watch=true")) > 4)
    assert len(proxy.seen(SUBSCRIPTIONS, without="watch=true")) == 1
    assert watcher.statuses(kinds.SUBSCRIPTION) == [Read.COMPLETE, Read.STALE]


def test_a_watch_that_always_ends_at_once_is_stale(proxy, watcher):
    first = stream(proxy, SUBSCRIPTIONS)
    proxy.on(SUBSCRIPTIONS, "watch=true", do=lambda exchange: exchange.answer(200, b""))
    first.hang_up()
    eventually(lambda: Read.STALE in watcher.statuses(kinds.SUBSCRIPTION))


def test_retry_after_is_honoured_by_a_watch(proxy, watcher, assert_recovers):
    first, times = stream(proxy, SUBSCRIPTIONS), []

    def too_many(exchange):
        times.append(time.monotonic())
        refuse(429, {"Retry-After": "1"})(exchange)

    proxy.on(SUBSCRIPTIONS, do=too_many, times=2)
    first.hang_up()
    eventually(lambda: len(times) == 2)
    assert times[1] - times[0] >= 1
    assert_recovers(watcher)


def test_a_kind_that_fails_from_the_start_is_failed_not_stale_and_comes_later(clean_apiserver, proxy, watch):
    clean_apiserver.apply(b.operator_group())
    outage = proxy.on("/operatorgroups", do=refuse(500))
    watcher = watch(proxy.kubeconfig)
    assert watcher.statuses(kinds.OPERATOR_GROUP) == [Read.FAILED]

    outage.lift()
    watcher.until_holds(kinds.OPERATOR_GROUP, f"{HOME}/group")


def test_a_token_that_expires_is_replaced_from_the_kubeconfig(clean_apiserver, proxy, watch, assert_recovers):
    def login(token):
        return write_kubeconfig(clean_apiserver.scratch / "login", {"server": proxy.url}, {"token": token})

    def check_token(exchange):
        if exchange.headers["Authorization"] != f"Bearer {valid}":
            return refuse(401)(exchange)
        exchange.headers.replace_header("Authorization", f"Bearer {clean_apiserver.user_entry['token']}")
        return exchange.forward()

    valid = "first"
    proxy.on("GET", do=check_token)
    watcher = watch(login("first"))
    first = stream(proxy, SUBSCRIPTIONS)
    valid = "second"
    first.hang_up()
    watcher.until(kinds.SUBSCRIPTION, Read.STALE)
    assert "Log in again" in watcher.stale()[0].detail

    clean_apiserver.apply(b.subscription())
    login("second")
    assert_recovers(watcher)


def test_a_crd_that_comes_and_goes(clean_apiserver, watch):
    watcher = watch(forbidden_pause=600)
    clean_apiserver.install(kinds.CLUSTER_VERSION)
    clean_apiserver.apply(b.obj(kinds.CLUSTER_VERSION, "version"))
    watcher.until_holds(kinds.CLUSTER_VERSION, "version")
    watcher.until(kinds.CLUSTER_VERSION, Read.COMPLETE)

    clean_apiserver.uninstall(kinds.CLUSTER_VERSION)
    watcher.until(kinds.CLUSTER_VERSION, Read.NOT_INSTALLED)
    assert not watcher.keys(kinds.CLUSTER_VERSION)


def test_a_gap_in_one_watch_is_not_reported_as_a_fault(clean_apiserver, proxy, watch, assert_recovers):
    """The child is seen with its owner's new UID while the owner is still known by the old one."""
    (parent,) = clean_apiserver.apply(b.csv())
    watcher = watch(proxy.kubeconfig)
    originals = stream(proxy, "/clusterserviceversions", "!olm")
    outage = proxy.on("/clusterserviceversions", do=refuse(503))
    originals.hang_up()
    watcher.until(kinds.CSV, Read.STALE)

    clean_apiserver.delete(key_of(parent))
    clean_apiserver.apply(b.operator_condition(*clean_apiserver.apply(b.csv())))
    watcher.until_holds(kinds.OPERATOR_CONDITION, key_of(parent).path)
    assert "stale-owner-uid" not in [each.code for each in watcher.session.settled_snapshot(5).findings]

    outage.lift()
    assert_recovers(watcher)
    assert "stale-owner-uid" not in [each.code for each in watcher.session.snapshot().findings]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (("GET", refuse(401)), "login has expired"),
        (("GET", refuse(404)), "not from a Kubernetes API server"),
        (("GET", lambda exchange: exchange.answer(200, b"<html>Sign in</html>")), "not from a Kubernetes API server"),
        (("GET", hang), "timed out"),
        (("operator", refuse(404)), "OLM is not installed on test"),
        (("operator", refuse(500, message="etcd is down")), "Neither Subscriptions nor CSVs.*etcd is down"),
    ],
)
def test_a_cluster_that_cannot_be_read_gives_one_clear_error(proxy, watch, fault, words):
    proxy.on(fault[0], do=fault[1])
    with pytest.raises(CannotProceed, match=words):
        watch(proxy.kubeconfig, options={"request_timeout": 0.3 if fault[1] is hang else None})


def test_a_cluster_with_olm_v1_alone_is_read(proxy, watch):
    proxy.on("/apis/operators.coreos.com", do=refuse(404))
    watcher = watch(proxy.kubeconfig)
    assert watcher.status(kinds.CSV) is Read.NOT_INSTALLED
    assert watcher.status(kinds.CLUSTER_EXTENSION) is Read.COMPLETE


def test_an_exception_in_a_watch_is_logged_and_its_object_is_read_again(clean_apiserver, watcher, monkeypatch, caplog):
    def fail_once(time, type, document):
        if key_of(document) == subscription_key("new"):
            monkeypatch.setattr(cache, "change", change)
            raise KeyError("a bug")
        return change(time, type, document)

    monkeypatch.setattr(cache, "change", fail_once)
    clean_apiserver.apply(b.subscription("new"))
    eventually(lambda: watcher.changes(subscription_key("new")), "the object to be read")
    watcher.until(kinds.SUBSCRIPTION, Read.COMPLETE)
    assert watcher.statuses(kinds.SUBSCRIPTION) == THERE_AND_BACK
    assert "KeyError: 'a bug'" in caplog.text
