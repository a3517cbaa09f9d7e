# SPDX-License-Identifier: GPL-2.0-only
"""What `make api` runs: kernel-doc and Sphinx, for a page on each public header."""

import re
import shutil

from . import apt, host, lint

INDEX = "kobjrt API\n==========\n\n.. toctree::\n   :glob:\n\n   headers/*\n"
DOCUMENTED = re.compile(r"^/\*\*\n \* (?:struct |enum |union |typedef )?(\w+)", re.MULTILINE)


def run() -> int:
    apt.require(["python3-sphinx"])
    folder = host.BUILD / "api"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "source/headers").mkdir(parents=True)
    (folder / "source/index.rst").write_text(INDEX)

    # A function's comment is at its definition, but readers come by way of its header.
    homes = {name: path for top in ("kobjrt", "arch") for path in (host.ROOT / top).rglob("*.c")
             for name in DOCUMENTED.findall(path.read_text())}
    kernel_doc = (lint.kernel_script("kernel-doc"), "-rst", "-sphinx-version", "5.0.0")
    for header in sorted(host.ROOT.glob("include/**/*.h")):
        text = header.read_text()
        name = str(header.relative_to(host.ROOT / "include"))
        declared = [n for n in re.findall(r"^\w[^(\n]*\b(\w+)\(", text, re.MULTILINE) if n in homes]
        page = host.run(*kernel_doc, header) if DOCUMENTED.search(text) else ""
        if declared:
            page += host.run(*kernel_doc, *(f for n in declared for f in ("-function", n)),
                             *dict.fromkeys(homes[n] for n in declared))
        if page:
            (folder / f"source/headers/{name.replace('/', '-')}.rst").write_text(
                f"<{name}>\n{'=' * (len(name) + 2)}\n\n{page}")

    host.run("/usr/bin/python3", "-m", "sphinx", "-C", "-q", "-Dproject=kobjrt",
             "-Dhighlight_language=none", folder / "source", folder)
    print(folder / "index.html")
    return 0
