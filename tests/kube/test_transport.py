"""Retries, paging and logs, through the proxy."""

import json
import threading

import pytest

from console.kube import reader
from console.kube.connect import connect
from console.kube.logs import LiveLog
from console.kube.options import ConnectOptions
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from console.model.parsing import key_of
from tests import builders as b
from tests.apiserver.proxy import hang, lose_answer, refuse

KEY = key_of(b.subscription())
POD = Key(kinds.POD, "shop", "web")
CHANGE = {"spec": {"channel": "beta"}}


@pytest.fixture
def pauses():
    return []


@pytest.fixture
def cluster(clean_apiserver, proxy, pauses):
    clean_apiserver.apply(b.subscription())
    connected = connect(ConnectOptions(kubeconfig=str(proxy.kubeconfig)))
    connected.transport.pause = pauses.append
    return connected


def test_a_read_outlasts_throttling_errors_and_a_lost_answer(cluster, proxy, pauses):
    for fault in (refuse(429, {"Retry-After": "7"}), refuse(503), lose_answer):
        proxy.on("GET", do=fault, times=1)
    assert cluster.get(KEY)
    assert [pause >= 7 for pause in pauses] == [True, False, False]


@pytest.mark.parametrize(("fault", "status"), [(lose_answer, 0), (refuse(500), 500), (refuse(504), 504)])
def test_a_write_that_may_have_landed_is_not_sent_again(cluster, proxy, fault, status):
    proxy.on("PATCH", do=fault)
    with pytest.raises(ApiError) as raised:
        cluster.patch(KEY, CHANGE)
    assert (raised.value.status, len(proxy.seen("PATCH"))) == (status, 1)


def test_a_throttled_write_is_sent_again(cluster, proxy):
    proxy.on("PATCH", do=refuse(429), times=1)
    assert cluster.patch(KEY, CHANGE)["spec"]["channel"] == "beta"


@pytest.mark.parametrize("times", [1, 2, 3])
def test_a_passing_404_of_a_load_balancer_is_not_taken_for_absence(cluster, proxy, times):
    for read in (lambda: cluster.get(KEY), lambda: cluster.list(kinds.SUBSCRIPTION)):
        proxy.on(do=refuse(404), times=times)
        assert read()


def test_a_lasting_404_of_a_load_balancer_is_an_error_and_the_servers_own_is_absence(cluster, proxy):
    assert cluster.get(KEY._replace(name="absent")) is None
    assert cluster.get(Key(kinds.CLUSTER_VERSION, "", "version")) is None  # Its kind is not installed.
    proxy.on(do=refuse(404))
    for request in (lambda: cluster.get(KEY), lambda: cluster.delete(KEY, uid="any")):
        with pytest.raises(ApiError, match="not from a Kubernetes API server") as raised:
            request()
        assert raised.value.status != 404


def test_a_redirect_is_not_followed(cluster, proxy):
    proxy.on("/subscriptions", do=refuse(302, {"Location": f"{proxy.url}/elsewhere"}))
    with pytest.raises(ApiError):
        cluster.get(KEY)
    assert not proxy.seen("/elsewhere")


def test_a_list_whose_continue_token_expires_starts_over(clean_apiserver, cluster, proxy, monkeypatch):
    monkeypatch.setattr(reader, "_PAGE", "2")
    clean_apiserver.apply(*(b.subscription(name) for name in "abcd"))

    def names():
        return [each["metadata"]["name"] for each in cluster.list(kinds.SUBSCRIPTION)]

    assert names() == ["a", "b", "c", "d", "etcd"]
    assert len(proxy.seen("continue=")) == 2

    def expire(exchange):
        clean_apiserver.delete(KEY._replace(name="a"))
        refuse(410)(exchange)

    proxy.on("continue=", do=expire)
    assert names() == ["b", "c", "d", "etcd"]


def test_a_list_that_is_cut_short_is_not_taken_for_whole(cluster, proxy):
    half = json.dumps({"items": [b.subscription("a"), b.subscription("b")]}).encode()[:-20]
    proxy.on("GET", do=lambda exchange: exchange.answer(200, half), times=1)
    assert [key_of(each) for each in cluster.list(kinds.SUBSCRIPTION)] == [KEY]


def test_a_version_that_the_cache_has_not_reached_is_listed_consistently(cluster):
    listed = cluster.reader.list(reader.Query(kinds.SUBSCRIPTION), key_of, since=str(10**12))
    assert listed.items == [KEY]


def test_a_previous_log_is_read_to_its_end(cluster, proxy):
    proxy.on("/pods/web/log", "previous=true", "container=c", do=lambda each: each.answer(200, b"one\r\n\xff\nlast"))
    assert list(LiveLog(cluster.transport, POD, "c", previous=True)) == ["one", "\ufffd", "last"]


def test_a_followed_log_ends_when_another_thread_closes_it(cluster, proxy):
    def one_line_then_nothing(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
        exchange.send(b"one\n")
        hang(exchange)

    proxy.on("/log", "follow=true", do=one_line_then_nothing)
    log = LiveLog(cluster.transport, POD, "c", previous=False)
    lines = iter(log)
    assert next(lines) == "one"
    threading.Timer(0.05, log.close).start()
    assert list(lines) == []


def test_the_log_of_a_pod_that_is_gone_says_so(cluster):
    with pytest.raises(ApiError, match='pods "web" not found'):
        list(LiveLog(cluster.transport, POD, "c", previous=False))
