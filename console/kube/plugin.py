"""Exec credential plugins, as EKS, GKE, AKS and OIDC logins use them.

The client's own runner logs a failure and goes on as the anonymous user, and lets a plugin take the console's keys.
"""

import base64
import json
import os
import subprocess
import sys

from console.kube.target import Target
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.text import one_line

_UNATTENDED_SECONDS = 60
_CLUSTER_FIELDS = ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url")


def run_plugin(target: Target, authority: bytes, *, prompt: bool) -> Fields:
    """Run the plugin, and return the `status` of its ExecCredential. With `prompt`, it may use the terminal."""
    plugin = target.user.fields.at("exec")
    command = plugin.text("command")
    watched = prompt and bool(sys.stderr) and sys.stderr.isatty()
    interactive = watched and sys.stdin.isatty() and plugin.text("interactiveMode") != "Never"
    spec: Json = {"interactive": interactive}
    if plugin.flag("provideClusterInfo"):
        spec["cluster"] = _cluster_info(target.cluster.fields, authority)
    request = {"apiVersion": plugin.text("apiVersion"), "kind": "ExecCredential", "spec": spec}
    variables = {variable.text("name"): variable.text("value") for variable in plugin.each("env")}
    named = f'The credential plugin "{command}"'
    try:
        ran = subprocess.run(
            [target.user.folder / command if os.sep in command else command, *plugin.texts("args")],
            env=os.environ | variables | {"KUBERNETES_EXEC_INFO": json.dumps(request, default=str)},
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=None if watched else subprocess.PIPE,
            timeout=None if watched else _UNATTENDED_SECONDS,
            check=False,
        )
    except OSError as error:
        hint = one_line(plugin.text("installHint"))
        raise CannotProceed(f"{named} could not be started: {error.strerror}.", hint) from None
    except subprocess.TimeoutExpired:
        raise CannotProceed(f"{named} timed out after {_UNATTENDED_SECONDS} seconds.", "Log in again.") from None
    if ran.returncode:
        said = one_line((ran.stderr or b"").decode(errors="replace"))[-300:].rstrip(".")
        raise CannotProceed(f"{named} failed: {said or f'exit status {ran.returncode}'}.", "Log in again.")
    try:
        status = Fields(json.loads(ran.stdout)).at("status")
    except ValueError:
        status = Fields({})
    if not (status.text("token") or status.text("clientCertificateData")):
        raise CannotProceed(f"{named} did not return an ExecCredential with a token or a certificate.")
    return status


def _cluster_info(cluster: Fields, authority: bytes) -> Json:
    info = {name: cluster.raw[name] for name in _CLUSTER_FIELDS if cluster.raw.get(name)}
    if authority:
        info["certificate-authority-data"] = base64.b64encode(authority).decode()
    for extension in cluster.each("extensions"):
        if extension.text("name") == "client.authentication.k8s.io/exec":
            info["config"] = extension.raw.get("extension")
    return info
