# SPDX-License-Identifier: GPL-2.0-only
"""Patterns for LLVM assembly as clang writes it: one declaration or instruction a line."""

import re

NAME = r'@(?:"[^"]*"|[-\w$.]+)'
# The heading with the entry block's label, if that has one, and the body.
FUNCTION = re.compile(r"^(define [^\n]*\{\n(?:[\w.]+:[^\n]*\n)?)(.*?)^\}", re.MULTILINE | re.DOTALL)


def find(pattern: str, code: str) -> list[str]:
    return re.findall(pattern, code, re.MULTILINE)


def sub(pattern: str, replacement: str, code: str) -> str:
    return re.sub(pattern, replacement, code, flags=re.MULTILINE)
