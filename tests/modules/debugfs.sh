#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What the debugfs files show, and to whom.
# needs: DEBUG_FS
. /tests/lib.sh
. /tests/modules/lib/checks.sh
. /tests/modules/lib/views.sh

# Each header's figures follow from the buckets below it.
figures_add_up() {
	awk -F '[ =]+' '
		function verify() { if (count != occupied || most != longest) exit 1 }
		/^[-+]/ { verify(); occupied = $5; longest = $11; count = most = 0; next }
		{ count++; total++; if ($4 > most) most = $4 }
		END { verify(); exit !total }' caches
}

echo 1 >/sys/kernel/rcu_expedited
modprobe thermistor
cd /sys/kernel/debug/kobjrt

views="classes details handlers caches direct modules"
# shellcheck disable=SC2086
all() { cat $views; }
never() { expect_no_match "$1" cat /tmp/all; }

for file in $views; do
	check "$file is for root alone" prints "400 0" stat -c '%a %u' "$file"
done
for level in 0 2; do
	echo $level >/proc/sys/kernel/kptr_restrict
	all >/tmp/all
	check "no address shows with kptr_restrict=$level" never '[0-9a-f]{12}'
done

check "classes has the root" has 'NSObject \[kobjrt\] size=16 instances=0' cat classes
check "classes is a tree" prints "  sensor [sensor] size=24 instances=0
    thermistor [thermistor] size=32 instances=1" grep -A1 ' sensor ' classes

check "a cache has its figures" has \
	'-thermistor capacity=[0-9]+ occupied=[0-9]+ fills=[1-9][0-9]* mean_probes=[1-9]\.[0-9]{2} max_probes=[1-9] misses=[1-9][0-9]* growths=[0-9]' \
	cache_of -thermistor
check "the figures add up" figures_add_up
check "an own method" has '.* sensor_read_raw: +thermistor__sensor_read_raw \[thermistor\]' \
	cache_of -thermistor
check "an inherited method" has '.* sensor_read: +sensor__sensor_read \[sensor\]' \
	cache_of -thermistor
check "a class method" has '.* sensor_bits +sensor_class__sensor_bits \[sensor\]' \
	cache_of +thermistor
check "a cached miss" has '.* sensor_calibrate +\(no method\)' cache_of -thermistor
check "modules has the instance" has '  1 instance\(s\) of thermistor' cat modules

before=$(cat classes modules handlers)
modprobe odd_names
for label in 'odd\\x0aforged' 'odd\\x20\[forged\]' 'odd/\.\./x' 'odd\\x5cx0a'; do
	check "a class called $label" has "  $label \[odd_names\] size=16 instances=0" cat classes
	check "a selector called $label" has ".* $label +nothing \[odd_names\]" cat caches
	check "a gate called $label" has "  provides -\[NSObject $label\]" cat modules
	check "an ivar called $label" has "$label ivar name=$label offset=16 size=0 type=" cat details
	check "a protocol called $label" has "$label protocol name=$label module=odd_names" cat details
	check "a property called $label" has \
		"$label property side=- name=$label"' attributes=Ti,Vodd\\x0aforged\\x20\\x22 module=odd_names' \
		cat details
	check "a handler called $label" has "-$label $label runs class=$label .*" cat handlers
done
check "an odd category" has 'category name=odd\\x0aforged\\x20\\x22 module=odd_names' about NSObject
check "an odd encoding" contains 'selector=odd: types=v@:@\x22odd/x\x22 ' cat details
all >/tmp/all
check "no line or field is forged" never '(^| \[)forged|"'
check "details keeps to its grammar" exits 1 grep -Evx '[^ ]+ [a-z]+( [a-z_]+=[^ ]*)+' details
check "handlers keeps to its grammar" exits 1 grep -Evx '[-+][^ ]+ [^ ]+ [a-z]+( [a-z_]+=[^ ]*)+' handlers
rmmod odd_names
check "they go with their module" prints "$before" cat classes modules handlers

check "a class in full" has 'class superclass=sensor module=thermistor size=32 depth=2 state=registered' \
	about thermistor
check "a root has no superclass" has 'class module=kobjrt size=16 depth=0 state=registered' about NSObject
check "its memory" has "memory instances=1 instance_bytes=32 runtime_bytes=[1-9][0-9]{2,3} cache_bytes=$((
	16 * ($(figure -thermistor capacity) + $(figure +thermistor capacity))))" about thermistor
check "a class method in full" has \
	'method side=\+ selector=sensor_bits types=i@: state=runs origin=class module=sensor function=sensor_class__sensor_bits' \
	about sensor
check "an inherited handler" prints "runs class=sensor side=- origin=class module=sensor function=sensor__sensor_read" \
	who -thermistor sensor_read:
check "the root's defaults are listed for it" has 'runs class=NSObject side=- .*' who -NSObject retain
check "and for it alone" prints "" who -thermistor retain

# In this order, patcher_2 swizzles the category's method.
modprobe host
echo 1 >../host/guest
modprobe category_7
modprobe patcher_2 run=set
modprobe patcher_3 run=add
modprobe hooker
check "all that a send meets, in order" prints \
	"hook on=class class=host_heir side=- selector=host_voice: priority=wraps module=hooker function=kobjrt_hook__add_5
runs class=host_heir side=- origin=added module=patcher_3 function=plain
overrides class=host_base side=- origin=swizzle category=overrides module=patcher_2 function=hook_by_imp
overrides class=host_base side=- origin=category category=overrides module=category_7 function=host_base__host_voice
overrides class=host_base side=- origin=class module=host function=host_base__host_voice" \
	eval 'who -host_heir host_voice: | grep -v on=object'
check "a subclass's hook is not the superclass's" expect_no_match on=class who -host_base host_voice:
check "an object's hook" has \
	'[^ ]+ hook number=[0-9]+ on=object object=[0-9a-f]{8} selector=host_voice: priority=wraps module=hooker .*' cat details
check "a hooked object's cache" has '-host_.* object=[0-9a-f]{8}' cat caches
check "categories, oldest first" prints "category name=overrides module=category_7
category name=alias module=patcher_2
category name=alias module=patcher_3" eval 'about host_base | grep ^category'
check "an overridden method" has 'method side=- selector=host_voice: .* state=overridden origin=class module=host .*' \
	about host_base
rmmod hooker patcher_3 patcher_2 category_7
check "what was overridden comes back" prints \
	"runs class=host_base side=- origin=class module=host function=host_base__host_voice" who -host_heir host_voice:
check "categories and hooks go" expect_no_match '^(category|hook)' about 'host_[a-z]*'

tell() { printf '%b' "$1" >/tmp/text && cat /tmp/text >count_hits; }
switches() { tell "$1" && prints "$2" cat count_hits; }
refuses() {
	logs 'count_hits: .* is not .*on, off, 1 or 0' contains "Invalid argument" fails tell "$1"
	prints on cat count_hits
}

# costs HITS MISSES: what reading host/voices adds for +host_heir, which it sends to once.
costs() {
	local hits misses
	hits=$(figure +host_heir hits)
	misses=$(figure +host_heir misses)
	cat ../host/voices
	prints "$((hits + $1)) $((misses + $2))" echo "$(figure +host_heir hits) $(figure +host_heir misses)"
}

check "count_hits is for root alone" prints "600 0" stat -c '%a %u' count_hits
check "hits are not shown before they are counted" expect_no_match hits= cat caches
check "counting can be switched on" switches ' ON \r\n' on
check "the first send is a miss" costs 0 1
check "the next is a hit" costs 1 0
check "the counter is a hook on everything" has 'hook on=all priority=[a-z]+ module=kobjrt function=count_hit' \
	about host_heir
for text in only '\n' 'off 1' 'off\0000x' "off$(printf '%80s' x)"; do
	check "count_hits refuses a mistake" refuses "$text"
done
check "counting can be switched off" switches 0 off
cat ../host/voices >/dev/null
check "then nothing is counted" costs 0 0
check "and sends are cached as before" has '.* host_class_voice +host_base_class__host_class_voice \[host\]' \
	cache_of +host_heir

modprobe crowd classes=400 depth=20
check "a deep class is not indented further" has ' {32}crowd_00019 \[crowd\] size=16 instances=1 depth=20' cat classes
check "each class is listed once" prints "400 400" \
	echo "$(grep -c '^crowd_.* class ' details) $(grep -c '^-crowd_.* runs ' handlers)"
check "small reads and seeks give the same" prints "$(tail -c +9001 classes)" \
	eval 'dd if=classes bs=100 skip=90 2>/dev/null'
check "a large record is whole" prints 400 grep -c 'instance(s) of crowd_' modules

# Each reader stops among the crowd, which then goes.
for file in classes details handlers caches; do
	exec 7<$file
	sed '/crowd_00390/q' <&7 >/dev/null
	check "a stalled reader of $file does not hold up rmmod" eval 'timeout 60 rmmod crowd 7<&-'
	check "and goes on with the classes that are left" contains thermistor cat <&7
	exec 7<&-
	modprobe crowd classes=400 depth=20
done

churn() {
	(for _ in 1 2 3; do rmmod crowd && modprobe crowd classes=100; done; touch /tmp/done) &
	until [ -e /tmp/done ]; do
		prints 1 grep -c '^thermistor class ' details
		all >/dev/null
	done
	wait
}
check "modules come and go during reads" churn

tell on
echo 0 >../host/guest
cd /
check "the runtime unloads while it counts" rmmod crowd host thermistor sensor kobjrt
