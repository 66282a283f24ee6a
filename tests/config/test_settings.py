from pathlib import Path

import pytest

from console.config.settings import config_folder, load_settings
from console.config.theme import remember_theme, remembered_theme
from console.model.errors import CannotProceed
from tests.builders import csv
from tests.command import as_dump, run, run_json
from tests.files import saved

SAMPLES = Path(__file__).parents[1] / "samples"
CONFIG = (SAMPLES / "config-v1.yaml").read_text()


def cycle(name):
    return as_dump(csv(name, replaces=name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_silenced_finding_is_counted_and_does_not_fail_the_check(encoding):
    assert run("check", "--from", "-", input=cycle("etcd.v1")).exit_code == 1
    saved(config_folder() / "config.yaml", CONFIG.replace("\n", "\r\n").encode(encoding))
    result = run("check", "--from", "-", input=cycle("etcd.v1"))
    assert (result.exit_code, "1 silenced" in result.stdout) == (0, True)
    assert run("check", "--from", "-", input=cycle("other.v1")).exit_code == 1


def test_another_file_can_be_named():
    report = run_json("--config", SAMPLES / "config-v1.yaml", "check", "--from", "-", input=cycle("etcd.v1"))
    assert report["findings"][0]["silenced"] == "The vendor has a fix on the way."
    assert run("check", "--config", SAMPLES / "missing", "--from", "-", input=cycle("a")).exit_code == 2


def test_a_code_that_does_not_exist_is_pointed_out():
    saved(config_folder() / "config.yaml", CONFIG.replace("replaces-cycle", "replace-cycle"))
    assert "replace-cycle" in run("check", "--from", "-", input=cycle("a")).stderr


@pytest.mark.parametrize("text", ["", "# none yet\n", "version: 1\nsilences:\n", "silences: []"])
def test_an_empty_file_silences_nothing(tmp_path, text):
    assert load_settings(str(saved(tmp_path / "config", text))).silences == ()


def test_names_stay_text(tmp_path):
    path = saved(tmp_path / "config", "silences: [{code: a, reason: no, namespace: 2024, name: 4.10}]")
    (silence,) = load_settings(str(path)).silences
    assert (silence.reason, silence.namespace, silence.name) == ("no", "2024", "4.10")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version: 2\nother: 1", "version 2"),
        ("silences: [{code: a}]", "reason"),
        ("silences: [{code: a, reason: ' '}]", "needs a reason"),
        ("silences: [{code: a, reason: b, namspace: c}]", "namspace"),
        ("silences: [{code: a, reason: b, name: *}]", "line 1"),
        ("silences: [{code: a, reason: b}]\nsilences: []", "line 2.*silences"),
        ("- code: a", "Expected `object`"),
        ("[" * 5000, "nested"),
        ("#" * 2**21, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(CannotProceed, match=cause):
        load_settings(str(saved(tmp_path / "config", text)))


def test_the_theme_is_remembered_without_touching_the_users_file():
    config = saved(config_folder() / "config.yaml", "# mine\n" + CONFIG)
    assert (remembered_theme(), load_settings().theme) == ("", "nord")
    saved(config_folder() / "theme.json", (SAMPLES / "theme-v1.json").read_bytes())
    assert remembered_theme() == "gruvbox"
    remember_theme("dracula")
    assert (remembered_theme(), config.read_text()) == ("dracula", "# mine\n" + CONFIG)
