"""A paste that would be misread is refused with its cause."""

import json
import re
from textwrap import indent

import pytest

from tests.builders import subscription
from tests.command import run
from tests.files import Loaded, as_yaml, listed, saved

ONE, OTHER = as_yaml(subscription()), as_yaml(subscription("other"))
CURLY = "\u201c{}\u201d".format
FAILED = subscription(status={"conditions": [{"type": "ResolutionFailed", "status": CURLY("True")}]})
DESCRIBED = "Name:         etcd\nAnnotations:  <none>\nAPI Version:  operators.coreos.com/v1alpha1\n"
PASTES = {
    "a curly status": (as_yaml(FAILED), "curly quotes"),
    "the same in a list": (as_yaml(listed(subscription("other"), FAILED)), "curly quotes"),
    "a curly kind": (ONE + "---\n" + OTHER.replace("kind: Subscription", f"kind: {CURLY('Subscription')}"), "curly"),
    "curly JSON": (json.dumps(subscription()).replace('"etcd"', CURLY("etcd")), "curly quotes"),
    "under prose": (f"{ONE}Broken one:\n{indent(OTHER, '    ')}", 'under the line "Broken one:"'),
    "under prose, as an item": (f"{ONE}---\nAnd:\n- {indent(OTHER, '  ').lstrip()}", 'under the line "And:"'),
    "under prose, after a list": (f"{as_yaml(listed(subscription()))}Also:\n{indent(OTHER, ' ')}", "under the line"),
    "a second status": (f"{ONE}status:\n  state: UpgradeFailed\n", "`status` a second time"),
    "no first lines": (f"{ONE}---\n{OTHER[OTHER.index('metadata:') :]}", "no `kind`"),
    "describe": (DESCRIBED, "`kubectl describe`.*-o yaml"),
    "describe after YAML": (f"{ONE}---\n{DESCRIBED}", "`kubectl describe`"),
    "a table": ("NAME   PACKAGE   SOURCE\netcd   etcd      community\n", "a table.*-o yaml"),
}


@pytest.mark.parametrize(("paste", "cause"), PASTES.values(), ids=PASTES)
def test_a_paste_is_refused_with_its_cause(paste, cause):
    result = run("check", "--from", "-", input=paste)
    assert (result.exit_code, result.stdout) == (2, "")
    assert re.search(cause, result.stderr)


def test_curly_quotes_that_the_cluster_really_holds_are_read(tmp_path):
    stored = subscription(spec={"channel": CURLY("stable")})
    assert [record.channel for record in Loaded(saved(tmp_path / "a", as_yaml(stored))).records.values()] == [
        CURLY("stable")
    ]


def test_the_real_pastes_are_refused(shared_data):
    assert {run("check", "--from", path).exit_code for path in (shared_data / "pastes").iterdir()} == {2}
