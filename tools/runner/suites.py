# SPDX-License-Identifier: GPL-2.0-only
"""What `make test` runs, and on which kernel."""

import fnmatch
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from . import (apt, compile_fail, compilers, guest, host, ktap, modules, package, programs, splats,
               stress)
from .kernels import Kernel
from .report import Case, Report, verdict

KERNELS = ("x86_64", "arm64", "debian-x86_64", "debian-arm64")
KINDS = ("kunit", "modules", "stress", "compile-fail", "host", "tools", "install")
QUICK_KERNELS = ("x86_64", "debian-x86_64")
QUICK_KINDS = ("kunit", "modules")
KUNIT_MODULES = ("kobjrt-kunit", "kobjrt-objc-kunit")
# The test finds the drivers by name, so it does not link to them.
NIC_MODULES = ("sample-e1000e", "sample-rtl8139", "sample-nic-test")
HOST_SECONDS = 3600
# What tests/run-scripts.sh prints around a script.
SCRIPT_STARTS = re.compile(r"^.*vm: script (\S+) starts\r?\n", re.MULTILINE)
SCRIPT_EXITED = re.compile(r"vm: script exited with status (\d+)\r?\n")

# A title, and a function that reports its own results.
Job = tuple[str, Callable[[], None]]


def _get_directive(name: str, script: Path) -> str:
    """Return the rest of a line such as "# cards:" in a guest's script."""
    line = re.search(rf"^# {name}:(.*)", script.read_text(), re.MULTILINE)
    return line[1].strip() if line else ""


def split_by_script(text: str) -> dict[str, str]:
    """Return each script's part of a guest's output or console. The first also gets the boot's."""
    boot, *parts = SCRIPT_STARTS.split(text)
    if parts:
        parts[1] = boot + parts[1]
    return dict(zip(parts[::2], parts[1::2]))


@dataclass
class Plan:
    kernels: Sequence[Kernel]
    kinds: Sequence[str]
    glob: str
    # Leave out what takes most of the time: kmemleak, and scripts under KASAN and lockdep.
    quick: bool = False
    report: Report = field(default_factory=Report)

    def selects(self, name: str) -> bool:
        return fnmatch.fnmatch(name, self.glob or "*")

    def files(self, kind: str, suffix: str) -> list[Path]:
        paths = sorted(host.ROOT.glob(f"tests/{kind}/*{suffix}")) if kind in self.kinds else []
        return [path for path in paths if self.selects(path.stem)]

    def can_run(self, kernel: Kernel, script: Path) -> bool:
        """Report a script as skipped if the kernel lacks an option that it needs."""
        lacking = [name for name in _get_directive("needs", script).split() if not kernel.has(name)]
        if lacking:
            self.report.add(f"{kernel.name} {script.parent.name} {script.stem}",
                            [Case(f"needs CONFIG_{lacking[0]}", "skipped")])
        return not lacking

    def run_kunit(self, kernel: Kernel) -> None:
        """Run every suite in one boot, and look for leaks once the modules are gone."""
        names = [*KUNIT_MODULES, *(NIC_MODULES if kernel.has("PCI") else ())]
        steps = [*(f"modprobe {name}" for name in names), "unload-modules"]
        append = f"kunit.filter_glob={self.glob}" if self.glob else ""
        if kernel.has("DEBUG_KMEMLEAK") and not self.quick:
            steps.append("list-leaks")
            append += " kmemleak=on"
        command = " && ".join(steps)
        with guest.prepared(kernel, tests=True) as root:
            result = guest.run(kernel, root, command, guest.Options(append=append))

        problems = result.problems
        if result.status or result.output:
            problems.append(f"'{command}' gave status {result.status}:\n{result.output}")
        # KUnit also reports at boot, on its empty set of built-in tests.
        messages = splats.messages(result.console.partition(guest.STARTED)[2])
        documents = ktap.split_documents(messages)
        if self.glob:
            # A filter may be meant for another module, or another kind of test.
            documents = [lines for lines in documents if "# Subtest:" in "".join(lines)]
            if not documents and not problems:
                return
        elif len(documents) != (expected := len(KUNIT_MODULES) + kernel.has("PCI")):
            problems.append(f"{len(documents)} modules ran suites, expected {expected}")
        cases = itertools.chain.from_iterable(map(ktap.parse, documents))
        for suite, group in itertools.groupby(cases, lambda case: case.name.partition(".")[0]):
            self.report.add(f"{kernel.name} kunit {suite}", list(group))
        self.report.add(f"{kernel.name} kunit",
                        [verdict("loads, runs and unloads cleanly", "\n".join(problems))])

    def run_boot(self, kernel: Kernel, root: Path, scripts: list[Path]) -> int:
        """Run scripts until the guest needs another boot. Return how many have been judged."""
        paths = [f"/tests/modules/{script.name}" for script in scripts]
        options = guest.Options(cards=_get_directive("cards", scripts[0]).split(),
                                append=_get_directive("append", scripts[0]))
        result = guest.run(kernel, root, " ".join(["/tests/run-scripts.sh", *paths]), options)
        outputs = split_by_script(result.output)
        consoles = split_by_script(result.console) or {paths[0]: result.console}
        for path in consoles:
            output = outputs.get(path, "")
            exited = SCRIPT_EXITED.search(output)
            cases = ktap.script_cases(SCRIPT_EXITED.sub("", output),
                                      bool(exited and exited[1] == "0"))
            problems = splats.problems(consoles[path])
            if path == paths[len(consoles) - 1]:
                problems += result.run_problems
            if problems:
                cases.append(verdict("kernel", "\n".join(result.add_log_path(problems))))
            self.report.add(f"{kernel.name} modules {Path(path).stem}", cases)
        return len(consoles)

    def run_guest_scripts(self, kernel: Kernel, scripts: list[Path]) -> None:
        with guest.prepared(kernel, tests=True) as root:
            while scripts:
                scripts = scripts[self.run_boot(kernel, root, scripts):]

    def run_stress(self, kernel: Kernel) -> None:
        with guest.prepared(kernel, tests=True) as root:
            stress.on_kernel(kernel, root, self.report)

    def run_compile_fail(self, kernel: Kernel, path: Path) -> None:
        self.report.add(f"{kernel.name} compile-fail {path.stem}",
                        compile_fail.check(compile_fail.compiler(kernel, path.suffix), path))

    def run_host_script(self, script: Path) -> None:
        names = " ".join(kernel.name for kernel in self.kernels if not kernel.same_as)
        ok, output = host.attempt(
            "timeout", "--foreground", str(HOST_SECONDS), "env", f"KERNELS={names}",
            f"BUILD={host.BUILD}", f"LLVM_SUFFIX={compilers.get_llvm_suffix()}", script,
            cwd=host.ROOT)
        self.report.add(f"{script.parent.name} {script.stem}", ktap.script_cases(output, ok))

    def list_guest_jobs(self, kernel: Kernel) -> Iterator[Job]:
        if kernel.kunit and "kunit" in self.kinds:
            yield f"{kernel.name} kunit", partial(self.run_kunit, kernel)
        # Scripts share a boot if they ask for the same machine.
        groups: dict[tuple[str, str], list[Path]] = defaultdict(list)
        for script in () if self.quick and kernel.kunit else self.files("modules", ".sh"):
            if self.can_run(kernel, script):
                machine = _get_directive("cards", script), _get_directive("append", script)
                groups[machine].append(script)
        for scripts in sorted(groups.values(), key=len, reverse=True):
            yield (f"{kernel.name} modules " + " ".join(script.stem for script in scripts),
                   partial(self.run_guest_scripts, kernel, scripts))
        if kernel.kunit and "stress" in self.kinds and self.selects("stress"):
            if self.can_run(kernel, host.ROOT / "tests/stress/run.sh"):
                yield f"{kernel.name} stress", partial(self.run_stress, kernel)

    def list_jobs(self, built: Sequence[Kernel]) -> Iterator[Job]:
        """The longest come first, so that no core is idle at the end."""
        for script in self.files("install", ".sh"):
            yield f"install {script.stem}", partial(self.run_host_script, script)
        for kernel in built:
            yield from self.list_guest_jobs(kernel)
        for script in self.files("tools", ".sh") + self.files("host", ".sh"):
            yield f"{script.parent.name} {script.stem}", partial(self.run_host_script, script)
        for kernel in built:
            for path in self.files("compile-fail", ".[cm]") if kernel.kunit else ():
                yield (f"{kernel.name} compile-fail {path.stem}",
                       partial(self.run_compile_fail, kernel, path))

    def build_modules(self, kernel: Kernel) -> None:
        with host.locked(modules.folder(kernel)):
            warnings = modules.build_project(kernel, tests=True).warnings
        # A clean build is no test: it must not make an empty selection pass.
        if warnings:
            self.report.add(f"{kernel.name} build", [verdict("warnings", warnings)])


def run(kernels: Sequence[Kernel], kinds: Sequence[str], glob: str, quick: bool) -> int:
    host.check_names("kind of test", kinds, KINDS)
    apt.require(itertools.chain.from_iterable(kernel.packages for kernel in kernels))
    plan = Plan(kernels, kinds or KINDS, glob, quick)
    if "host" in plan.kinds:
        apt.require(["sparse", "jq", "mandoc", "bzip2", "zstd", *programs.TOOL.packages])
    if "tools" in plan.kinds:
        apt.require(["gdb-multiarch", "libtraceevent-dev", "jq", "graphviz",
                     *programs.TOOL.packages])
    if "install" in plan.kinds:
        apt.require(["git", "dkms", "lintian", "util-linux", *package.PACKAGES])

    report = plan.report
    # Guests without kmemleak spend a quarter of their time waiting for grace periods.
    with ThreadPoolExecutor(host.JOBS + 1 if quick else host.JOBS) as pool:
        builds = [(f"{kernel.name} build", partial(plan.build_modules, kernel))
                  for kernel in kernels if set(plan.kinds) != {"install"}]
        succeeded = pool.map(lambda job: report.run_job(*job), builds)
        built = list(itertools.compress(kernels, succeeded))
        list(pool.map(lambda job: report.run_job(*job), plan.list_jobs(built)))
    if not glob:
        report.write_times(host.BUILD / "test-times.tsv")
    return report.finish()


def run_builds(kernels: Sequence[Kernel]) -> int:
    """Only compile the runtime and the samples, which must draw no warning."""
    report = Report()

    def build(kernel: Kernel) -> None:
        with host.locked(modules.folder(kernel)):
            warnings = modules.build_project(kernel, tests=False).warnings
        report.add(f"{kernel.name} build", [verdict("warnings", warnings)])

    for kernel in kernels:
        report.run_job(f"{kernel.name} build", partial(build, kernel))
    return report.finish()
