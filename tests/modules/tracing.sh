#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Sends are traced by class, selector or object, with their arguments and results.
# needs: DEBUG_FS EVENT_TRACING SYMBOLIC_ERRNAME
. /tests/modules/lib/talker.sh

mount -t tracefs trace /sys/kernel/tracing
tracefs=/sys/kernel/tracing/instances/kobjrt

# The events of one round of sends, without what differs from boot to boot.
events() {
	: >$tracefs/trace
	cat $talker/shapes
	sed -n 's/.* kobjrt_send: //p' $tracefs/trace | sed -E 's/ <[0-9]+ ns>$//
		s/([(, ])([0-9a-f]{16}|\(_+ptrval_+\))/\1PTR/g; s/(^| )[0-9a-f]{8}([ >])/\1ID\2/g'
}

# traces RULE COUNT
traces() {
	tell trace "$1"
	prints "$2" eval 'events | wc -l'
}

decoded() {
	tell trace class=talker
	prints 'ID -[talker talk_try::](0, PTR) = 0, *2 = 0x1234
ID -[talker talk_try::](-16, PTR) = -EBUSY
the\x0aboss   super -[talker talk_numbers::::](false, -2, 0xff, 0xffffffffffffffff) = -3
the\x0aboss -[shouter talk_numbers::::](true, -2, 0xff, 0xffffffffffffffff) = -3
ID -[talker talk_words::::]("a\x22b\x0a\x5d(", PTR, @selector(talk_try::), {24 bytes}) = void
ID -[talker talk_words::::](PTR, NULL, @selector(<null selector>), {24 bytes}) = void
ID -[talker talk_objects::](<shouter ID>, talker) = <shouter ID>
ID -[talker talk_objects::](<? ID>, nil) = <? ID>
shouter +[shouter talk_prepare]() = 0' events
	contains "seen=9" cat $control/trace
}

timed() {
	tell trace selector=talk_words
	events
	prints 2 grep -cE '<([2-9][0-9]{7}|[0-9]{9,}) ns>' $tracefs/trace
}

by_number() {
	tell trace selector=talk_try
	events
	number=$(sed -n 's/.* kobjrt_send: \([0-9a-f]*\) .*/\1/p' $tracefs/trace | head -n 1)
	traces "clear\nobject=$number" 6
}

overlapping() {
	traces "selector=talk_try\nclass=talker" 9
	traces "remove $(awk '/class=talker/ { print $1 }' $control/trace)" 2
}

starts() {
	tell trace selector=talk_prepare
	echo 1 >$tracefs/events/kobjrt/kobjrt_send_start/enable
	events
	echo 0 >$tracefs/events/kobjrt/kobjrt_send_start/enable
	contains 'kobjrt_send_start: shouter +[shouter talk_prepare]()' cat $tracefs/trace
}

filtered() {
	echo 'result ~ "-E*"' >$tracefs/events/kobjrt/kobjrt_send/filter
	traces class=talker 1
	echo 0 >$tracefs/events/kobjrt/kobjrt_send/filter
}

sees_faults() {
	tell fail "selector=talk_prepare errno=ENOSPC"
	tell trace selector=talk_prepare
	prints 'shouter +[shouter talk_prepare]() = -ENOSPC' events
}

in_interrupts() {
	tell trace selector=talk_try
	: >$tracefs/trace
	cat $talker/results
	prints 1 grep -c ' d.[hH].* kobjrt_send' $tracefs/trace
}

cached() { grep -E "talk_try:: +talker__talk_try" $control/caches; }

costs_nothing_when_off() {
	traces selector=talk_words 2
	cached
	traces selector=talk_try 4
	exits 1 cached
	traces clear 0
	cached
	prints 0 cat $tracefs/events/kobjrt/kobjrt_send/enable
}

across_a_reload() {
	tell trace class=talker
	rmmod talker
	: >$tracefs/trace
	modprobe talker
	contains '+[talker talk_prepare]() = 0' cat $tracefs/trace
}

keeps_a_long_run() {
	tell trace selector=talk_try
	: >$tracefs/trace
	cat $talker/series $talker/series $talker/series
	prints 600 grep -c kobjrt_send: $tracefs/trace
}

as_typed() {
	for text in 'class=shouter\r\n' '  CLASS = shouter  \n\n' 'class shouter # why\n' \
		'\tClass\t=\tshout*'; do
		traces "CLEAR\r\n$text" 2
	done
}

mistyped() {
	tell trace class=talker
	refused trace "clas=talker" 'unknown word "clas"'
	refused trace "class=talkr" "no loaded class matches"
	refused trace "class=talker selector=talk_tyr" "no method matches"
	refused trace "class" "class needs a value"
	refused trace "class=talker class=shouter" "class is given twice"
	refused trace "class=talker errno=EIO" 'unknown word "errno"'
	refused trace "pending" "give a class, a selector or an object"
	refused trace 'class=caf\0303\0251' 'as \xc3'
	refused trace 'class=talker\0000x' "not text"
	refused trace "remove 9999" "there is no rule 9999"
	refused trace "remove one" "the number of a rule"
	refused trace "clear all" 'stray word "all"'
	refused trace 'clear\nclass=shouter\n\033[2Jboo' 'line 3: unknown word "\e[2Jboo"'
	refused trace "$(yes class=talker | head -n 64)" "64 rules at most"
}

nests_deeply() {
	modprobe nesting
	prints 32 cat /sys/module/nesting/parameters/depth
	tell trace class=nesting
	tell fail "class=nesting probability=0"
	# Before the chain has been built, and after.
	for _ in 1 2 3; do
		prints 32 cat /sys/module/nesting/parameters/depth
	done
	grep -E ' seen=[1-9][0-9]* skipped=[1-9][0-9]*$' $control/trace
	rmmod nesting
}

afresh "a send with little stack left is skipped and counted" nests_deeply
afresh "arguments and results are decoded" decoded
afresh "a send's duration is recorded" timed
afresh "by subclass" traces class=shouter 2
afresh "by selector, with or without colons" traces "selector=talk_try\nselector=talk_objects::" 4
afresh "by pattern" traces "selector=talk_?o*" 2
afresh "by an object's name" traces 'object=the\\x0aboss' 2
afresh "by an object's number" by_number
afresh "overlapping rules trace a send once" overlapping
afresh "a second event comes before the method" starts
afresh "tracefs filters work on the fields" filtered
afresh "injected faults are seen" sees_faults
afresh "sends in interrupts are traced" in_interrupts
afresh "what is not traced stays in the cache" costs_nothing_when_off
afresh "a rule outlasts the module that it is about" across_a_reload
afresh "a long run is kept whole" keeps_a_long_run
afresh "lines work as people type them" as_typed
afresh "a mistyped line says why and changes nothing" mistyped
tell trace 'selector=*'
check "everything unloads with a rule in place" rmmod kobjrt-debug talker kobjrt
check "the instance has gone" test ! -e $tracefs
