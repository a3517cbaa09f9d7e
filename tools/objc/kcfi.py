# SPDX-License-Identifier: GPL-2.0-only
"""Let Objective-C call an IMP through a pointer on a kernel with kCFI.

clang gives a method no type, so such a call would trap. Here all methods get one type, and
a call that may be to an IMP also accepts that: it reaches no more than objc_msgSend does.
"""

import re

from ir import FUNCTION, find, sub

METHOD_TYPE = 0x0B1EC71C
SOME_METHOD = "@__kobjrt_some_method"
CHECKED_CALL = re.compile(r"  (?:(%[\w.]+) = )?(?:tail )?(call (.*?) (%[\w.]+)\(ptr [^,]*, ptr .*\)"
                          r'(?: #\d+)?)( \[ "kcfi"\(i32 -?\d+\) \])(.*)')


def _either_call(call: re.Match[str], name: str) -> str:
    result, plain, returns, callee, check, rest = call.groups()
    location = "".join(find(r", !dbg !\d+", rest))
    code = (f"  %{name}.kind = call i32 @__kobjrt_callee(ptr {callee}, ptr {SOME_METHOD})\n"
            f"  switch i32 %{name}.kind, label %{name}.other "
            f"[ i32 1, label %{name}.method i32 2, label %{name}.send ]\n")
    ways = {"other": check, "method": f' [ "kcfi"(i32 {METHOD_TYPE}) ]', "send": ""}
    for way, bundle in ways.items():
        value = f"%{name}.{way}.result = " if result else ""
        note = "" if bundle else f"  call void @__kobjrt_no_cfi(){location}\n"
        code += f"{name}.{way}:\n{note}  {value}{plain}{bundle}{rest}\n  br label %{name}\n"
    code += f"{name}:"
    if result:
        kind = re.sub(r"^((noundef|zeroext|signext|nonnull|noalias) )+| \(.*\)$", "", returns)
        sources = ", ".join(f"[ %{name}.{way}.result, %{name}.{way} ]" for way in ways)
        code += f"\n  {result} = phi {kind} {sources}"
    return code


def _split_calls(function: re.Match[str]) -> str:
    head, lines = function[1], function[2].split("\n")
    # An entry block without a label has the number after the arguments'.
    block = (find(r"^([\w.]+):", head) or [str(len(find(r"%\d+[,)]", head)))])[0]
    ends = {}
    for n, line in enumerate(lines):
        block = (find(r"^([\w.]+):", line) or [block])[0]
        if call := CHECKED_CALL.fullmatch(line):
            ends[block] = f"kobjrt.call{n}"
            lines[n] = _either_call(call, ends[block])
    body = re.sub(r", %([\w.]+) \]", lambda phi: f", %{ends.get(phi[1], phi[1])} ]",
                  "\n".join(lines))
    return head + body + "}"


def admit_methods(code: str) -> str:
    if '!"kcfi"' not in code:
        return code
    node = 1 + max(map(int, find(r"^!(\d+) =", code)))
    code = sub(r'^(define .* @"\\01[-+]\[.*) \{$', rf"\1 !kcfi_type !{node} {{", code)
    code = sub(rf"^(define .* {SOME_METHOD}\(.*!kcfi_type )!\d+", rf"\1!{node}", code)
    return FUNCTION.sub(_split_calls, code) + f"!{node} = !{{i32 {METHOD_TYPE}}}\n"
