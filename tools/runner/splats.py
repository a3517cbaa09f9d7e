# SPDX-License-Identifier: GPL-2.0-only
"""Find the kernel's reports of trouble in a console log."""

import re

# The line that opens a report. Anchored, so that a test's name cannot match.
HEADLINE = re.compile("|".join((
    r"(watchdog: |\[ )?BUG\b", r"WARNING:", r"kernel BUG at ", r"Oops\b", r"Internal error:",
    r"Unable to handle kernel ", r"general protection fault", r"Kernel panic",
    r"CFI failure", r"Missing ENDBR", r"UBSAN:", r"INFO: task .* blocked",
    r"INFO: trying to register non-static key", r"(rcu: )?INFO: rcu\w* .*stall",
    r"kmemleak: \d+ new suspected memory leaks", r".*Watchdog detected hard LOCKUP",
)))
CUT_HERE = "------------[ cut here ]------------"
EXPECT = "expect-splat: "
CONTEXT_BEFORE = 5
CONTEXT_AFTER = 70


def messages(console: str) -> list[str]:
    """Return the lines of a log without their time stamps."""
    return [re.sub(r"^\[ *\d+\.\d+\] ", "", line) for line in console.splitlines()]


def _headline(lines: list[str], at: int) -> str:
    """WARN() prints its message between "cut here" and the WARNING line."""
    before = lines[max(at - CONTEXT_BEFORE, 0):at]
    if CUT_HERE in before and not any(map(HEADLINE.match, before)):
        return " ".join(before[before.index(CUT_HERE) + 1:] + [lines[at]])
    return lines[at]


def _scan(console: str) -> tuple[list[str], list[str]]:
    """Return the reports that were not announced, and the announcements that are left."""
    lines = messages(console)
    expected: list[str] = []
    found: list[str] = []
    for at, line in enumerate(lines):
        if EXPECT in line:
            expected.append(line.partition(EXPECT)[2].strip())
        elif HEADLINE.match(line):
            headline = _headline(lines, at)
            if match := next((text for text in expected if text in headline), None):
                expected.remove(match)
                continue
            problem = f"kernel splat: {headline}"
            # Later reports mostly follow from the first.
            if not found:
                excerpt = lines[max(at - CONTEXT_BEFORE, 0):at + CONTEXT_AFTER]
                problem += "".join(f"\n  | {text}" for text in excerpt)
            found.append(problem)
    return found, expected


def problems(console: str) -> list[str]:
    """Describe each report that was not announced, and each that never came."""
    found, expected = _scan(console)
    return found + [f"an expected splat never came: {text}" for text in expected]


def find_emulator_fault(console: str) -> int | None:
    """QEMU 7.2 now and then runs a breakpoint that another CPU has already patched out.

    The oops then shows no int3 before its RIP. One in a module is never excused.
    Return the offset in console of the line that opens such an oops.
    """
    oops = re.search(r"^.*int3: 0000 .*\n(?:.*\n){0,8}?.*RIP: 0010:\S+\s*\n"
                     r".*Code: .*(?<!cc) <", console, re.MULTILINE)
    return oops.start() if oops else None


def find_failures(console: str, output: str) -> list[str]:
    """Describe what had already gone wrong in a boot that was cut short."""
    found, _ = _scan(console)
    return found + [f"a test failed: {line.strip()}" for line in messages(f"{console}\n{output}")
                    if re.match(r" *not ok \d", line)]
