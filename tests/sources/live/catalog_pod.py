"""A catalog's pod: a gRPC server, and a kubelet that forwards a port to it."""

import base64
import contextlib
import hashlib
import json
import select
import socket
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from websocket import ABNF, WebSocketException, frame_buffer

from console.model import kinds
from console.model.kinds import Key
from tests.apiserver.waiting import eventually
from tests.builders import obj

HOME, IMAGE = "olm", "registry.example/catalog:1"
_READY = {"connectionState": {"lastObservedState": "READY"}}
SOURCE = obj(kinds.CATALOG_SOURCE, "community", HOME, spec={"sourceType": "grpc", "image": IMAGE}, status=_READY)
_WEBSOCKET = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


def encoded(*fields):
    """Protocol Buffers by hand, so that the product's description of the messages is not its own judge."""
    message = b""
    for number, value in fields:
        data = value.encode() if isinstance(value, str) else value
        message += _varint(number << 3 | 2) + _varint(len(data)) + data
    return message


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


class CatalogServer:
    """It serves the documents of a file-based catalog, as opm does."""

    def __init__(self, blobs):
        self.listings, self.fail_after = 0, None
        self._blobs = {
            schema: [blob for blob in blobs if blob["schema"] == f"olm.{schema}"]
            for schema in ("package", "channel", "bundle")
        }
        methods = {
            "ListBundles": grpc.unary_stream_rpc_method_handler(self._list),
            "GetPackage": grpc.unary_unary_rpc_method_handler(self._package),
        }
        self._server = grpc.server(
            ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("api.Registry", methods)]
        )
        self.port = self._server.add_insecure_port("127.0.0.1:0")
        self._server.start()

    def close(self):
        self._server.stop(0).wait()

    def _list(self, _, context):
        self.listings += 1
        bundles = {bundle["name"]: bundle for bundle in self._blobs["bundle"]}
        entries = ((channel, entry) for channel in self._blobs["channel"] for entry in channel["entries"])
        for sent, (channel, entry) in enumerate(entries):
            if sent == self.fail_after:
                context.abort(grpc.StatusCode.INTERNAL, "the cache is damaged")
            bundle = bundles[entry["name"]]
            yield encoded(
                (1, entry["name"]), (2, channel["package"]), (3, channel["name"]), (6, bundle["image"]),
                (9, bundle["properties"][0]["value"]["version"]), (10, entry.get("skipRange", "")),
                *((12, encoded((1, found["type"]), (2, json.dumps(found["value"])))) for found in bundle["properties"]),
                (13, entry.get("replaces", "")), *((14, name) for name in entry.get("skips", ())),
            )  # fmt: skip

    def _package(self, request, _):
        package = next(blob for blob in self._blobs["package"] if encoded((1, blob["name"])) == request)
        return encoded((1, package["name"]), (3, package["defaultChannel"]))


class _PortForward(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    rbufsize = 0

    def do_GET(self):
        accept = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + _WEBSOCKET).encode()).digest()
        self.send_response(101)
        for header in (
            ("Upgrade", "websocket"),
            ("Connection", "Upgrade"),
            ("Sec-WebSocket-Accept", base64.b64encode(accept).decode()),
        ):
            self.send_header(*header)
        self.end_headers()
        self.close_connection = True
        for channel in (b"\0", b"\1"):
            self._send(channel + (50051).to_bytes(2, "little"))
        with contextlib.suppress(OSError, WebSocketException):
            self._relay()

    def _relay(self):
        near, frames = self.connection, frame_buffer(self._receive, skip_utf8_validation=True)
        try:
            far = socket.create_connection(("127.0.0.1", self.server.target))
        except OSError:
            return self._send(b"\1connection refused")
        with far:
            while True:
                if near.pending() or near in select.select([near, far], [], [])[0]:
                    far.sendall(frames.recv_frame().data[1:])
                elif data := far.recv(1 << 15):
                    self._send(b"\0" + data)
                else:
                    return None

    def _receive(self, size):
        if not (data := self.connection.recv(size)):
            raise OSError
        return data

    def _send(self, data):
        self.connection.sendall(ABNF(1, 0, 0, 0, ABNF.OPCODE_BINARY, 0, data).format())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def _kubelet(target, certificate, key):
    """Yields its port. Every port-forward leads to the port `target` on loopback."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), _PortForward) as server:
        server.socket, server.target = tls.wrap_socket(server.socket, server_side=True), target
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextlib.contextmanager
def catalog_on_node(server, blobs, folder):
    """A Node whose every pod serves these documents."""
    pair = (folder / "kubelet.crt", folder / "kubelet.key")
    openssl = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=node"
    subprocess.run([*openssl.split(), "-out", pair[0], "-keyout", pair[1]], check=True, capture_output=True)
    with contextlib.closing(CatalogServer(blobs)) as catalog, _kubelet(catalog.port, *pair) as port:
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
        }
        node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "catalogs"}, "status": status}
        server.kubectl("create", "-f", "-", stdin=json.dumps(node))
        try:
            yield catalog
        finally:
            server.kubectl("delete", "node", "catalogs")


def serve_pod(server, digest=""):
    eventually(lambda: server.cluster.get(Key(kinds.SERVICE_ACCOUNT, HOME, "default")), "the default account")
    spec = {"nodeName": "catalogs", "terminationGracePeriodSeconds": 0, "containers": [{"name": "opm", "image": IMAGE}]}
    running = {"name": "opm", "image": IMAGE, "imageID": digest, "ready": True, "restartCount": 0}
    status = {"conditions": [{"type": "Ready", "status": "True"}], "containerStatuses": [running]}
    server.apply(obj(kinds.POD, "community", HOME, labels={"olm.catalogSource": "community"}, spec=spec, status=status))
