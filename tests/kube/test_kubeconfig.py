"""Finding the right cluster. No request is sent here."""

import os
import traceback

import pytest
import yaml

from console.kube.connect import connect
from console.kube.connections import proxy_for
from console.kube.kubeconfig import contexts
from console.kube.options import ConnectOptions
from console.kube.target import find_target
from console.model.errors import CannotProceed

SECRET = "s3cr3t"


def config(name, server="https://127.0.0.1:1", current=None, user=None, **cluster):
    return {
        "current-context": name if current is None else current,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "clusters": [{"name": name, "cluster": {"server": server, **cluster}}],
        "users": [{"name": name, "user": user}],
    }


@pytest.fixture
def kubeconfigs(tmp_path, monkeypatch):
    def write(*documents):
        paths = [tmp_path / f"config-{number}" for number in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_bytes(document if isinstance(document, bytes) else yaml.dump(document).encode())
        monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, [tmp_path / "absent", "", *paths])))

    return write


def test_the_first_file_to_set_a_thing_wins(kubeconfigs):
    kubeconfigs(
        b"",
        config("staging", "https://127.0.0.1:1", current=""),
        config("prod", "https://127.0.0.1:2"),
        config("prod", "https://127.0.0.1:3", current="staging"),
    )
    cluster = connect(ConnectOptions())
    assert (cluster.name, cluster.server) == ("prod", "https://127.0.0.1:2")
    assert connect(ConnectOptions(context="staging")).server == "https://127.0.0.1:1"
    assert contexts() == ["prod", "staging"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(kubeconfigs, encoding):
    kubeconfigs(yaml.dump(config("prod"), line_break="\r\n").encode(encoding))
    assert connect(ConnectOptions()).name == "prod"


def test_another_server_is_not_shown_under_the_contexts_name(kubeconfigs):
    kubeconfigs(config("prod"))
    cluster = connect(ConnectOptions(server=f"https://me:{SECRET}@127.0.0.1:2/prefix/", as_user="dev"))
    assert (cluster.name, cluster.server, cluster.user) == ("127.0.0.1:2", "https://127.0.0.1:2/prefix", "dev")


@pytest.mark.parametrize(
    ("documents", "options", "words"),
    [
        ([], {}, "Could not find a kubeconfig"),
        ([], {"kubeconfig": "absent-file"}, "Cannot read the kubeconfig .*absent-file"),
        ([config("prod")], {"context": "dev"}, 'no context "dev". Available contexts: prod'),
        ([config("prod", current="")], {}, "no current context"),
        ([config("prod", "")], {}, "does not specify a server"),
        ([config("prod")], {"as_groups": ("a",)}, "Add --as"),
        ([b"just words"], {}, "is not a kubeconfig"),
        ([f"users:\n- token: {SECRET}: [".encode()], {}, r"not valid YAML \(line 2\)"),
        ([config("prod", user={"token": f"{SECRET}\nx"})], {}, "line break"),
        ([config("prod", user={"tokenFile": "absent"})], {}, "Cannot read the tokenFile"),
        ([config("prod", user={"client-key-data": f"{SECRET}AA"})], {}, "or they do not match"),
        ([config("prod", **{"certificate-authority-data": "AAAA"})], {}, "does not contain a certificate"),
        ([config("prod", **{"proxy-url": f"ftp://me:{SECRET}@127.0.0.1"})], {}, "must start with http"),
        ([config("prod", user={"exec": {"command": "absent-plugin", "installHint": "Get it."}})], {}, "Get it."),
        (
            [config("prod", user={"exec": {"command": "echo", "args": [SECRET]}})],
            {},
            "did not return an ExecCredential",
        ),
        ([config("prod", user={"exec": {"command": "sh", "args": ["-c", "echo SSO >&2; exit 1"]}})], {}, "SSO"),
    ],
)
def test_a_bad_kubeconfig_is_named_and_no_credential_is_shown(kubeconfigs, documents, options, words):
    kubeconfigs(*documents)
    with pytest.raises(CannotProceed, match=words) as raised:
        connect(ConnectOptions(**options))
    assert SECRET not in "".join(traceback.format_exception(raised.value))


def test_no_credential_is_in_a_repr(kubeconfigs):
    kubeconfigs(config("prod"))
    options = ConnectOptions(token=SECRET)
    assert SECRET not in repr((options, find_target(options)))


@pytest.mark.parametrize(
    ("server", "no_proxy", "proxied"),
    [
        ("api.cluster.example:6443", "", True),
        ("api.cluster.example:6443", "other.example, .cluster.example", False),
        ("api.cluster.example:6443", "cluster.example:6443", False),
        ("api.cluster.example:6443", "cluster.example:443", True),
        ("api.cluster.example", "*.cluster.example", False),
        ("api.mycluster.example", "cluster.example", True),
        ("192.0.2.7", "192.0.2.0/24", False),
        ("192.0.2.7", "198.51.100.0/24", True),
        ("[2001:db8::1]:6443", "2001:db8::/32", False),
        ("api.cluster.example", "*", False),
        ("localhost:6443", "", False),
    ],
)
def test_no_proxy_is_read_as_kubectl_reads_it(monkeypatch, server, no_proxy, proxied):
    for name, value in {"https_proxy": "127.0.0.1:3128", "no_proxy": no_proxy}.items():
        monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(name.upper(), value)
    assert bool(proxy_for(find_target(ConnectOptions(server=server)))) is proxied


def test_all_proxy_is_ignored_as_kubectl_ignores_it(monkeypatch):
    for name in ("https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1080")
    assert proxy_for(find_target(ConnectOptions(server="api.cluster.example"))) is None
