"""From the command line's options to a cluster."""

from dataclasses import replace

from console.kube.cluster import KubeCluster
from console.kube.credentials import Credentials
from console.kube.options import ConnectOptions
from console.kube.target import find_target
from console.kube.transport import Transport


def connect(options: ConnectOptions) -> KubeCluster:
    """Return a cluster client, without sending a request.

    A credential plugin runs now, while it can use the terminal.
    """
    target = find_target(options)
    # `kubectl config use-context` in another terminal must not change who we are.
    chosen = replace(options, context=target.context or None)
    credentials = Credentials(target, lambda: find_target(chosen))
    return KubeCluster(target, Transport(target, credentials, options), chosen.flags())
