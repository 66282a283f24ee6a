"""A full-screen program on a pseudo-terminal, timed by when given words reach that terminal."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import tempfile
import termios
import threading
import time
from concurrent.futures import Future

from benchmarks.processes import environment

_COLUMNS, _LINES = 160, 48


class Terminal:
    def __init__(self, command, kubeconfig, *awaited):
        self._home = tempfile.TemporaryDirectory()
        self._near, far = pty.openpty()
        fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", _LINES, _COLUMNS, 0, 0))
        self._expected = {}
        self.first = [self.expect(words) for words in awaited]
        self.began = time.monotonic()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            env=environment(kubeconfig, self._home.name),
            stdin=far,
            stdout=far,
            stderr=far,
        )
        self.pid = self.process.pid
        os.close(far)
        threading.Thread(target=self._read, daemon=True).start()

    def expect(self, words):
        """The moment at which these words are next written."""
        self._expected[words.encode()] = future = Future()
        return future

    def seconds_to_first(self):
        return [each.result(600) - self.began for each in self.first]

    def press(self, keys):
        os.write(self._near, keys.encode())

    def _read(self):
        tail = b""
        with contextlib.suppress(OSError):
            while data := os.read(self._near, 1 << 16):
                now, seen = time.monotonic(), tail + data
                for words in list(self._expected):
                    if words in seen[max(0, len(tail) - len(words) + 1) :]:
                        self._expected.pop(words).set_result(now)
                tail = seen[-2000:]
        for future in self._expected.values():
            future.set_exception(RuntimeError(f"The program ended, with: {tail.decode(errors='replace')}"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._near)
        self._home.cleanup()
