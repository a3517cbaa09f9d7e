# SPDX-License-Identifier: GPL-2.0-only
"""Build kobjrt for a kernel and run it in QEMU. See docs/testing.md."""
