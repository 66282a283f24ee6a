import re
import shlex
from pathlib import Path

import pytest
import yaml

from console.cli.main import olmconsole
from tests.apiserver.programs import find_program
from tests.files import saved
from tests.programs import SCRIPTS, output, program

CONTEXTS = ("prod-eu", "prod-us", "admin", "prod-$(reboot)")

# Each loads the script as the docs say, and prints what the shell would offer for $LINE.
DRIVERS = {
    "bash": """eval "$(olmconsole completion bash)"; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        $(complete -p olmconsole | grep -o '_olm[a-z_]*') olmconsole; printf '%s\\n' "${COMPREPLY[@]}" """,
    "zsh": """autoload -U compinit; compinit -D -u; eval "$(olmconsole completion zsh)"
        compadd() { print -l ${(P)@[-1]} }; _describe() { print -l ${${(P)3}%%:*} }
        words=(${=LINE}); CURRENT=$#words; $_comps[olmconsole]; true""",
    "fish": "olmconsole completion fish | source; complete -C $LINE | cut -f1",
}


@pytest.fixture(autouse=True)
def kubeconfig(tmp_path, monkeypatch):
    contexts = [{"name": name, "context": {}} for name in CONTEXTS]
    monkeypatch.setenv("KUBECONFIG", str(saved(tmp_path / "kubeconfig", yaml.safe_dump({"contexts": contexts}))))


@pytest.mark.parametrize("shell", DRIVERS)
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["explain", "export"]),
        ("check --context pr", ["prod-eu", "prod-us"]),
        ("explain condition-", ["condition-name-flapping", "condition-name-wrong"]),
    ],
)
def test_shells_complete_commands_contexts_and_codes(shell, typed, offered, tmp_path):
    printed = output(program(shell), "-c", DRIVERS[shell], LINE=f"olmconsole {typed}", HOME=str(tmp_path))
    assert sorted(printed.split()) == offered


def test_kubectl_runs_it_as_a_plugin_and_completes_it():
    kubectl = find_program("kubectl") or program("kubectl", "kubernetes-client")
    assert output(kubectl, "olm", "--help").startswith("Usage: kubectl olm ")
    assert output(kubectl, "__complete", "olm", "explain", "replaces").startswith("replaces-cycle\t")
    assert output(SCRIPTS / "oc-olm", "--help").startswith("Usage: oc olm ")


def test_the_k9s_entry_gives_options_that_exist():
    entry = yaml.safe_load((Path(__file__).parents[2] / "deploy/k9s/olmconsole.yaml").read_text())
    words = shlex.join(entry["plugins"]["olmconsole"]["args"])
    arguments = shlex.split(re.sub(r"\$([A-Z]+)", lambda match: match[1].lower(), words))
    options = olmconsole.make_context("olmconsole", arguments[arguments.index("olmconsole") + 1 :]).obj
    assert (options.contexts, options.namespace) == (("context",), "namespace")
