# SPDX-License-Identifier: GPL-2.0-only
"""Run tests/stress/run.sh on a kernel, briefly or in full."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import guest, host, ktap
from .kernels import Kernel
from .report import Report, verdict

KERNELS = ("x86_64", "arm64", "x86_64-rt", "x86_64-kcsan", "arm64-no-tasks-rcu")
DEFAULT_SEED = 1
CPUS = 4
# For the boot, the unloading and the leak scan.
MARGIN_SECONDS = 300
# Normal grace periods would take most of each unload.
APPEND = "rcupdate.rcu_expedited=1 rcupdate.rcu_normal_after_boot=0"
FIGURE = re.compile(r"^\| (.*\n)", re.MULTILINE)


@dataclass(frozen=True)
class Goal:
    min_seconds: int
    max_seconds: int
    sends: int
    changes: int
    cycles: int
    append: str = ""


SHORT = Goal(10, 180, 10**5, 10**3, 6)
LONG = Goal(30, 1200, 10**8, 10**5, 10**3, "kmemleak=on")


def on_kernel(kernel: Kernel, root: Path, report: Report, goal: Goal = SHORT,
              seed: int = DEFAULT_SEED) -> str:
    """Add the verdicts to the report and return the figures."""
    command = (f"sh /tests/stress/run.sh {seed} {goal.min_seconds} {goal.max_seconds} "
               f"{goal.sends} {goal.changes} {goal.cycles}")
    result = guest.run(kernel, root, command, guest.Options(
        cpus=CPUS, idle_timeout=goal.max_seconds + MARGIN_SECONDS,
        append=f"{APPEND} {goal.append}"))
    cases = ktap.script_cases(FIGURE.sub("", result.output), result.status == 0)
    report.add(f"{kernel.name} stress", [
        *cases, verdict("the kernel reported nothing", "\n".join(result.problems))])
    return "".join(f"  {line}" for line in FIGURE.findall(result.output))


def run(kernels: Sequence[Kernel], seed: int) -> int:
    """Each kernel has to reach the totals."""
    for kernel in kernels:
        if not kernel.kunit:
            raise host.Error(f"the {kernel.name} kernel has no checkers to stress it with")
    report = Report()

    def stress(kernel: Kernel) -> None:
        with guest.prepared(kernel, tests=True) as root:
            host.say(f"stressing {kernel.name} for up to {LONG.max_seconds} s")
            print(on_kernel(kernel, root, report, LONG, seed), flush=True)

    # Guest CPUs that wait for a core leave the others spinning on their locks.
    with ThreadPoolExecutor(max(1, host.JOBS // CPUS)) as pool:
        list(pool.map(stress, kernels))
    return report.finish()
