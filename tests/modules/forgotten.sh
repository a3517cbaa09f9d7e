#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Weak references and associations that a module leaves behind end with it.
. /tests/lib.sh

check "it loads" modprobe forgetful
check "a class that owns one of its instances unloads" rmmod forgetful
# Clearing a slot in the module's freed memory would be an oops.
check "the object dies later, and touches nothing" logs 'the object is gone' rmmod keeper
check "the runtime unloads" rmmod kobjrt
