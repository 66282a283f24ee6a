"""A loopback proxy in front of the real API server, which can be told to misbehave."""

import contextlib
import http.client
import json
import select
import socket
import ssl
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.apiserver.server import write_kubeconfig

_HOP_BY_HOP = {"host", "connection", "transfer-encoding", "content-length"}


def status(code, message="injected", reason=""):
    return {"kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": message}


def refuse(code, headers=None, **words):
    return lambda exchange: exchange.answer(code, status(code, **words), headers or {})


def hang(exchange):
    exchange.server.closing.wait()
    exchange.hang_up()


def lose_answer(exchange):
    exchange.upstream().read()
    exchange.hang_up()


@dataclass
class Rule:
    fragments: tuple  # All must be in "METHOD /path?query".
    act: object
    times: float

    def lift(self):
        self.times = 0


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    frozen = False

    def do_GET(self):
        self.line = f"{self.command} {unquote(self.path)}"
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with contextlib.suppress(OSError, http.client.HTTPException):
            self.server.action_for(self)(self)
            return
        self.close_connection = True

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET

    def do_CONNECT(self):
        """Whatever name is asked for, the tunnel leads to the test server."""
        self.server.requests.append(f"CONNECT {self.path} {self.headers.get('Proxy-Authorization')}")
        self.close_connection = True
        with socket.create_connection(self.server.origin) as far, contextlib.suppress(OSError):
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            relay(self.connection, far)

    def upstream(self):
        self._far = http.client.HTTPSConnection(*self.server.origin, context=self.server.tls)
        self._far.putrequest(self.command, self.path, skip_accept_encoding=True)
        for name, value in self.headers.items():
            if name.lower() not in _HOP_BY_HOP:
                self._far.putheader(name, value)
        self._far.putheader("Content-Length", len(self.body))
        self._far.endheaders(self.body)
        return self._far.getresponse()

    def forward(self):
        response = self.upstream()
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in _HOP_BY_HOP:
                self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        if "watch=true" in self.line and response.status == 200:
            self.server.streams.append(self)
        try:
            while chunk := response.read1():
                if not self.frozen:
                    self.send(chunk)
            if self.frozen:
                hang(self)
            self.send(b"")
        finally:
            self._far.close()
            with contextlib.suppress(ValueError):
                self.server.streams.remove(self)

    def answer(self, code, document, headers=None):
        body = document if isinstance(document, bytes) else json.dumps(document).encode()
        self.send_response(code)
        for name, value in {**(headers or {}), "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def send(self, chunk):
        self.server.bytes_sent += len(chunk)
        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def hang_up(self):
        self.close_connection = True
        far = getattr(self, "_far", None)
        for sock in (self.connection, far and far.sock):
            with contextlib.suppress(OSError, TypeError):
                socket.socket.shutdown(sock, socket.SHUT_RDWR)

    def log_message(self, *_):
        pass


def relay(near, far):
    while True:
        for ready in select.select([near, far], [], [])[0]:
            if not (data := ready.recv(65536)):
                return
            (far if ready is near else near).sendall(data)


class Proxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, apiserver):
        super().__init__(("127.0.0.1", 0), Exchange)
        origin = urlsplit(apiserver.cluster.server)
        self.origin = (origin.hostname, origin.port)
        self.tls = ssl.create_default_context(cafile=apiserver.cluster_entry["certificate-authority"])
        self.tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.kubeconfig = write_kubeconfig(
            apiserver.scratch / f"proxy-{self.server_port}", {"server": self.url}, apiserver.user_entry
        )
        self.closing = threading.Event()
        self.requests, self.streams, self._rules = [], [], []
        self.bytes_sent = self.connections = 0
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def on(self, *fragments, do, times=float("inf")):
        self._rules.append(rule := Rule(fragments, do, times))
        return rule

    def seen(self, *fragments, without="\0"):
        return [line for line in self.requests if _matches(line, fragments) and without not in line]

    def watches(self, *fragments):
        return [stream for stream in list(self.streams) if _matches(stream.line, fragments)]

    def action_for(self, exchange):
        with self._lock:
            self.requests.append(exchange.line)
            for rule in self._rules:
                if rule.times and _matches(exchange.line, rule.fragments):
                    rule.times -= 1
                    return rule.act
        return Exchange.forward

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        """Clients hang up on purpose."""

    def close(self):
        self.closing.set()
        self.shutdown()
        for stream in self.watches():
            stream.hang_up()
        self.server_close()


def _matches(line, fragments):
    return all(fragment in line for fragment in fragments)
