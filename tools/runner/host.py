# SPDX-License-Identifier: GPL-2.0-only
"""Paths, messages, locks and subprocesses on the host."""

import contextlib
import fcntl
import itertools
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
JOBS = len(os.sched_getaffinity(0))
PROGRESS_SECONDS = 30

Word = str | Path

_interrupted = threading.Event()


class Error(Exception):
    """A failure to report to the user, without a traceback."""


def say(message: str) -> None:
    sys.stderr.write(f"vm: {message}\n")


def _list_descendants(pid: int) -> list[int]:
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parent = int(stat.read_bytes().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(stat.parent.name))
    descendants = children.pop(pid, [])
    for descendant in descendants:
        descendants += children.pop(descendant, [])
    return descendants


def interrupt(*_: object) -> None:
    """A signal handler: end every subprocess, and make every thread unwind."""
    _interrupted.set()
    for pid in _list_descendants(os.getpid()):
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGTERM)
    raise KeyboardInterrupt


def _check_interrupted() -> None:
    if _interrupted.is_set():
        raise KeyboardInterrupt


@contextlib.contextmanager
def start(argv: Sequence[Word], **arguments: Any) -> Iterator[subprocess.Popen[Any]]:
    """Give a running process, and wait for it at the end. Nothing starts after interrupt()."""
    _check_interrupted()
    with subprocess.Popen(argv, stdin=subprocess.DEVNULL, **arguments) as process:
        try:
            # interrupt() may have missed it.
            _check_interrupted()
            yield process
        except BaseException:
            process.terminate()
            raise
    _check_interrupted()


def attempt(*argv: Word, cwd: Path | None = None) -> tuple[bool, str]:
    """Return whether a command succeeded, and all that it printed."""
    with start(argv, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
               errors="replace") as process:
        output, _ = process.communicate()
    return process.returncode == 0, output


def run(*argv: Word, cwd: Path | None = None) -> str:
    """Return what a command printed. It has to succeed."""
    ok, output = attempt(*argv, cwd=cwd)
    if not ok:
        raise Error(f"this failed: {shlex.join(map(str, argv))}\n{output.rstrip()}")
    return output


def run_long(title: str, log: Path, *argv: Word) -> None:
    """Run a slow command into a log, showing its latest line now and then."""
    say(title)
    start_time = time.monotonic()
    with log.open("w") as out, start(argv, stdout=out, stderr=out) as process:
        while process.returncode is None:
            try:
                process.wait(PROGRESS_SECONDS)
            except subprocess.TimeoutExpired:
                say(f"{title}: {time.monotonic() - start_time:.0f} s {tail(log.read_text(), 1)}")
    if process.returncode:
        raise Error(f"{title} failed; {log} ends:\n{tail(log.read_text(), 30)}")


def tail(text: str, lines: int) -> str:
    return "\n".join(text.splitlines()[-lines:])


def _wait_for_lock(fd: int, directory: Path) -> None:
    """Poll, because a signal interrupts a blocking flock() in the main thread only."""
    for attempt_count in itertools.count():
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if attempt_count == 100:
            say(f"waiting for another job in {directory}")
        _interrupted.wait(0.05)
        _check_interrupted()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other threads and processes out of a folder."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _wait_for_lock(lock.fileno(), folder)
        yield


def check_names(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise Error(f"unknown {what} '{name}'; choose from {', '.join(known)}")


def check_kbuild_path(path: Path) -> None:
    if any(c.isspace() or c in ":#$%'\"" for c in str(path)):
        raise Error(f"kbuild cannot work in '{path}': the path has a space or one of :#$%'\"")
