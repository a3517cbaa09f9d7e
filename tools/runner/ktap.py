# SPDX-License-Identifier: GPL-2.0-only
"""Turn KTAP into cases, with the parser in the kernel's source."""

import functools
import importlib
import io
import re
import sys
import textwrap
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from . import host, source
from .report import Case, Status, verdict

_STATUS: dict[str, Status] = {"SUCCESS": "passed", "SKIPPED": "skipped"}
# The parser prints through a global.
_lock = threading.Lock()


@functools.cache
def _parser() -> Any:
    sys.path.append(str(source.unpack(source.STABLE) / "tools/testing/kunit"))
    return importlib.import_module("kunit_parser")


def _cases(test: Any, prefix: str) -> Iterator[Case]:
    name = prefix + (test.name or "(no result)")
    status = _STATUS.get(test.status.name, "failed")
    below = [case for subtest in test.subtests for case in _cases(subtest, f"{name}.")]
    yield from below
    # A suite can fail by itself, in its init or exit.
    if not below or status == "failed" and all(case.status != "failed" for case in below):
        yield Case(name, status, textwrap.dedent("\n".join(test.log)))


def parse(lines: Sequence[str]) -> list[Case]:
    """Return the cases, and a failed one if there are none or the KTAP is malformed."""
    printed = io.StringIO()
    with _lock:
        parser = _parser()
        parser.stdout = type(parser.stdout)(printed)
        top = parser.parse_run_tests(lines)
    # Without a plan line, the parser gives the first case's log to the parent.
    if top.subtests and top.expected_count is None:
        top.subtests[0].log[:0] = top.log
    cases = [case for test in top.subtests for case in _cases(test, "")]
    if errors := re.findall(r"\[ERROR\] (.*)", printed.getvalue()):
        cases.append(verdict("KTAP", "\n".join(errors)))
    return cases or [verdict("KTAP", "no test ran")]


def split_documents(lines: Sequence[str]) -> list[list[str]]:
    """KUnit starts a new KTAP document for each module."""
    starts = [index for index, line in enumerate(lines) if line.startswith("KTAP version")]
    return [list(lines[start:end]) for start, end in zip(starts, [*starts[1:], len(lines)])]


def script_cases(output: str, ok: bool) -> list[Case]:
    cases = parse(output.splitlines())
    if not ok and all(case.status != "failed" or case.name == "KTAP" for case in cases):
        cases.append(verdict("script", f"it stopped early:\n{host.tail(output, 20)}"))
    return cases
