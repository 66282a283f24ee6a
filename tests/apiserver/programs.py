"""The three server processes."""

import os
import secrets
import shutil
import socket
import subprocess

INSTRUCTIONS = (
    "put etcd, kube-apiserver and kube-controller-manager on PATH or in KUBEBUILDER_ASSETS, for example with"
    " `micromamba create -y -p DIR -c conda-forge kubernetes-server kubernetes-client etcd`"
    " and KUBEBUILDER_ASSETS=DIR/bin"
)
NEW_CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30"
_NEEDED = ("etcd", "kube-apiserver", "kube-controller-manager", "openssl")
# Not the namespace controller: still at work on one test's namespace, it would empty the next one of that name.
_CONTROLLERS = "garbagecollector,deployment,replicaset,serviceaccount,job,clusterrole-aggregation"


def find_program(name):
    return shutil.which(name, path=os.environ.get("KUBEBUILDER_ASSETS", "")) or shutil.which(name)


def missing_programs():
    return [name for name in _NEEDED if not find_program(name)]


def openssl(folder, arguments):
    subprocess.run([find_program("openssl"), *arguments.split()], cwd=folder, check=True, capture_output=True)


def free_ports(number):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(number)]
    ports = [listener.getsockname()[1] for listener in sockets]
    for listener in sockets:
        listener.close()
    return ports


class Programs:
    """Their data, keys and logs are all in `folder`."""

    def __init__(self, folder, *, server_flags=(), controllers=()):
        self.folder = folder
        self.token = secrets.token_hex(16)
        self._running = {}
        port, etcd_port, peer_port = free_ports(3)
        self.url = f"https://127.0.0.1:{port}"
        etcd, peer = f"http://127.0.0.1:{etcd_port}", f"http://127.0.0.1:{peer_port}"
        (folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        openssl(folder, f"{NEW_CERTIFICATE} -keyout ca.key -out ca.crt -subj /CN=test-authority")
        openssl(
            folder,
            f"{NEW_CERTIFICATE} -keyout server.key -out server.crt -subj /CN=apiserver"
            " -CA ca.crt -CAkey ca.key"
            " -addext subjectAltName=IP:127.0.0.1,DNS:api.cluster.example -addext basicConstraints=CA:FALSE",
        )
        usage = subprocess.run([find_program("etcd"), "--help"], capture_output=True, text=True, check=False)
        self._arguments = {
            "etcd": [
                "--data-dir=etcd",
                f"--listen-client-urls={etcd}",
                f"--advertise-client-urls={etcd}",
                f"--listen-peer-urls={peer}",
                f"--initial-advertise-peer-urls={peer}",
                f"--initial-cluster=default={peer}",
                "--heartbeat-interval=20",
                "--election-timeout=200",
                f"--quota-backend-bytes={8 << 30}",
                *(["--unsafe-no-fsync"] if "unsafe-no-fsync" in usage.stdout + usage.stderr else []),
            ],
            "kube-apiserver": [
                f"--etcd-servers={etcd}",
                f"--secure-port={port}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                # On loopback, so that no call to a Service leaves the machine.
                "--service-cluster-ip-range=127.96.0.0/16",
                "--tls-cert-file=server.crt",
                "--tls-private-key-file=server.key",
                "--client-ca-file=ca.crt",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",  # As on OpenShift.
                "--service-account-key-file=ca.crt",
                "--service-account-signing-key-file=ca.key",
                "--service-account-issuer=https://api.cluster.example",
                # So that a test may make a pod in a namespace that is a millisecond old.
                "--disable-admission-plugins=ServiceAccount",
                "--enable-priority-and-fairness=false",
                *server_flags,
            ],
            "kube-controller-manager": [
                "--kubeconfig=kubeconfig",
                "--secure-port=0",
                "--leader-elect=false",
                f"--controllers={','.join((_CONTROLLERS, *controllers))}",
                "--kube-api-qps=200",
                "--kube-api-burst=400",
            ],
        }

    def start(self, name):
        with (self.folder / f"{name}.log").open("ab") as log:
            command = [find_program(name), *self._arguments[name]]
            environment = os.environ | {"GOGC": "400"}  # Memory is plentiful, and CPU is not.
            self._running[name] = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def kill(self, name):
        if process := self._running.pop(name, None):
            process.kill()
            process.wait()

    def kill_all(self):
        for name in list(self._running):
            self.kill(name)

    def check_alive(self):
        for name, process in self._running.items():
            if process.poll() is not None:
                raise RuntimeError(f"{name} ended:\n{(self.folder / f'{name}.log').read_text()[-2000:]}")
