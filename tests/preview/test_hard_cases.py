"""The bundles in the shared data that are slow to read, or easy to misjudge."""

import pytest

from tests.command import run

REJECTED = "The new schema of clusters.etcd.example v1 rejects"


@pytest.mark.parametrize(
    ("name", "status", "says"),
    [
        ("slow-pattern", 1, REJECTED),
        ("pattern-newline", 1, REJECTED),
        ("pattern-overflow", 0, "may or may not match"),
        ("deep-anyof", 2, "nested deeper than the limit"),
        ("dense-bundle", 2, "larger than the limit"),
        ("password-in-image", 0, "(masked)@"),
    ],
)
def test_the_preview_and_check_give_the_right_answer(shared_data, name, status, says):
    source = ("--from", shared_data / "previews" / f"{name}.json")
    preview = run("upgrade", "etcd", "-n", "operators", "--dry-run", "-o", "json", *source)
    check = run("check", "-o", "json", *source)
    assert (preview.exit_code, says in preview.output) == (status, True)
    assert ("installplan-will-fail" in check.stdout) == (says == REJECTED)
    assert "not-a-real-password" not in preview.output + check.output
