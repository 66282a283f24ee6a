import re
import shlex
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from prometheus_client.parser import text_string_to_metric_families

from console.model.text import one_line, printable
from console.reports.markdown import bullets, escaped, fenced, table
from tests.builders import HOME, condition, csv, subscription
from tests.command import as_dump, run
from tests.files import saved
from tests.programs import output, program

HOSTILE = 'a"\\\n</failure>]]><script>[x](http://a.example)```|\x1b[31m\x00'
DUMP = as_dump(csv(HOSTILE, replaces=HOSTILE), subscription(installed=HOSTILE))
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def report(format, *options, dump=DUMP):
    return run("check", "--from", "-", "-o", format, *options, input=dump)


def shown(markdown):
    """The text of each paragraph, cell or block. It fails on any markup inside one."""
    texts = []
    for token in PARSER.parse(markdown):
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text"}
            texts.append("".join(child.content for child in token.children))
        elif token.type == "fence":
            texts.append(token.content)
    return texts


@given(st.text("ab1_*`[]()<>&;#!|~\\-+=.:/ \n\x1b", min_size=1).filter(str.strip))
@example("1. a")
@example("---")
@example("&lt;")
@example("```\n```")
def test_any_text_stays_text_in_markdown(text):
    assert shown(escaped(text)) == shown(bullets([text])) == [one_line(text)]
    assert shown(table(["a", "b"], [text, "c"])) == ["a", "b", one_line(text), "c"]
    assert shown(fenced([text])) == [printable(text) + "\n"]


def test_markdown_has_the_root_cause_its_evidence_the_tree_and_what_was_not_read():
    result = report("markdown")
    html = PARSER.render(result.stdout)
    assert result.exit_code == 1
    for part in ("<h2>Root causes", "replaces-cycle", "<strong>Evidence", "└─ CSV", "<h2>Not read", "Deployment"):
        assert part in html
    assert not any(each in html for each in ("<script", "<a ", "\x1b"))


@pytest.mark.parametrize(("fail_on", "failures"), [("error", 1), ("never", 0)])
def test_junit_fails_exactly_when_the_exit_status_does(fail_on, failures):
    result = report("junit", "--fail-on", fail_on)
    suites = ElementTree.fromstring(result.stdout)
    assert (result.exit_code, suites.get("failures")) == (failures, str(failures))
    (case,) = suites.iterfind(".//testcase[@classname='olmconsole.replaces-cycle']")
    assert case.get("name") == one_line(f"CSV {HOME}/{HOSTILE}")
    assert (case.find("failure") is not None) == bool(failures)


def test_junit_skips_a_check_that_could_not_look():
    suites = ElementTree.fromstring(report("junit").stdout)
    skipped = suites.find(".//testcase[@classname='olmconsole.condition-name-wrong']/skipped")
    assert "Deployment" in skipped.get("message")


def test_metrics_name_each_finding_and_count_silenced_ones_apart(tmp_path):
    config = saved(tmp_path / "config", "silences: [{code: replaces-cycle, reason: known}]")
    for options, errors, silenced in (((), 1, 0), (("--config", config), 0, 1)):
        families = {
            each.name: each.samples for each in text_string_to_metric_families(report("prometheus", *options).stdout)
        }
        (finding,) = families["olmconsole_finding"]
        assert (finding.labels["name"], finding.labels["silenced"]) == (one_line(HOSTILE), str(bool(silenced)).lower())
        assert families["olmconsole_findings"][0].value == errors
        assert families["olmconsole_silenced_findings"][0].value == silenced


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_the_suggested_fix_names_the_source_that_was_checked(tmp_path, format):
    path = saved(tmp_path / "a dump; $(x)", as_dump(csv(replaces="etcd.v1.0.0")))
    printed = run("check", "--from", path, "-o", format).stdout
    command = shlex.split(re.search("olmconsole (fix .*)", printed)[1], comments=True)
    assert command[2:] == ["--from", str(path), "--dry-run"]
    assert "kubectl" in run(*command).stdout


def test_promtool_accepts_the_metrics():
    assert output(program("promtool", "prometheus"), "check", "metrics", input=report("prometheus").stdout) == ""


@pytest.mark.parametrize("format", ["text", "json", "markdown"])
def test_a_variable_that_olm_quotes_is_masked_unless_asked_for(format):
    failed = condition("InstallPlanFailed", message='Job is invalid: core.EnvVar{Name:"PASS", Value:"hunter2"}')
    dump = as_dump(subscription(installed=None, status={"conditions": [failed]}))
    assert "hunter2" not in report(format, dump=dump).stdout
    assert "hunter2" in report(format, "--show-env", dump=dump).stdout


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_olms_message_is_quoted_once_when_the_evidence_shortens_it(format):
    message = "bundle unpacking failed. Reason: DeadlineExceeded, and Message: too slow. Common causes: a slow registry"
    failed = subscription(status={"conditions": [condition("BundleUnpackFailed", message=message)]})
    assert report(format, dump=as_dump(failed)).stdout.count("OLM says") == 1
