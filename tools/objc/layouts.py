# SPDX-License-Identifier: GPL-2.0-only
"""Add to type encodings what they omit about a struct that a method takes or returns.

An encoding lists members, but not that they are packed or aligned. So clang compiles the file
again with a probe for each such struct. Where the runtime would get another size from the
members, or would expect the struct in registers, its tag gets a suffix: "{entry!/5=CI}". See
parse_tag() in kobjrt/class/encoding.c.
"""

import re
from collections.abc import Callable, Iterator

from flags import Refusal
from ir import find

MAX_SIZE_IN_REGISTERS = 16
SCALAR_SIZES = {code: size for size, codes in
                ((1, "cCB"), (2, "sS"), (4, "iIlLf"), (8, "qQd@#:*"), (16, "tTD"))
                for code in codes}
# A name in quotes, a bitfield, the start of an array, that of a struct, or one character.
TOKEN = re.compile(r"\\22.*?\\22|[b\[]\d+|[{(][^=})]*=?|.")
# The types of methods and ivars, the attributes of properties, and those of kobjrt_get().
ENCODING = re.compile(r'^(@(?:OBJC_METH_VAR_TYPE_|OBJC_PROP_NAME_ATTR_|\S*\.__encoding)\S* = '
                      r'[\w ]*)\[(\d+) x i8\] c"(.*)\\00"', re.MULTILINE)
ATTRIBUTE = r"__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)"


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


def _measure_type(token: str, tokens: Iterator[str]) -> tuple[int, int]:
    """Return the size and alignment, in bits, that the runtime gives the type at token."""
    if token == "^":
        _measure_type(next(tokens), tokens)
        return 64, 64
    if token in "rnNoORVA":
        return _measure_type(next(tokens), tokens)
    if token[0] == "[":
        size, alignment = _measure_type(next(tokens), tokens)
        next(tokens)
        return int(token[1:]) * size, alignment
    if token[0] == "b":
        return int(token[1:]), 64 if int(token[1:]) > 32 else 32
    if token[0] not in "{(":
        return 8 * SCALAR_SIZES.get(token, 0), 8 * SCALAR_SIZES.get(token, 1)

    end, alignment = 0, 8
    while (member := next(tokens)) not in "})":
        size, unit = _measure_type(member, tokens)
        start = end if token[0] == "{" else 0
        if member[0] != "b" or not size or start % unit + size > unit:
            start = _round_up(start, unit)
        end, alignment = max(end, start + size), max(alignment, unit)
    return _round_up(end, alignment), alignment


def _find_structs(encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each struct that is a value, as the offset of its "=" and its text without names."""
    depth, start, previous = 0, -1, ""
    for token in TOKEN.finditer(encoding):
        if token[0][0] in "{([":
            if not depth and token[0].endswith("=") and previous != "^":
                start = token.start()
            depth += 1
        elif token[0] in "})]":
            depth -= 1
            if not depth and start >= 0:
                text = re.sub(r"\\22.*?\\22", "", encoding[start:token.end()])
                # An incomplete type has no members.
                if text[-2] != "=":
                    yield encoding.index("=", start), text
                start = -1
        if token[0] not in "rA":
            previous = token[0]


def _find_anonymous_types(source: str) -> Iterator[str]:
    """Yield the typedefs of structs without a tag that preprocessed source has and uses."""
    source = re.sub(rf"""{ATTRIBUTE}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", " ", source)
    depth, is_typedef = 0, False
    for token in re.finditer(r"(\btypedef\s+(?:const\s+)?(?:struct|union)\s*)?\{|"
                             r"\}(?:\s*(\w+)\s*[;,])?", source):
        if token[0].endswith("{"):
            is_typedef = is_typedef if depth else bool(token[1])
            depth += 1
        else:
            depth -= 1
            if not depth and is_typedef and token[2] and source.count(token[2]) > 1:
                yield token[2]


def _probe_types(types: list[str], compile_probes: Callable[[str], str]
                 ) -> Iterator[tuple[str, str, str]]:
    """Yield each of types with the text of its struct, and the suffix that its tag needs."""
    code = compile_probes("".join(
        f"const char __kobjrt_encoding{n}[] = @encode({name});\n"
        f"const long __kobjrt_size{n} = sizeof({name});\n"
        f"{name} __kobjrt_result{n}(void);\n"
        f"void *__kobjrt_use{n} = (void *)__kobjrt_result{n};\n" for n, name in enumerate(types)))
    for n, name in enumerate(types):
        size = int(find(rf"^@__kobjrt_size{n} = .*? i64 (\d+)", code)[0])
        has_sret = bool(find(rf"^declare .*@__kobjrt_result{n}\(.* sret\(", code))
        for _, text in _find_structs(find(rf'^@__kobjrt_encoding{n} = .*? c"(.*)\\00"', code)[0]):
            tokens = iter(TOKEN.findall(text))
            suffix = "!" if has_sret and size <= MAX_SIZE_IN_REGISTERS else ""
            if _measure_type(next(tokens), tokens)[0] != 8 * size:
                suffix += f"/{size}"
            yield name, text, suffix


def annotate_encodings(code: str, preprocess: Callable[[], str],
                       compile_probes: Callable[[str], str]) -> str:
    """Return code with the suffixes. compile_probes compiles the file with more text after it."""
    structs = {text for _, _, encoding in ENCODING.findall(code) if "@0:8" in encoding
               for _, text in _find_structs(encoding)}
    if not structs:
        return code
    types = sorted({("struct " if text[0] == "{" else "union ") + text[1:text.index("=")]
                    for text in structs if text[1] != "?"})
    if any(text[1] == "?" for text in structs):
        types += _find_anonymous_types(preprocess())

    suffixes: dict[str, str] = {}
    names: dict[str, str] = {}
    for name, text, suffix in _probe_types(types, compile_probes):
        if text in structs and suffixes.setdefault(text, suffix) != suffix:
            raise Refusal(f"{names[text]} and {name} are both encoded as {text}, but have "
                          "different layouts: give their structs tags")
        names[text] = name

    def annotate(constant: re.Match[str]) -> str:
        encoding = constant[3]
        for offset, text in reversed(list(_find_structs(encoding))):
            encoding = encoding[:offset] + suffixes.get(text, "") + encoding[offset:]
        length = int(constant[2]) + len(encoding) - len(constant[3])
        return f'{constant[1]}[{length} x i8] c"{encoding}\\00"'

    return ENCODING.sub(annotate, code)
