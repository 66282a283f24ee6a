"""OLM's own programs, as processes on loopback."""

import os
import subprocess
from pathlib import Path

import yaml

from console.demo.bundle import IMAGES
from console.demo.registry import OLM_NAMESPACE
from console.model import names
from tests.real_olm.catalogs import port_file

VARIABLE = "OLMCONSOLE_TEST_OLM"
OLD_OLM = "olm-2020"  # Optional: an olm-operator from before the fixes for adopted copies and the condition name.
OLD_OLM_IMAGE = f"{IMAGES}/olm/olm:2020"
PACKAGES_API = "v1.packages.operators.coreos.com"
PACKAGE_SERVER = "packageserver"
PACKAGE_SERVER_ADDRESS = "127.96.0.10"  # Its Service's, which it can bind since Services lie on loopback.
COMPONENTS = (names.OLM_OPERATOR, names.CATALOG_OPERATOR, PACKAGE_SERVER)
_NEEDED = ("olm", "catalog", "package-server", "fbcserve", "crds")


def find(name):
    folder = os.environ.get(VARIABLE)
    return path if folder and (path := Path(folder, name).absolute()).exists() else None


def missing():
    return [name for name in _NEEDED if not find(name)]


def definitions():
    return [yaml.load(path.read_text(), yaml.CSafeLoader) for path in sorted(find("crds").glob("*.yaml"))]


class Processes:
    """Those that one test, or the cluster itself, has started. Their logs are in the cluster's folder."""

    def __init__(self, folder):
        self.folder = folder
        self._running = {}

    def is_running(self, name):
        return name in self._running and self._running[name].poll() is None

    def start(self, name, program, *arguments):
        environment = os.environ | {
            "KUBECONFIG": str(self.folder / "kubeconfig"),
            "GRPC_PROXY": (self.folder / "catalog-proxy").read_text(),
            "NO_PROXY": "",
            "no_proxy": "",
            "GOGC": "400",
        }
        # A program's name is its field manager, and the old olm-operator's was olm too.
        command = ["olm" if program == OLD_OLM else program, *map(str, arguments)]
        with (self.folder / f"{name}.log").open("ab") as log:
            self._running[name] = subprocess.Popen(
                command, executable=find(program), env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def start_olm(self, name, component, image):
        kubeconfig, flags = self.folder / "kubeconfig", (f"--namespace={OLM_NAMESPACE}", "--writeStatusName=")
        if component == names.OLM_OPERATOR:
            self.start(name, OLD_OLM if image == OLD_OLM_IMAGE else "olm", *flags)
        elif component == names.CATALOG_OPERATOR:
            images = (f"--opmImage={IMAGES}/olm/opm:v1.47.0", f"--util-image={image}")
            self.start(name, "catalog", *flags, *images, "--set-workload-user-id", f"--kubeconfig={kubeconfig}")
        else:
            self.start(
                name,
                "package-server",
                *(f"--{use}kubeconfig={kubeconfig}" for use in ("", "authentication-", "authorization-")),
                f"--global-namespace={OLM_NAMESPACE}",
                f"--cert-dir={self.folder / PACKAGE_SERVER}",
                f"--bind-address={PACKAGE_SERVER_ADDRESS}",
                f"--secure-port={port_file(self.folder, PACKAGE_SERVER).read_text()}",
            )

    def stop(self, name):
        if process := self._running.pop(name, None):
            process.kill()
            process.wait()

    def close(self):
        for name in list(self._running):
            self.stop(name)
