# SPDX-License-Identifier: GPL-2.0-only
"""Build kobjrt for a kernel and run it in QEMU. See docs/testing.md."""

import argparse
import os
import shlex
import signal
from pathlib import Path

from . import (api, bench, cards, coverage, fuzz, guest, host, kernels, lint, modules, package,
               stress, suites)

# As with env(1) and timeout(1), apart from what commands commonly return.
RUNNER_FAILED = 125


def _run(args: argparse.Namespace) -> int:
    command = args.command[0] if len(args.command) == 1 else shlex.join(args.command)
    if not command.strip():
        raise host.Error("the command is empty")
    for directory in args.module:
        modules.check_directory(directory)
    models = args.cards.lower().replace(",", " ").split()
    cards.check(models)
    kernel = kernels.named(args.kernel)
    options = guest.Options(icount=args.icount, kvm=args.kvm, timeout=args.timeout,
                            cpus=args.cpus or (1 if args.icount else 2), append=args.append,
                            cards=models, gdb=args.gdb)
    with (guest.installed(kernel, args.installed) if args.installed else
          guest.prepared(kernel, args.tests, args.module)) as root:
        result = guest.run(kernel, root, command, options, capture=False)
    for problem in result.problems:
        host.say(problem)
    return RUNNER_FAILED if result.problems or result.status is None else result.status


def _build(args: argparse.Namespace) -> int:
    kernel = kernels.named(args.kernel)
    for directory in args.module:
        modules.check_directory(directory)
    with host.locked(modules.folder(kernel)):
        modules.build(kernel, args.tests, args.module)
    return 0


def _kdir(args: argparse.Namespace) -> int:
    kernel = kernels.named(args.name)
    kdir = kernel.tree().kdir
    print(" ".join((f"KDIR={kdir}", *kernel.variables)) if args.make else kdir)
    return 0


def _test(args: argparse.Namespace) -> int:
    names = list(kernels.KERNELS) if args.kernels == "all" else args.kernels.split()
    return suites.run(list(map(kernels.named, names or suites.KERNELS)), args.only.split(),
                      args.filter, quick=False)


def _test_quick(args: argparse.Namespace) -> int:
    return suites.run(list(map(kernels.named, suites.QUICK_KERNELS)), suites.QUICK_KINDS,
                      args.filter, quick=True)


def _test_build(_: argparse.Namespace) -> int:
    return suites.run_builds([kernel for kernel in kernels.KERNELS.values()
                              if not kernel.kunit and kernel.name not in suites.KERNELS])


def _stress(args: argparse.Namespace) -> int:
    return stress.run(list(map(kernels.named, args.kernels.split() or stress.KERNELS)), args.seed)


def _bench(args: argparse.Namespace) -> int:
    return bench.run(list(map(kernels.named, args.kernels.split() or bench.KERNELS)))


def _fuzz(args: argparse.Namespace) -> int:
    return fuzz.run(args.target, args.options)


def _lint(args: argparse.Namespace) -> int:
    return lint.run(args.only.split())


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    names = ", ".join(kernels.KERNELS)
    parser = argparse.ArgumentParser(prog="tools/vm", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    building = argparse.ArgumentParser(add_help=False)
    building.add_argument("--kernel", default="x86_64", metavar="NAME",
                          help=f"one of {names} (default: %(default)s)")
    building.add_argument("--module", action="append", default=[], type=Path, metavar="DIR",
                          help="also build the modules in DIR; may be repeated")
    building.add_argument("--tests", action="store_true", help="include tests/")

    run = commands.add_parser("run", parents=[building], help="run a command in a guest")
    clock = run.add_mutually_exclusive_group()
    clock.add_argument("--icount", action="store_true",
                       help="advance the guest's clock by 1 ns per instruction")
    clock.add_argument("--kvm", action="store_true", help="use KVM instead of emulation")
    run.add_argument("--cpus", type=positive, metavar="N", help="default: 2, or 1 with --icount")
    run.add_argument("--timeout", type=positive, metavar="S",
                     help="seconds for the boot and the command (default: no limit, but "
                          f"{guest.Options.idle_timeout} without output or a test result)")
    run.add_argument("--append", default="", metavar="ARGS", help="add kernel parameters")
    run.add_argument("--cards", default="", metavar="MODELS",
                     help="network cards to join by a hub, from " + ", ".join(cards.MODELS))
    run.add_argument("--gdb", default="", metavar="SOCKET",
                     help="make a Unix socket for gdb's \"target remote\"")
    run.add_argument("--installed", type=Path, metavar="ROOT",
                     help="build nothing, and use the modules that are installed in ROOT")
    run.add_argument("command", nargs="+", metavar="COMMAND",
                     help="after --: one shell line, or a program and its arguments")
    run.set_defaults(action=_run)

    build = commands.add_parser("build", parents=[building], help="only build the modules")
    build.set_defaults(action=_build)

    kdir = commands.add_parser("kdir", help="print the tree to build modules against")
    kdir.add_argument("name", metavar="NAME", help=f"one of {names}")
    kdir.add_argument("--make", action="store_true", help="print it as arguments for make")
    kdir.set_defaults(action=_kdir)

    filtering = argparse.ArgumentParser(add_help=False)
    filtering.add_argument("--filter", default="", metavar="GLOB",
                           help="KUnit suites, or test files without their suffix")

    test = commands.add_parser("test", parents=[filtering], help="run the tests")
    test.add_argument("--kernels", default="", metavar="NAMES",
                      help="or \"all\"; default: " + " ".join(suites.KERNELS))
    test.add_argument("--only", default="", metavar="KINDS", help="default: all")
    test.set_defaults(action=_test)

    quick = commands.add_parser("test-quick", parents=[filtering],
                                help="run the KUnit and module tests on x86_64")
    quick.set_defaults(action=_test_quick)

    others = commands.add_parser("test-build", help="compile for the other stock kernels")
    others.set_defaults(action=_test_build)

    race = commands.add_parser("stress", help="race sends against changes and unloading")
    race.add_argument("--kernels", default="", metavar="NAMES",
                      help="default: " + " ".join(stress.KERNELS))
    race.add_argument("--seed", type=positive, default=stress.DEFAULT_SEED, metavar="N",
                      help="default: %(default)s")
    race.set_defaults(action=_stress)

    measure = commands.add_parser("bench", help="run the benchmarks")
    measure.add_argument("--kernels", default="", metavar="NAMES", help="default: the stock ones")
    measure.set_defaults(action=_bench)

    shake = commands.add_parser("fuzz", help="fuzz the parsers")
    shake.add_argument("--target", action="append", default=[], choices=fuzz.TARGETS,
                       help="default: each in turn")
    shake.add_argument("options", nargs="*", metavar="OPTION", help="after --: for libFuzzer")
    shake.set_defaults(action=_fuzz)

    check = commands.add_parser("lint", help="run the linters")
    check.add_argument("--only", default="", metavar="LINTERS", help="default: all")
    check.set_defaults(action=_lint)

    for name, action, text in (("coverage", coverage.run, "measure what the KUnit suites reach"),
                               ("deb", package.run, "build the Debian packages"),
                               ("api", api.run, "build the API reference")):
        commands.add_parser(name, help=text).set_defaults(action=lambda _, call=action: call())
    return parser


def main() -> int:
    args = _parser().parse_args()
    # Variables given to an outer make must not reach kbuild.
    for name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "ARCH", "CROSS_COMPILE", "LLVM", "W", "C"):
        os.environ.pop(name, None)
    # The output of apt and of the compilers is parsed.
    os.environ["LC_ALL"] = "C"
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, host.interrupt)
    try:
        return int(args.action(args))
    except host.Error as error:
        host.say(str(error))
        return RUNNER_FAILED
    except KeyboardInterrupt:
        return 130
