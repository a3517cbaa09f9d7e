# SPDX-License-Identifier: GPL-2.0-only
"""Count test results, showing failures in full and passes briefly."""

import textwrap
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import host

Status = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class Case:
    name: str
    status: Status
    detail: str = ""


def verdict(name: str, problem: str) -> Case:
    return Case(name, "failed" if problem else "passed", problem)


class Report:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[Status] = Counter()
        self._failures: list[str] = []
        self._times: list[tuple[float, str]] = []

    def run_job(self, title: str, job: Callable[[], None]) -> bool:
        """Time a job that adds its own results. Return False if it could not run to its end."""
        start = time.monotonic()
        try:
            job()
        except host.Error as error:
            self.add(title, [verdict("runs", str(error))])
            return False
        finally:
            self._times.append((time.monotonic() - start, title))
        return True

    def write_times(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(f"{seconds:.1f}\t{title}\n"
                                for seconds, title in sorted(self._times, reverse=True)))

    def add(self, title: str, cases: Sequence[Case]) -> None:
        counts = Counter(case.status for case in cases)
        summary = ", ".join(f"{count} {status}" for status, count in counts.items())
        with self._lock:
            self._counts += counts
            print(f"{'FAIL' if counts['failed'] else 'ok  '} {title} ({summary})", flush=True)
            for case in cases:
                if case.status == "failed":
                    self._failures.append(f"{title}: {case.name}")
                    print(f"  {case.name}:\n{textwrap.indent(case.detail, '    ')}", flush=True)

    def finish(self) -> int:
        """Print the totals and return the exit status."""
        if not self._counts["passed"] and not self._counts["failed"]:
            self.add("tests", [verdict("selection", "no test ran")])
        print()
        for failure in self._failures:
            print(f"failed: {failure}")
        if self._counts["skipped"]:
            print(f"{self._counts['skipped']} skipped")
        print(f"{self._counts['passed']} passed, {self._counts['failed']} failed")
        return 1 if self._failures else 0
