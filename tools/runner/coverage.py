# SPDX-License-Identifier: GPL-2.0-only
"""What `make coverage` runs: gcov's account of the lines that the KUnit suites reach."""

import base64
import collections
import json
from pathlib import Path

from . import guest, host, initramfs, kernels, modules

KERNEL = "x86_64-newest"
CORE = ("arch", "class", "dispatch", "lib", "loader", "object")
# The kernel keeps the counts of a module that has gone, so its exit is counted too.
COMMAND = ("modprobe -a kobjrt-kunit kobjrt-objc-kunit && unload-modules && "
           "find /sys/kernel/debug/gcov -name '*.gcda' -type f | grep -v '/src/tests/' | "
           "while read -r file; do echo \"${file#*/gcov} $(base64 -w 0 <\"$file\")\"; done")


def _fetch_counts(copy: Path) -> list[Path]:
    kernel = kernels.named(KERNEL)
    built = modules.build_in(kernel, host.ROOT, copy, f"-I{copy}/include", "KOBJRT_TESTS=y",
                             "KOBJRT_SAMPLES=y", "GCOV_PROFILE=y")
    with guest.without_modules(kernel) as root:
        initramfs.add_modules(root, kernel, built.modules)
        result = guest.run(kernel, root, COMMAND)
    if result.status or result.problems:
        raise host.Error("\n".join(["the suites did not finish", *result.problems]))
    counts = {Path(name): data for name, data in map(str.split, result.output.splitlines())}
    for path, data in counts.items():
        path.write_bytes(base64.b64decode(data))
    return list(counts)


def run() -> int:
    copy = host.BUILD / "coverage"
    reached: dict[tuple[str, int], bool] = collections.defaultdict(bool)
    with host.locked(copy):
        for data in _fetch_counts(copy):
            for file in json.loads(host.run("gcov", "--json-format", "--stdout", data))["files"]:
                name = file["file"].removeprefix(f"{copy}/").removeprefix("./")
                if name.startswith(("kobjrt/", "arch/")):
                    for line in file["lines"]:
                        reached[name, line["line_number"]] |= line["count"] > 0

    parts = collections.defaultdict(list)
    for (name, _), hit in sorted(reached.items()):
        part = name.removeprefix("kobjrt/").partition("/")[0]
        parts[part].append(hit)
        if part in CORE:
            parts["the core"].append(hit)
    for part, hits in sorted(parts.items()):
        print(f"{part:10} {sum(hits):5} of {len(hits):5} lines {sum(hits) / len(hits):7.1%}")
    missed = copy / "missed"
    missed.write_text("".join(f"{name}:{line}\n" for (name, line), hit in sorted(reached.items())
                              if not hit))
    host.say(f"wrote {missed}")
    return 0
