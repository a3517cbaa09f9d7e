#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# DKMS runs this in its build folder, which it then removes.
install -D -m 644 Module.symvers "$1/Module.symvers"
