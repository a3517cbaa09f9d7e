# SPDX-License-Identifier: GPL-2.0-only
"""Boot a guest, run one command in it and judge the run."""

import contextlib
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import cards, host, initramfs, modules, splats
from .kernels import Kernel

# A crash has to end the run, and a test may log as fast as it likes.
APPEND = "loglevel=8 panic=-1 oops=panic printk.devkmsg=on kasan_multi_shot"
# What guest-init.sh logs around the command.
STARTED = "vm: command starts"
EXITED = re.compile(r"vm: command exited with status (\d+)")
MAX_BOOTS = 3
POLL_SECONDS = 0.5
# Not any message: a kernel that is stuck goes on reporting stalls and hung tasks.
PROGRESS = re.compile(rb"\] +(?:(?:not )?ok \d|vm: )")


@dataclass(frozen=True)
class Options:
    icount: bool = False
    kvm: bool = False
    cpus: int = 2
    timeout: int | None = None      # seconds for the boot and the command
    idle_timeout: int = 300         # without that: seconds without output or a test result
    append: str = ""
    cards: Sequence[str] = ()
    gdb: str = ""                   # a Unix socket to make


@dataclass
class Result:
    status: int | None      # None if the command did not finish
    output: str
    console: str
    log: Path
    # All that is wrong but the splats on this console: a hang, a crash, an earlier boot's splats.
    run_problems: list[str]

    @property
    def problems(self) -> list[str]:
        return self.add_log_path(splats.problems(self.console) + self.run_problems)

    def add_log_path(self, problems: list[str]) -> list[str]:
        return [*problems, f"the console log is {self.log}"] if problems else []


def _qemu(kernel: Kernel, options: Options, archive: Path, log: Path) -> list[host.Word]:
    arch = kernel.arch
    append = (f"console={arch.console} output={kernel.port.tty} {APPEND} {arch.append} "
              f"{kernel.append} {options.append}")
    argv: list[host.Word] = [
        *arch.qemu.split(), "-nodefaults", "-no-user-config", "-nic", "none", "-display", "none",
        "-no-reboot", "-m", "1G", "-smp", str(options.cpus),
        "-kernel", kernel.tree().image, "-initrd", archive, "-append", append,
        "-serial", f"file:{log}", "-chardev", "stdio,id=output", *kernel.port.qemu.split()]
    if options.cards:
        argv += arch.qemu_for_cards.split()
    if options.gdb:
        path = options.gdb.replace(",", ",,")
        argv += ["-chardev", f"socket,id=gdb,path={path},server=on,wait=off", "-gdb", "chardev:gdb"]
    if options.kvm:
        return argv + ["-accel", "kvm", "-cpu", "host"]
    if options.icount:
        argv += ["-icount", "shift=0,sleep=off"]
    return argv + ["-accel", "tcg", "-cpu", arch.cpu]


def _read_output(fd: int, log: Path, options: Options, capture: bool) -> tuple[bytes, str]:
    """Read fd to its end. Return the output, if captured, and which timeout has expired."""
    output = bytearray()
    start = last_progress = time.monotonic()
    partial_line = b""
    with log.open("rb") as console:
        while True:
            if select.select([fd], [], [], POLL_SECONDS)[0]:
                if not (data := os.read(fd, 1 << 16)):
                    return bytes(output), ""
                last_progress = time.monotonic()
                if capture:
                    output += data
                else:
                    sys.stdout.buffer.write(data)
                    sys.stdout.flush()
            lines, _, partial_line = (partial_line + console.read()).rpartition(b"\n")
            now = time.monotonic()
            if PROGRESS.search(lines):
                last_progress = now
            if options.timeout and now - start > options.timeout:
                return bytes(output), f"timed out after {options.timeout} s"
            if not options.timeout and now - last_progress > options.idle_timeout:
                return bytes(output), f"timed out: no progress for {options.idle_timeout} s"


def boot(argv: list[host.Word], fds: list[int], log: Path, options: Options,
         capture: bool) -> tuple[str, str]:
    """Run the emulator. Return the output, if captured, and which timeout has expired."""
    with tempfile.TemporaryFile() as errors:
        with host.start(argv, stdout=subprocess.PIPE, stderr=errors, pass_fds=fds) as emulator:
            assert emulator.stdout
            output, expired = _read_output(emulator.stdout.fileno(), log, options, capture)
            if expired:
                emulator.kill()
        if emulator.returncode and not expired:
            errors.seek(0)
            raise host.Error(f"{argv[0]} failed: {errors.read().decode().strip()}")
    return output.decode(errors="replace"), expired


def _new_log(kernel: Kernel) -> Path:
    logs = modules.folder(kernel) / "logs"
    logs.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=logs, prefix=time.strftime("%Y%m%d-%H%M%S-"),
                                     suffix=".log", delete=False) as log:
        return Path(log.name)


@contextlib.contextmanager
def without_modules(kernel: Kernel, tests: bool = False) -> Iterator[Path]:
    """Give a private root file system."""
    with tempfile.TemporaryDirectory(prefix="kobjrt-vm-") as work:
        root = Path(work, "root")
        initramfs.populate(root, kernel, tests)
        yield root


@contextlib.contextmanager
def prepared(kernel: Kernel, tests: bool, directories: Sequence[Path] = ()) -> Iterator[Path]:
    """Build the modules and give a private root file system that holds them."""
    with without_modules(kernel, tests) as root:
        with host.locked(modules.folder(kernel)):
            initramfs.add_modules(root, kernel, modules.build(kernel, tests, directories))
        yield root


@contextlib.contextmanager
def installed(kernel: Kernel, system: Path) -> Iterator[Path]:
    """Give a root file system with the modules of another, and its idea of their dependencies."""
    with without_modules(kernel) as root:
        initramfs.copy_installed(root, kernel, system)
        yield root


def run(kernel: Kernel, root: Path, command: str, options: Options = Options(),
        capture: bool = True) -> Result:
    """Run a shell line in a fresh guest. Uncaptured output goes to stdout."""
    archive = initramfs.pack(root, command)
    problems = []
    for boot_count in range(1, MAX_BOOTS + 1):
        log = _new_log(kernel)
        argv = _qemu(kernel, options, archive, log)
        with cards.plugged(options.cards, log) as (devices, fds):
            output, expired = boot([*argv, *devices], fds, log, options, capture)
        console = log.read_text(errors="replace")
        oops_offset = splats.find_emulator_fault(console)
        if oops_offset is None:
            break
        host.say(f"the emulator ran a breakpoint that was no longer there; see {log}")
        # Output that has been passed on cannot be taken back.
        if boot_count == MAX_BOOTS or not capture and STARTED in console:
            break
        problems += [f"in the earlier boot of {log}: {problem}"
                     for problem in splats.find_failures(console[:oops_offset], output)]

    exited = EXITED.search(console)
    if expired or not exited:
        problem = expired or "the guest stopped before the command finished"
        if not splats.problems(console):
            problem += f"; the console ends:\n{host.tail(console, 30)}"
        problems.append(problem)
    return Result(int(exited[1]) if exited else None, output, console, log, problems)
