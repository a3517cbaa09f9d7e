# SPDX-License-Identifier: GPL-2.0-only
"""Turn the LLVM assembly of one Objective-C file into what a kernel module needs.

clang leaves some work to Apple's dynamic linker, and has some habits that the kernel
forbids. This sees to both before the optimiser and the sanitizers run. <objc/unit.h>
describes the tables that it fills in.
"""

import re
from collections.abc import Iterable

from flags import Refusal
from ir import FUNCTION, NAME, find, sub
from kcfi import admit_methods

STRING = re.compile(r"@_unnamed_nsstring_(?:\.\d+)?(?![\w.])")
STRING_TYPE = "{ ptr, ptr, i32 }"


def _fill(code: str, table: str, kind: str, entries: Iterable[str]) -> str:
    """Define one of the arrays that <objc/unit.h> declares. Each ends in zeroes."""
    items = [f"{kind} {entry}" for entry in (*entries, "zeroinitializer")]
    definition = (f"@__kobjrt_unit_{table} = internal externally_initialized global "
                  f"[{len(items)} x {kind}] [{', '.join(items)}], align 8")
    code, count = re.subn(rf"^@__kobjrt_unit_{table} = external .*$", lambda _: definition, code,
                          flags=re.MULTILINE)
    if not count:
        raise Refusal("it has to include <objc/NSObject.h> or <objc/runtime.h>")
    return code


def _takes_float(encoding: str) -> bool:
    """Whether a method's encoding has floating point that is not behind a pointer."""
    behind_pointer: list[bool] = []
    previous = ""
    for token in re.findall(r'\\22.*?\\22|[{(][^=})]*=?|.', encoding):
        if token[0] in "{([":
            behind_pointer.append(previous == "^")
        elif token in ")]}" and behind_pointer:
            behind_pointer.pop()
        elif token in "fdD" and previous != "^" and not any(behind_pointer):
            return True
        previous = token
    return False


def refuse_the_impossible(code: str) -> None:
    for match in FUNCTION.finditer(code):
        bare = sub(rf'^[-\w$.]+:|{NAME}|%[-\w$.]+|"[^"]*"|;.*', "", match[0])
        if re.search(r"\b(half|bfloat|float|double|x86_fp80|fp128)\b", bare):
            name = find(NAME, match[1])[0].strip('@"').removeprefix("\\01")
            raise Refusal(f"{name} uses floating point, which cannot work in the kernel")
    for encoding in find(r'^@OBJC_METH_VAR_TYPE_\S* = .* c"(.*@0:8.*)\\00"', code):
        if _takes_float(encoding):
            raise Refusal(f"a method of the type {encoding} passes floating point, "
                          "which cannot work in the kernel")
    if "@objc_enumerationMutation" in code:
        raise Refusal("for...in is for Foundation's collections, and Foundation is left out")


def name_methods(code: str) -> str:
    """Name -[nic reset:] as C would, since kallsyms and ftrace take a symbol for one word."""
    names: dict[str, str] = {}
    taken = set(find(NAME, code))

    def rename(match: re.Match[str]) -> str:
        if match[0] not in names:
            side = "_class" if match[1] == "+" else ""
            name = "@" + re.sub(r"\W", "_", f"{match[2].rstrip(')')}{side}__{match[3]}")
            while name in taken:
                name += "_"
            taken.add(name)
            names[match[0]] = name
        return names[match[0]]

    return re.sub(r'@"\\01([-+])\[(\S+) ([^"]+)\]"', rename, code)


def list_records(code: str) -> str:
    for table, label in (("classes", "CLASS"), ("categories", "CATEGORY")):
        listed = "".join(find(rf'^@"OBJC_LABEL_{label}_\$" = (.*)', code))
        code = _fill(code, table, "ptr", find(NAME, listed))
    code = _fill(code, "selectors", "ptr", find(r"^(@OBJC_SELECTOR_REFERENCES_\S*) =", code))
    code = _fill(code, "protocols", "ptr", find(r'^(@"_OBJC_PROTOCOL_\$_[^"]*") =', code))

    # As in C, each file has its own copy of a protocol, which starts with the loaded one.
    code = sub(r'(load ptr, ptr @"_OBJC_PROTOCOL_)REFERENCE_', r"\1", code)
    code = sub(r'^\$"_OBJC_.*comdat any\n', "", code)
    code = sub(r'^(@"_OBJC_\S* = )weak hidden (.*?)(, comdat)?(, align \d+)$',
               r"\1private externally_initialized \2\4", code)
    return sub(r', section "objc_\w+"', "", code)


def import_ivars(code: str) -> str:
    """Have the loader look up the offsets of other files' ivars, so none need be exported."""
    entries = []
    for symbol, cls, ivar in re.findall(r'^(@"OBJC_IVAR_\$_([^".]+)\.([^"]+)") = external', code,
                                        re.MULTILINE):
        name, owner = f'@"kobjrt.{cls}.{ivar}"', f'@"OBJC_CLASS_$_{cls}"'
        size = len(re.sub(r"\\..", ".", ivar)) + 1
        code += f'{name} = private constant [{size} x i8] c"{ivar}\\00"\n'
        if f"\n{owner} =" not in code:
            code += f"{owner} = external global i8\n"
        entries.append(f"{{ ptr {symbol}, ptr {owner}, ptr {name} }}")
    code = sub(r'^(@"OBJC_IVAR_\S+ = )external .*?(i\d+).*',
               r"\1private externally_initialized global \2 0", code)
    return _fill(code, "ivars", "{ ptr, ptr, ptr }", entries)


def _leading_type(text: str) -> str:
    depth = 0
    for end, character in enumerate(text):
        depth += (character in "[{<") - (character in "]}>")
        if character == " " and not depth:
            return text[:end]
    return text


def _load_strings(function: re.Match[str]) -> str:
    """The first word of a string's record is the runtime's copy."""
    head, body = function[1], function[2]
    for n, string in enumerate(dict.fromkeys(STRING.findall(body))):
        head += (f"  %kobjrt.string{n} = load ptr, ptr {string}, align 8\n"
                 f"  %kobjrt.address{n} = ptrtoint ptr %kobjrt.string{n} to i64\n")
        body = body.replace(f"ptrtoint (ptr {string} to i64)", f"%kobjrt.address{n}")
        body = re.sub(rf"{re.escape(string)}(?![\w.])", f"%kobjrt.string{n}", body)
    return head + body + "}"


def share_strings(code: str) -> str:
    """A constant string may outlive its module, so the code gets the runtime's copy."""
    strings, holders, lines = [], [], []
    for line in code.splitlines():
        variable = re.match(rf"({NAME}) = ((?:\w+ )*?)(?:constant|global) (.*)", line)
        if variable and STRING.fullmatch(variable[1]):
            strings.append("{ ptr null, %s }" % find(r"\{ ptr [^,]*, (.*?) \}", line)[0])
            line = (f"{variable[1]} = private alias {STRING_TYPE}, getelementptr ({STRING_TYPE}, "
                    f"ptr @__kobjrt_unit_strings, i64 {len(strings) - 1})")
        elif variable and STRING.search(variable[3]) and not variable[1].startswith("@llvm."):
            name, linkage, rest = variable.groups()
            holders.append(f"{{ ptr {name}, "
                           f"ptr getelementptr ({_leading_type(rest)}, ptr {name}, i64 1) }}")
            line = f"{name} = {linkage}externally_initialized global {rest}"
        lines.append(line)
    code = FUNCTION.sub(_load_strings, "\n".join(lines) + "\n")
    return _fill(_fill(code, "strings", STRING_TYPE, strings), "holders", "{ ptr, ptr }", holders)


def call_for_returned_objects(code: str) -> str:
    """Make ordinary calls of ARC's handing back of an object; see kobjrt/objc/arc.c.

    Left to itself, the optimiser would turn some into autoreleases, which need a pool,
    and the code generator would emit some calls without their retpoline.
    """
    code = sub(r' \[(.*?)(?:, )?"clang.arc.attachedcall"\(ptr @llvm\.objc\.(\w+)\)(.*?)\](.*)\n'
               r" *call void \(\.\.\.\) @llvm\.objc\.clang\.arc\.noop\.use\((ptr %[\w.]+)\).*?"
               r"(, !dbg !\d+)?$",
               r" [\1\3]\4\n  call void @__kobjrt_\2(\5)\6", code)
    code = FUNCTION.sub(lambda f: sub(r" \[ +(?:, )?\]", "", f[0]).replace("[ , ", "[ "), code)
    # A getter: nothing can release the object between these two.
    code = sub(r"^  (%[\w.]+) = call ptr @llvm\.objc\.retain\((ptr [^)]+)\).*\n"
               r"  (%[\w.]+) = (?:tail )?call ptr @llvm\.objc\.autoreleaseReturnValue\(ptr \1\)",
               r"  \1 = bitcast \2 to ptr\n  \3 = call ptr @__kobjrt_lend(ptr \1)", code)
    code = code.replace("@__kobjrt_retainAuto", "@objc_retainAuto")
    code = code.replace("@__kobjrt_unsafeClaim", "@objc_unsafeClaim")
    code = sub(r"^declare .*@llvm\.objc\.\w*ReturnValue\(.*\n", "", code)
    code = sub(r"@llvm\.objc\.(\w*ReturnValue)\(", r"@objc_\1(", code)
    return FUNCTION.sub(lambda function: function[0].replace("@objc_autoreleaseReturnValue(",
                                                             "@__kobjrt_return_target(")
                        if " forwardingTargetForSelector:]" in function[1] else function[0], code)


def bind_directly(code: str) -> str:
    """A module has no global offset table."""
    code = sub(r'^(@"?(?:OBJC_|_objc_)\S* = (?:external |extern_weak )?)(global|constant) ',
               r"\1dso_local \2 ", code)
    return sub(r"^(attributes #\d+ = \{.*) nonlazybind", r"\1 nounwind", code)


def keep_data_writable(code: str) -> str:
    """The kernel reads SHF_GNU_RETAIN as SHF_RO_AFTER_INIT. The unit lists what has to stay."""
    return sub(r"^@llvm\.used = .*\n", "", code)


def check_races_everywhere(code: str) -> str:
    """clang exempts -dealloc and its like from race detection, by calls that KCSAN lacks."""
    return sub(r'^(attributes .*)"sanitize_thread_no_checking_at_run_time"',
               r"\1sanitize_thread", code)


def for_kernel(code: str) -> str:
    refuse_the_impossible(code)
    for step in (list_records, import_ivars, share_strings, call_for_returned_objects,
                 admit_methods, name_methods, bind_directly, keep_data_writable,
                 check_races_everywhere):
        code = step(code)
    return code
