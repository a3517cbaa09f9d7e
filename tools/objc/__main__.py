# SPDX-License-Identifier: GPL-2.0-only
"""Stand in for the kernel's C compiler on a .m file. See <kobjrt/kobjrt.mk>."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import flags
import layouts
import rewrite

FIND_COMPILER = Path(__file__).resolve().parents[1] / "find-compiler.sh"
EMIT_LLVM = ("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-")


def run(argv: list[str], text: str = "") -> str:
    """Return a tool's output. It does its own complaining."""
    done = subprocess.run(argv, input=text, stdout=subprocess.PIPE, text=True,
                          errors="surrogateescape")
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def find_clang(requested: str, kernel_clang: str) -> list[str]:
    """Return the user's compiler, or else the kernel's or one in PATH that is new enough."""
    for command in [requested] if requested else dict.fromkeys((kernel_clang, "")):
        done = subprocess.run([FIND_COMPILER, "clang", command], stdout=subprocess.PIPE, text=True)
        if not done.returncode:
            return done.stdout.split()
    raise flags.Refusal(f"Objective-C: {done.stdout.strip()}; install it, or set KOBJRT_CLANG")


def as_c(text: str) -> str:
    """genksyms reads C, and needs only the declarations of what is exported."""
    classes = re.findall(r"\w+", " ".join(re.findall(r"@interface\s+(\w+)", text) +
                                          re.findall(r"@class\b([^;]*);", text)))
    text = re.sub(r"@(?:class|protocol)\b[\w\s,]*;|"
                  r"@(?:interface|implementation|protocol(?!\s*\())\b.*?@end", "", text,
                  flags=re.DOTALL)
    types = dict.fromkeys(("id", "Class", "SEL", *classes))
    text = re.sub(rf"\b({'|'.join(types)})\s*<[\w\s,]+>", r"\1 ", text)
    return "".join(f"typedef struct objc_{name} {name};\n" for name in types) + text


def build(command: flags.Command, objtool: str) -> None:
    # Without an objtool that can list the calls and leave them be, ftrace has to do without.
    if command.records_mcount and not objtool:
        command.options.remove("-pg")
        command.records_mcount = False
    if "-E" in command.options:
        print(as_c(run([*command.frontend(), command.source])))
        return
    code = run([*command.frontend(), *EMIT_LLVM, command.source])
    # The first run has written the dependency file and printed the warnings.
    rerun = [word for word in command.frontend() if not word.startswith("-Wp,-M")] + ["-w"]
    code = layouts.annotate_encodings(
        code, lambda: run([*rerun, "-E", "-P", command.source]),
        lambda probes: run([*rerun, "-include", command.source, *EMIT_LLVM, "-"], probes))
    run([*command.backend(), "-c", "-o", command.output, "-"], rewrite.for_kernel(code))
    if command.records_mcount:
        run([objtool, "--mcount", command.output])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", required=True, choices=flags.TARGETS)
    parser.add_argument("--objtool", required=True)
    parser.add_argument("--clang", required=True, help="the user's choice, or empty")
    parser.add_argument("--kernel-clang", required=True, help="empty if GCC built the kernel")
    parser.add_argument("argv", nargs="+", help="after --: the kernel's flags")
    args = parser.parse_args()
    try:
        clang = find_clang(args.clang, args.kernel_clang)
        build(flags.translate(clang, args.arch, args.argv), args.objtool)
    except flags.Refusal as refusal:
        source = next((word for word in args.argv if word.endswith(".m")), "kobjrt")
        print(f"{source}: error: {refusal}", file=sys.stderr)
        return 1
    return 0


sys.exit(main())
