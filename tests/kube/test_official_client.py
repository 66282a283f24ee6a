"""Where the official client differs from kubectl. When one of these fails, our code in its place can go."""

import base64
import os
from pathlib import Path

import pytest
import yaml
from kubernetes.client import Configuration
from kubernetes.config import list_kube_config_contexts, load_kube_config_from_dict

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model.errors import CannotProceed
from tests.files import saved
from tests.kube.test_kubeconfig import config


def theirs(document, **options):
    load_kube_config_from_dict(document, client_configuration=(settings := Configuration()), **options)
    return settings


def ours(document, folder):
    return connect(ConnectOptions(kubeconfig=str(saved(folder / "config", yaml.dump(document)))))


def test_it_takes_the_last_current_context(tmp_path, monkeypatch):
    paths = os.pathsep.join(
        str(saved(tmp_path / name, yaml.dump(config(name, user={})))) for name in ("staging", "prod")
    )
    monkeypatch.setenv("KUBECONFIG", paths)
    assert list_kube_config_contexts(paths)[1]["name"] == "prod"
    assert connect(ConnectOptions()).name == "staging"


def test_it_goes_on_anonymously_when_a_plugin_fails(tmp_path):
    document = config("prod", user={"exec": {"apiVersion": "v1", "command": "false"}})
    assert theirs(document).api_key == {}
    with pytest.raises(CannotProceed, match="failed"):
        ours(document, tmp_path)


def test_it_leaves_the_private_key_in_a_file(tmp_path):
    document = config("prod", user={"client-key-data": base64.b64encode(b"private").decode()})
    assert Path(theirs(document, temp_file_path=str(tmp_path)).key_file).read_text() == "private"


def test_it_prefers_a_token_to_the_token_file(tmp_path):
    document = config("prod", user={"token": "old", "tokenFile": str(saved(tmp_path / "token", "rotated\n"))})
    assert theirs(document).api_key["BearerToken"] == "Bearer old"
    assert ours(document, tmp_path).transport.credentials.current().authorization == "Bearer rotated"
