from console.cli.options import Options
from console.cli.same_source import same_source
from tests.files import saved


def test_the_current_context_is_pinned_and_a_token_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(saved(tmp_path / "config", "contexts: [{name: prod eu, context: {}}]")))
    options = Options(token="hunter2", as_user="sre", namespace="etcd")
    assert same_source(options, "prod eu") == "--context 'prod eu' --as sre -n etcd --token \"$TOKEN\""


def test_a_cluster_without_a_context_is_named_by_its_address():
    assert same_source(Options(server="https://127.0.0.1:1"), "127.0.0.1") == "--server https://127.0.0.1:1"


def test_the_demo_never_suggests_a_command_for_a_real_cluster():
    assert same_source(Options(demo=True), "demo") == "--demo"
    assert same_source(Options(scenario="healthy"), "demo") == "--scenario healthy"
