"""The cluster and user to connect as: the kubeconfig, overridden by the command line."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from console.kube.kubeconfig import ConfigEntry, Kubeconfig, load_kubeconfig
from console.kube.options import ConnectOptions
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.model.text import listing

SERVICE_ACCOUNT_FOLDER = Path("/var/run/secrets/kubernetes.io/serviceaccount")


@dataclass(frozen=True)
class Target:
    context: str  # Empty where no kubeconfig context is in use.
    name: str
    namespace: str
    user_name: str
    cluster: ConfigEntry
    user: ConfigEntry

    @property
    def server(self) -> Url:
        written = self.cluster.fields.text("server")
        if not written:
            raise CannotProceed(f'The context "{self.context}" does not specify a server.', "Check the kubeconfig.")
        return parse_address(written, "https", "server")._replace(auth=None)

    @property
    def impersonation(self) -> list[tuple[str, str]]:
        """As header lines."""
        user = self.user.fields
        extra = user.at("as-user-extra")
        lines = [
            ("Impersonate-User", user.text("as")),
            ("Impersonate-Uid", user.text("as-uid")),
            *(("Impersonate-Group", group) for group in user.texts("as-groups")),
            *(
                (f"Impersonate-Extra-{str(name).replace('/', '%2F')}", value)
                for name in extra.raw
                for value in extra.texts(name)
            ),
        ]
        return [(name, value) for name, value in lines if value]


def parse_address(written: str, scheme: str, role: str) -> Url:
    try:
        url = parse_url(written if "://" in written else f"{scheme}://{written}")
    except LocationParseError:
        url = Url()
    if not url.host:
        # It is not quoted, since it may hold a password.
        raise CannotProceed(f"The {role} address is not a valid URL.")
    return url


def find_target(options: ConnectOptions) -> Target:
    kubeconfig = load_kubeconfig(options.kubeconfig)
    if context := options.context or kubeconfig.current:
        return _overridden(_of_context(kubeconfig, context), options)
    if options.server:
        return _overridden(Target("", "", "default", "anonymous", ConfigEntry(), ConfigEntry()), options)
    if not kubeconfig.contexts and (pod := _of_pod()):
        return _overridden(pod, options)
    if kubeconfig.contexts:
        raise CannotProceed(
            "The kubeconfig has no current context.",
            f"Choose one with --context: {listing(sorted(kubeconfig.contexts))}.",
        )
    raise CannotProceed(
        f"Could not find a kubeconfig with a context (looked in {listing(map(str, kubeconfig.searched))}).",
        "Log in to a cluster, or use --kubeconfig, --from or --demo.",
    )


def _of_context(kubeconfig: Kubeconfig, name: str) -> Target:
    if name not in kubeconfig.contexts:
        known = listing(sorted(kubeconfig.contexts)) or "none"
        raise CannotProceed(f'The kubeconfig has no context "{name}".', f"Available contexts: {known}.")
    context = kubeconfig.contexts[name].fields
    user = context.text("user")
    return Target(
        context=name,
        name=name,
        namespace=context.text("namespace") or "default",
        user_name=user.partition("/")[0] or "anonymous",  # `oc login` writes user/server.
        cluster=kubeconfig.clusters.get(context.text("cluster"), ConfigEntry()),
        user=kubeconfig.users.get(user, ConfigEntry()),
    )


def _of_pod() -> Target | None:
    host, port = os.environ.get("KUBERNETES_SERVICE_HOST"), os.environ.get("KUBERNETES_SERVICE_PORT")
    folder = SERVICE_ACCOUNT_FOLDER
    if not (host and port and (folder / "token").is_file()):
        return None
    server = f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
    namespace = folder / "namespace"
    return Target(
        context="",
        name="in-cluster",
        namespace=namespace.read_text().strip() if namespace.is_file() else "default",
        user_name="service account",
        cluster=ConfigEntry(Fields({"server": server, "certificate-authority": "ca.crt"}), folder),
        user=ConfigEntry(Fields({"tokenFile": "token"}), folder),
    )


def _overridden(target: Target, options: ConnectOptions) -> Target:
    cluster, user, user_name = dict(target.cluster.fields.raw), dict(target.user.fields.raw), target.user_name
    if options.insecure:
        cluster["insecure-skip-tls-verify"] = True
    if options.token:
        user |= {"token": options.token, "tokenFile": ""}
        user_name = "--token"
    if options.as_user:
        user["as"] = options.as_user
    if options.as_groups:
        user["as-groups"] = list(options.as_groups)
    if user.get("as-groups") and not user.get("as"):
        raise CannotProceed("--as-group cannot be used without a user to impersonate.", "Add --as.")
    moved = options.server and options.server != cluster.get("server")
    if moved:
        cluster |= {"server": options.server, "tls-server-name": ""}
    target = replace(
        target,
        user_name=Fields(user).text("as") or user_name,
        cluster=ConfigEntry(Fields(cluster), target.cluster.folder),
        user=ConfigEntry(Fields(user), target.user.folder),
    )
    # The context's name would be a false label on another server.
    return replace(target, name=target.server.netloc or "") if moved else target
