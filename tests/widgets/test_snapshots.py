"""The main screen, snapshot by snapshot. `pytest --snapshot-update` accepts a change."""

import pytest

from console.demo.source import EMPTY
from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Covered, Notice, Progress, Read
from tests import builders as b
from tests.widgets.harness import LARGE, SMALL, Documents, both_sizes, console, demo, healthy_etcd, keys

FOUNDING = (
    "stale-owner-uid",
    "condition-name-flapping",
    "replaces-cycle",
    "copied-csv-adopted",
    "copied-csv-missing",
    "target-rbac-missing",
)


@both_sizes
@pytest.mark.parametrize("code", FOUNDING)
def test_founding_fault(snap_compare, size, code):
    script = keys("/", *code, "enter", "n", then=f"✖ {code}  ")
    assert snap_compare(console(demo(code)), terminal_size=size, run_before=script)


def _failing(message, hint):
    return lambda: Documents(failure=CannotProceed(message, hint))


STATES = {
    "healthy": (lambda: demo("healthy"), "✔ No findings"),
    "no operators": (lambda: demo(EMPTY), "0 operators"),
    "loading": (lambda: Documents(synced=False, events=[Progress("Reading CSVs", 1500, 6000)]), "1,500/6,000"),
    "no olm": (_failing("OLM is not installed on prod-eu-1.", "Check the context, or try --demo."), "not installed"),
    "unreachable": (_failing("127.0.0.1:6443 refused the connection.", "Check the VPN."), "refused the connection"),
    "forbidden": (
        lambda: Documents(*healthy_etcd()[:3], unread={kinds.DEPLOYMENT: Read.FORBIDDEN}),
        "the results are incomplete",
    ),
    "stale": (
        lambda: Documents(*healthy_etcd(), events=[Covered(b.NOW, kinds.CSV, None, Read.STALE, "timed out")]),
        "STALE",
    ),
    "broken file": (lambda: Documents(*healthy_etcd(), events=[Notice("pods.yaml is cut off.")]), "1 notice"),
}


@both_sizes
@pytest.mark.parametrize("state", STATES)
def test_empty_or_error_state(snap_compare, size, state):
    source, words = STATES[state]
    assert snap_compare(console(source()), terminal_size=size, run_before=keys(then=words))


@both_sizes
def test_a_filter_that_matches_nothing(snap_compare, size):
    script = keys("/", *"zzz", "enter", then="No finding matches")
    assert snap_compare(console(demo("replaces-cycle")), terminal_size=size, run_before=script)


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("y", "kind: Deployment"),
        ("t", "written by"),
        ("l", "starting workers"),
        ("u", "Installed"),
        ("question_mark", "Keys and symbols"),
        ("colon", "Type to filter"),
    ],
)
def test_view(snap_compare, key, words):
    app = console(demo("condition-name-flapping"))
    assert snap_compare(app, terminal_size=SMALL, run_before=keys(key, then=words))


def test_light_theme(snap_compare):
    assert snap_compare(console(demo(), theme="olm-light"), terminal_size=LARGE, run_before=keys("n"))


def test_no_color(snap_compare, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert snap_compare(console(demo("stale-owner-uid")), terminal_size=SMALL, run_before=keys(then="≠"))
