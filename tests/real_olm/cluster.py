"""A real API server with real OLM on it, and with the packages API."""

import contextlib

from console.demo.bundle import IMAGES, deployment_spec
from console.demo.documents import manifest
from console.demo.registry import OLM_NAMESPACE
from console.model import kinds, names
from console.model.kinds import KINDS
from tests.apiserver.programs import NEW_CERTIFICATE, free_ports, openssl
from tests.apiserver.server import ApiServer
from tests.real_olm import programs
from tests.real_olm.catalogs import catalog_proxy, port_file
from tests.real_olm.node import node

_SERVER_FLAGS = (
    # No operator's code runs, so nothing would answer.
    "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
    "--proxy-client-cert-file=aggregator.crt",
    "--proxy-client-key-file=aggregator.key",
    "--requestheader-client-ca-file=aggregator.crt",
    "--requestheader-username-headers=X-Remote-User",
    "--requestheader-group-headers=X-Remote-Group",
    "--requestheader-extra-headers-prefix=X-Remote-Extra-",
)


@contextlib.contextmanager
def real_olm_cluster(folder):
    """Its kubeconfig and every log are in `folder`."""
    openssl(folder, f"{NEW_CERTIFICATE} -keyout aggregator.key -out aggregator.crt -subj /CN=aggregator")
    options = {"server_flags": _SERVER_FLAGS, "controllers": ["namespace"]}
    with (
        ApiServer.started(folder, programs.definitions(), **options) as server,
        catalog_proxy(folder),
        node(server, folder, OLM_NAMESPACE) as admin,
    ):
        admin.install_olm(catalogs=())
        _serve_packages(admin, folder)
        yield server


def _serve_packages(admin, folder):
    """OLM runs it from a CSV, as on a real cluster. Its Service and APIService are ours, to spare the certificates."""
    name, (port,) = programs.PACKAGE_SERVER, free_ports(1)
    port_file(folder, name).write_text(str(port))
    labels = {"app": name, names.MANAGED: "true"}
    # With the variable in the CSV, the old olm-operator does not keep rolling this pod.
    container = {
        "name": name,
        "image": f"{IMAGES}/olm/olm:v0.32.0",
        "env": [{"name": names.CONDITION_NAME, "value": name}],
    }
    pods = deployment_spec({"app": name}, "olm", [container])
    csv = {
        "displayName": "Package Server",
        "version": "0.32.0",
        "installModes": [{"type": "OwnNamespace", "supported": True}],
        "install": {"strategy": "deployment", "spec": {"deployments": [{"name": name, "spec": pods}]}},
    }
    admin.prepare(OLM_NAMESPACE)
    admin.wait_for(admin.ensure(manifest(kinds.CSV, OLM_NAMESPACE, name, spec=csv)), "status.phase", "Succeeded")
    route = {"selector": {"app": name}, "clusterIP": programs.PACKAGE_SERVER_ADDRESS, "ports": [{"port": port}]}
    service = admin.ensure(manifest(kinds.SERVICE, OLM_NAMESPACE, f"{name}-service", labels=labels, spec=route))
    spec = {
        "group": KINDS[kinds.PACKAGE_MANIFEST].group,
        "version": "v1",
        "service": {"namespace": service.namespace, "name": service.name, "port": port},
        "insecureSkipTLSVerify": True,
        "groupPriorityMinimum": 2000,
        "versionPriority": 15,
    }
    admin.wait_for_condition(
        admin.ensure(manifest(kinds.API_SERVICE, "", programs.PACKAGES_API, spec=spec)), "Available"
    )
