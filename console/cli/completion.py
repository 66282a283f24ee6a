"""Completion in bash, zsh and fish, and under kubectl."""

import sys
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, ShellComplete, get_completion_class

from console.model.errors import CannotProceed

VARIABLE = "_OLMCONSOLE_COMPLETE"
_NO_FILES, _FILES = ":4", ":0"  # kubectl's directives.


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print a shell completion script.

    To turn on completion of commands, contexts and finding codes, run:

    \b
    bash:  eval "$(olmconsole completion bash)"
    zsh:   eval "$(olmconsole completion zsh)"
    fish:  olmconsole completion fish | source
    """
    script = get_completion_class(shell)
    assert script
    click.echo(script(ctx.find_root().command, {}, "olmconsole", VARIABLE).source())


def complete_codes(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    from console.checks.registry import all_checks

    return [CompletionItem(code, help=check.title) for code, check in all_checks().items() if code.startswith(typed)]


def complete_contexts(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from console.kube.kubeconfig import contexts

    with suppress(CannotProceed):
        # bash puts a completion on the command line unquoted, so a name with shell syntax in it is not offered.
        names = (name for name in contexts(ctx.obj and ctx.obj.kubeconfig) if name.startswith(typed))
        return [name for name in names if all(letter.isalnum() or letter in "-_./:@+=," for letter in name)]
    return []


def complete_for_kubectl() -> None:
    """Print completions for the plugin. kubectl and oc run `kubectl_complete-olm` with the words typed so far."""
    from console.cli.main import olmconsole

    *words, typed = sys.argv[1:] or [""]
    items = ShellComplete(olmconsole, {}, "olmconsole", VARIABLE).get_completions(words, typed)
    plain = [item for item in items if item.type == "plain"]
    for item in plain:
        click.echo(f"{item.value}\t{item.help}" if item.help else item.value)
    click.echo(_NO_FILES if len(plain) == len(items) else _FILES)
