import shlex

from console.kube.options import ConnectOptions
from console.model.commands import kubectl, olmconsole
from console.model.events import SourceInfo, Timing


def cluster(namespace=None, **options):
    return SourceInfo("cluster", "prod", Timing.LIVE, flags=ConnectOptions(**options).flags(), namespace=namespace)


def test_a_command_names_its_cluster_and_identity_but_never_the_token():
    source = cluster("etcd", context="prod eu", as_user="sre", token="hunter2")
    flags = "--context 'prod eu' --as sre --token \"$TOKEN\""
    assert olmconsole("fix", "ab12").render(source) == f"olmconsole fix ab12 {flags} -n etcd"
    assert kubectl("get", "nodes").render(source) == f"kubectl get nodes {flags}"


def test_a_commands_own_namespace_wins_over_the_scope():
    assert olmconsole("dance", "a", "-n", "b").render(cluster("etcd")) == "olmconsole dance a -n b"


def test_flags_go_before_the_end_of_options():
    command = kubectl("exec", "pod", "--", "ls")
    assert command.render(cluster(context="prod")) == "kubectl exec pod --context prod -- ls"


def test_kubectl_is_not_given_a_file_as_its_source():
    dump = SourceInfo("dump", "a.yaml", Timing.SNAPSHOT, flags=("--from a.yaml",))
    assert kubectl("get", "nodes").render(dump) == "kubectl get nodes"
    assert olmconsole("check").render(dump) == "olmconsole check --from a.yaml"


def test_text_from_a_cluster_stays_one_argument_on_one_line():
    line = kubectl("logs", "a; rm -rf $HOME\nreboot").render(cluster(context="$(id)"))
    assert shlex.split(line) == ["kubectl", "logs", "a; rm -rf $HOME reboot", "--context", "$(id)"]
    assert "'$(id)'" in line


def test_a_command_that_writes_is_never_aimed_at_a_file():
    dump = SourceInfo("dump", "a.yaml", Timing.SNAPSHOT, flags=("--from a.yaml",))
    assert olmconsole("rollback", "etcd").render(dump) == "olmconsole rollback etcd --from a.yaml --dry-run"
    assert olmconsole("upgrade", "etcd", "--dry-run").render(dump) == "olmconsole upgrade etcd --from a.yaml --dry-run"
    assert olmconsole("runs", "undo", "41ab").render(dump) == "olmconsole runs undo 41ab --context CONTEXT"
    assert kubectl("delete", "pod", "etcd").render(dump) == "kubectl delete pod etcd --context CONTEXT"
    assert kubectl("get", "pods").render(dump) == "kubectl get pods"
