# SPDX-License-Identifier: GPL-2.0-only
"""Network cards on one hub, which leads nowhere else, and their cables."""

import contextlib
import re
import socket
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import host

MODELS = ("e1000", "e1000e", "rtl8139")
# Card N is in PCI slot 0x1N, and its MAC address ends in 0N.
MAX_CARDS = 8
# What tools/guest/cable.sh logs.
REQUEST = re.compile(rb"vm: cable (\d) (in|out)\s*$")
POLL_SECONDS = 0.05


def check(models: Sequence[str]) -> None:
    host.check_names("card", models, MODELS)
    if len(models) > MAX_CARDS:
        raise host.Error(f"a guest can have at most {MAX_CARDS} cards")


def _devices(models: Sequence[str]) -> Iterator[str]:
    for n, model in enumerate(models):
        yield from ("-netdev", f"hubport,id=port{n},hubid=0", "-device",
                    f"{model},id=card{n},netdev=port{n},addr=1{n},mac=52:54:00:c0:de:0{n},romfile=")


def _serve(log: Path, monitor: socket.socket, done: threading.Event) -> None:
    """Move cables as the console asks. The guest has no other way to the monitor."""
    unfinished = b""
    with log.open("rb") as console:
        while not done.wait(POLL_SECONDS):
            *lines, unfinished = (unfinished + console.read()).split(b"\n")
            for request in filter(None, map(REQUEST.search, lines)):
                state = b"on" if request[2] == b"in" else b"off"
                monitor.sendall(b"set_link card%s %s\n" % (request[1], state))
            # QEMU's echo would fill the socket in the end.
            with contextlib.suppress(BlockingIOError):
                monitor.recv(1 << 20, socket.MSG_DONTWAIT)


@contextlib.contextmanager
def plugged(models: Sequence[str], log: Path) -> Iterator[tuple[list[str], list[int]]]:
    """Give QEMU's arguments for some cards, and the descriptors that it must inherit."""
    check(models)
    if not models:
        yield [], []
        return
    ours, theirs = socket.socketpair()
    done = threading.Event()
    server = threading.Thread(target=_serve, args=(log, ours, done))
    with ours, theirs:
        server.start()
        try:
            yield [*_devices(models), "-chardev", f"socket,id=monitor,fd={theirs.fileno()}",
                   "-mon", "monitor"], [theirs.fileno()]
        finally:
            done.set()
            server.join()
