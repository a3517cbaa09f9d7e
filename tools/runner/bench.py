# SPDX-License-Identifier: GPL-2.0-only
"""Collect benchmark rows, print them, write build/bench.tsv and judge them."""

import platform
import re
import statistics
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from . import guest, host, modules, native, targets
from .kernels import Kernel
from .targets import Row, Target

KERNELS = ("debian-x86_64", "debian-arm64")
NATIVE_KERNEL = "debian-x86_64"
NATIVE_ROUNDS = 7
COMMAND = "modprobe kobjrt-bench && cat /sys/kernel/debug/kobjrt-bench/results"
# The module prints nothing until it has run every case.
IDLE_SECONDS = 1800
LINE = re.compile(r"([^\t]+)\t(-?[\d.]+)\t([^\t]+)\t(-?[\d.]+|-)(?:\t(\w+))?")
COLUMNS = ("case", "setting", "unit", "value", "baseline", "baseline_value", "ratio", "spread",
           "target", "verdict")


def parse(output: str, setting: str, unit: str) -> list[Row]:
    rows = []
    for line in output.splitlines():
        if not (match := LINE.fullmatch(line)):
            raise host.Error(f"the benchmark printed a malformed row: {line!r}")
        # The last digit of a count is the setup of its loop, spread over the operations.
        digits = 1 if (match[5] or unit) == "instructions" else 2
        rows.append(Row(match[1], setting, match[5] or unit, round(float(match[2]), digits),
                        match[3], None if match[4] == "-" else round(float(match[4]), digits)))
    return rows


def count_instructions(kernel: Kernel) -> list[Row]:
    """Under icount, the module's nanoseconds are instructions."""
    options = guest.Options(icount=True, cpus=1, idle_timeout=IDLE_SECONDS)
    with guest.prepared(kernel, tests=True) as root:
        result = guest.run(kernel, root, COMMAND, options)
    if result.problems or result.status or not result.output:
        raise host.Error("\n".join([f"the benchmark failed on {kernel.name}; see {result.log}",
                                    result.output or "it printed nothing", *result.problems]))
    return parse(result.output, kernel.name, "instructions")


def _summarize_rounds(rounds: Sequence[Row]) -> Row:
    """Return the round with the median ratio, and the range of the ratios as its spread."""
    ratios = [row.ratio or 0 for row in rounds]
    median = rounds[ratios.index(statistics.median_low(ratios))]
    return median._replace(spread=f"{min(ratios):.2f}-{max(ratios):.2f}")


def time_natively(kernel: Kernel) -> list[Row]:
    """Time the code that was built for this kernel on the host's own CPU."""
    with host.locked(modules.folder(kernel)):
        program = native.link(modules.folder(kernel) / "src")
    rounds = [[row for setting in native.SETTINGS
               for row in parse(host.run(program, setting), setting, "ns")]
              for _ in range(NATIVE_ROUNDS)]
    return [_summarize_rounds(case_rounds) for case_rounds in zip(*rounds)]


def _format_row(row: Row, rows: Sequence[Row], table: Sequence[Target]) -> tuple[str, ...]:
    own = [target for target in table if target.applies_to(row)]
    verdict = "met" if all(target.is_met(row, rows) for target in own) else "MISSED"
    value, baseline_value, ratio = ("-" if number is None else f"{number:.2f}"
                                    for number in (row.value, row.baseline_value, row.ratio))
    return (row.case, row.setting, row.unit, value, row.baseline, baseline_value, ratio,
            row.spread, ", ".join(map(str, own)) or "-", verdict if own else "-")


def publish(rows: Sequence[Row], table: Sequence[Target]) -> None:
    lines = [COLUMNS, *(_format_row(row, rows, table) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        print("  ".join(f"{cell:{side}{width}}"
                        for cell, side, width in zip(line, "<<<><>>><<", widths)).rstrip())
    path = host.BUILD / "bench.tsv"
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    host.say(f"wrote {path}")


def run(kernels: Sequence[Kernel]) -> int:
    table = targets.parse(targets.TABLE.read_text())
    # Counts do not depend on the host's load, but the native times have to wait for the guests.
    with ThreadPoolExecutor(host.JOBS) as pool:
        rows = [row for counted in pool.map(count_instructions, kernels) for row in counted]
    for kernel in kernels:
        if kernel.name == NATIVE_KERNEL and platform.machine() == "x86_64":
            print(native.describe_cpu())
            rows += time_natively(kernel)
    publish(rows, table)

    misses = targets.find_misses(table, rows)
    for miss in misses:
        print(f"missed: {miss}")
    return 1 if misses else 0
