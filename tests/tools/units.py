# SPDX-License-Identifier: GPL-2.0-only
"""The runner's judges, on input that they must not let through."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from runner import (compile_fail, guest, host, kernels, ktap, modules, source, splats, suites,
                    targets)

WARNING = "[    1.000000] WARNING: CPU: 0 PID: 1 at a.c:1 f+0x1/0x2\n"
KERNEL = kernels.named(os.environ["KERNELS"].split()[0])


def failed(cases):
    return [case.name for case in cases if case.status == "failed"]


class Splats(unittest.TestCase):
    def test_headlines(self):
        for line in ("BUG: KASAN: slab-out-of-bounds in f", "[ BUG: Invalid wait context ]",
                     "watchdog: BUG: soft lockup - CPU#0 stuck for 22s!",
                     "rcu: INFO: rcu_preempt self-detected stall on CPU",
                     "INFO: task sh:1 blocked for more than 120 seconds.",
                     "Oops: general protection fault", "Kernel panic - not syncing: x",
                     "kmemleak: 1 new suspected memory leaks"):
            self.assertEqual(len(splats.problems(f"[   12.345678] {line}\r\n")), 1, line)

    def test_a_test_name_is_no_headline(self):
        self.assertEqual(splats.problems("[    1.000000]     ok 1 BUG: WARNING:\n"), [])

    def test_an_expectation_allows_one_later_match(self):
        expect = "[    0.500000] expect-splat: at a.c\n"
        self.assertEqual(splats.problems(expect + WARNING), [])
        self.assertEqual(len(splats.problems(expect)), 1)
        self.assertEqual(len(splats.problems(expect + WARNING + WARNING)), 1)
        self.assertEqual(len(splats.problems(WARNING + expect)), 2)
        self.assertEqual(len(splats.problems("expect-splat: other\n" + WARNING)), 2)


class StaleBreakpoint(unittest.TestCase):
    OOPS = ("[ 1.5] Oops: int3: 0000 [#1] SMP\n[ 1.5] CPU: 1\n"
            "[ 1.5] RIP: 0010:__schedule+0x5f1/0x1880\n[ 1.5] Code: 00 0f <1f> 44 00 00\n")

    def test_only_a_breakpoint_that_has_left_the_kernel_itself_is_excused(self):
        oops = self.OOPS
        self.assertEqual(splats.find_emulator_fault(WARNING + oops), len(WARNING))
        for old, new in (("0f <", "cc <"), ("0x1880", "0x1880 [kobjrt]"), ("int3", "divide error")):
            self.assertIsNone(splats.find_emulator_fault(oops.replace(old, new)), new)

    def test_failures_of_an_earlier_boot_are_kept(self):
        def run_with_first_boot(console, output):
            boots = iter([(console + self.OOPS, output), ("vm: command exited with status 0", "")])

            def boot(argv, fds, log, options, capture):
                console, output = next(boots)
                log.write_text(console)
                return output, ""

            with mock.patch.object(guest, "boot", boot), mock.patch.object(host, "say"):
                with guest.without_modules(KERNEL) as root:
                    result = guest.run(KERNEL, root, "true")
            self.assertEqual(result.status, 0)
            return "\n".join(result.problems)

        self.assertEqual(run_with_first_boot("expect-splat: later\n", "ok 1 a\n"), "")
        self.assertIn("BUG: KASAN", run_with_first_boot("[ 1.0] BUG: KASAN: in f\n", ""))
        self.assertIn("not ok 3 a", run_with_first_boot("[ 1.0]     not ok 3 a\n", ""))
        self.assertIn("not ok 1 b", run_with_first_boot("", "not ok 1 b\n"))


class Timeouts(unittest.TestCase):
    def run_emulator(self, step, **options):
        """A shell stands in for QEMU, and does step every 0.2 s for 5 s."""
        with tempfile.NamedTemporaryFile() as log:
            argv = ["sh", "-c", f"for i in $(seq 25); do {step}; sleep 0.2; done", log.name]
            return guest.boot(argv, [], Path(log.name), guest.Options(**options), True)[1]

    def test_progress_extends_the_run(self):
        for step in ("echo output", "echo '[ 1.0]     ok 1 case' >>$0"):
            self.assertEqual(self.run_emulator(step, idle_timeout=3), "", step)

    def test_other_messages_are_no_progress(self):
        self.assertIn("no progress", self.run_emulator("echo '[ 1.0] stall' >>$0", idle_timeout=1))

    def test_a_timeout_is_for_the_whole_run(self):
        self.assertIn("after 1 s", self.run_emulator("echo output", timeout=1))


class SharedBoot(unittest.TestCase):
    def test_each_script_gets_its_own_messages(self):
        console = "boot\n[ 1.0] vm: script a starts\r\none\n[ 2.0] vm: script b starts\r\ntwo\n"
        self.assertEqual(suites.split_by_script(console), {"a": "boot\none\n", "b": "two\n"})
        self.assertEqual(suites.split_by_script("boot\n"), {})


class Targets(unittest.TestCase):
    ROWS = [targets.Row("base", "k", "instructions", 10),
            targets.Row("send", "k", "instructions", 30, "base", 10),
            targets.Row("send", "retpoline", "ns", 9, "base", 1, "8.00-9.00")]

    def count_misses(self, line):
        return len(targets.find_misses(targets.parse(line.replace(",", "\t")), self.ROWS))

    def test_each_measure_has_its_limit(self):
        for measure, figure in (("value", 30), ("ratio", 3), ("over base", 20)):
            for setting in ("counted", "k"):
                self.assertEqual(self.count_misses(f"send,{setting},{measure},{figure}"), 0)
                self.assertEqual(self.count_misses(f"send,{setting},{measure},{figure - 0.01}"), 1)

    def test_a_missing_figure_is_a_miss(self):
        for line in ("gone,counted,value,99", "base,counted,ratio,99", "send,counted,over gone,99"):
            self.assertEqual(self.count_misses(line), 1, line)

    def test_native_times_gate_nothing(self):
        self.assertEqual(self.count_misses("send,retpoline,ratio,0.25"), 0)

    def test_the_table_parses(self):
        self.assertTrue(targets.parse(targets.TABLE.read_text()))
        self.assertRaises(host.Error, targets.parse, "send\tcounted\t30\n")


class Ktap(unittest.TestCase):
    SUITE = ["KTAP version 1", "1..1", "    KTAP version 1", "    # Subtest: s", "    1..1"]

    def test_results(self):
        self.assertEqual(failed(ktap.parse(self.SUITE + ["    ok 1 a", "ok 1 s"])), [])
        self.assertEqual(failed(ktap.parse(self.SUITE + ["    not ok 1 a", "not ok 1 s"])), ["s.a"])
        self.assertEqual(failed(ktap.parse(self.SUITE + ["    ok 1 a", "not ok 1 s"])), ["s"])

    def test_empty_and_cut_short(self):
        for lines in ([], ["KTAP version 1"], ["KTAP version 1", "1..0"], self.SUITE):
            self.assertTrue(failed(ktap.parse(lines)), lines)


class Config(unittest.TestCase):
    def test_lost_options(self):
        source.check_config({"CONFIG_A": "y", "CONFIG_B": "n"}, "CONFIG_A=y\n")
        for wanted in ({"CONFIG_B": "y"}, {"CONFIG_A": "n"}):
            self.assertRaises(host.Error, source.check_config, wanted, "CONFIG_A=y\n")


class CompileFail(unittest.TestCase):
    def test_verdicts(self):
        with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
            file.write('#ifdef FAIL_RIGHT /* error: the words */\n'
                       '_Static_assert(0, "the words");\n#endif\n'
                       '#ifdef FAIL_ECHOED /* error: the words */\n'
                       'int x = y; /* the words */\n#endif\n'
                       '#ifdef FAIL_COMPILES /* error: the words */\n#endif\n'
                       '#ifdef FAIL_BARE\n#endif\n')
            file.flush()
            cases = compile_fail.check(compile_fail.compiler(KERNEL), Path(file.name))
        self.assertEqual(failed(cases), ["FAIL_ECHOED", "FAIL_COMPILES", "FAIL_BARE"])


class Mirror(unittest.TestCase):
    def test_follows_the_sources(self):
        with tempfile.TemporaryDirectory() as work:
            origin, copy = Path(work, "origin"), Path(work, "copy")
            origin.mkdir()
            (origin / "Kbuild").write_text("obj-m := m.o\n")
            (origin / "m.h").write_text("")
            (origin / "m.c").write_text('#include <linux/module.h>\n#include "m.h"\n'
                                        'MODULE_LICENSE("GPL");\n')
            self.assertEqual(modules.build_in(KERNEL, origin, copy).warnings, "")

            (origin / "m.h").write_text("#warning old\n")
            os.utime(origin / "m.h", (1, 1))
            # The second build has nothing to do, were it not for the warning.
            for _ in range(2):
                self.assertIn(f"{origin}/m.h:1", modules.build_in(KERNEL, origin, copy).warnings)

            (origin / "m.h").unlink()
            self.assertRaises(host.Error, modules.build_in, KERNEL, origin, copy)


if __name__ == "__main__":
    unittest.main()
