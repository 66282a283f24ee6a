"""A catalog of the demo's made-up bundles, as a file-based catalog, and the way by which OLM reaches it."""

import contextlib
import json
import socket
import socketserver
import threading
from itertools import pairwise

from console.demo.registry import DEFAULT_CHANNEL
from console.model.fields import Fields
from tests.apiserver.proxy import relay

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECTED, _REFUSED = (bytes((5, code, 0, 1, *[0] * 6)) for code in (0, 5))


def write_catalog(folder, offers):
    """`offers` is what Registry.offers gives."""
    folder.mkdir(parents=True)
    for package, channels in offers.items():
        (folder / f"{package}.json").write_text("\n".join(map(json.dumps, blobs_of(package, channels))))


def blobs_of(package, channels):
    return [
        {"schema": "olm.package", "name": package, "defaultChannel": DEFAULT_CHANNEL},
        *(_channel(package, name, bundles) for name, bundles in channels.items()),
        *map(_bundle, channels[DEFAULT_CHANNEL]),
    ]


def _channel(package, name, bundles):
    upgrades = [
        {"name": later.name, "replaces": earlier.name, "skipRange": later.skip_range}
        for earlier, later in pairwise(bundles)
    ]
    return {
        "schema": "olm.channel",
        "package": package,
        "name": name,
        "entries": [{"name": bundles[0].name}, *upgrades],
    }


def _bundle(bundle):
    spec = Fields(bundle.manifests()[0]).at("spec")
    properties = [
        ("olm.package", {"packageName": bundle.package, "version": bundle.version}),
        ("olm.csv.metadata", {"displayName": bundle.title, "installModes": spec.raw["installModes"]}),
    ]
    for role, type in (("owned", "olm.gvk"), ("required", "olm.gvk.required")):
        for crd in spec.at("customresourcedefinitions").each(role):
            group = crd.text("name").partition(".")[2]
            properties.append((type, {"group": group, "version": crd.text("version"), "kind": crd.text("kind")}))
    return {
        "schema": "olm.bundle",
        "package": bundle.package,
        "name": bundle.name,
        "image": bundle.bundle_image,
        "properties": [{"type": type, "value": value} for type, value in properties],
    }


def port_file(folder, host):
    """It exists while a pod serves that host, and holds its port on loopback."""
    return folder / f"{host}.port"


class _Connection(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        with contextlib.suppress(OSError, ValueError):
            _, methods = self.rfile.read(2)
            self.rfile.read(methods)
            self.wfile.write(_NO_AUTHENTICATION)
            *_, length = self.rfile.read(5)
            host = self.rfile.read(length + 2)[:length].decode()
            try:
                far = socket.create_connection(("127.0.0.1", int(port_file(self.server.folder, host).read_text())))
            except OSError:
                self.wfile.write(_REFUSED)
                return
            with far:
                self.wfile.write(_CONNECTED)
                relay(self.connection, far)


@contextlib.contextmanager
def catalog_proxy(folder):
    """SOCKS 5, in the place of the cluster's DNS and network: OLM dials its catalogs through GRPC_PROXY."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Connection) as server:
        server.folder, server.daemon_threads, server.block_on_close = folder, True, False
        (folder / "catalog-proxy").write_text(f"socks5://127.0.0.1:{server.server_address[1]}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
