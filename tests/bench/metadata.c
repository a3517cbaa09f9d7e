// SPDX-License-Identifier: GPL-2.0-only
/* Protocols, properties and finding things by name. */

#include "bench.h"

#define CROWD 1000

struct bench_dial {
	struct kobjrt_object obj;
	int position;
	id owner;
};

KOBJRT_DECLARE_CLASS(bench_dial, NSObject);
KOBJRT_PROPERTY(bench_dial, position, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(bench_dial, owner, KOBJRT_STRONG);
KOBJRT_DECLARE_PROTOCOL(bench_readable, KOBJRT_SELECTORS(bench_dial_position));
KOBJRT_DECLARE_PROTOCOL(bench_turnable, KOBJRT_PROTOCOLS(bench_readable));
KOBJRT_DEFINE_CLASS(bench_dial, KOBJRT_PROPERTIES(position, owner),
		    KOBJRT_PROTOCOLS(bench_turnable));
KOBJRT_MODULE_CLASSES(bench_dial);

static struct bench_dial *dial, *other;
static Class crowded;
static size_t size;
static int value;

BENCH_LOOP(conforms, kobjrt_conforms(dial, bench_readable));
BENCH_LOOP(property_get, bench_dial_position(dial));
BENCH_LOOP(property_set, (bench_dial_set_position(dial, 7), 0));
BENCH_LOOP(property_set_strong, (bench_dial_set_owner(dial, kobjrt_id(other)), 0));
BENCH_LOOP(value_get, kobjrt_get(dial, "position", &value));
BENCH_LOOP(value_set, kobjrt_set(dial, "position", 9));
BENCH_LOOP(find_property, class_getProperty(kobjrt_class(bench_dial), "position"));
BENCH_LOOP(find_ivar, class_getInstanceVariable(kobjrt_class(bench_dial), "position"));
BENCH_LOOP(find_ivar_crowded, class_getInstanceVariable(crowded, "ivar_500"));
BENCH_LOOP(find_protocol, objc_getProtocol("bench_turnable"));
BENCH_LOOP(parse_encoding, kobjrt_encoding_layout("{five=iiiii}", &size, NULL));

static bool does_conform(void)
{
	return kobjrt_conforms(dial, bench_readable);
}

static bool keys_work(void)
{
	return !kobjrt_set(dial, "position", 3) && !kobjrt_get(dial, "position", &value) &&
	       value == 3;
}

static int setup(void)
{
	char name[16];
	int i;

	dial = kobjrt_new(bench_dial, GFP_KERNEL);
	other = kobjrt_new(bench_dial, GFP_KERNEL);
	crowded = objc_allocateClassPair(kobjrt_class(NSObject), "bench_crowded", 0);
	for (i = 0; i < CROWD; i++) {
		snprintf(name, sizeof(name), "ivar_%d", i);
		if (!class_addIvar(crowded, name, sizeof(int), 2, "i"))
			return -ENOMEM;
	}
	return PTR_ERR_OR_ZERO(dial) ?: PTR_ERR_OR_ZERO(other);
}

static void teardown(void)
{
	objc_disposeClassPair(crowded);
	kobjrt_release_sync(dial);
	kobjrt_release_sync(other);
}

static struct bench_case cases[] = {
	{ "conforms-inherited", conforms, .check = does_conform },
	{ "property-get", property_get },
	{ "property-set", property_set },
	{ "property-set-strong", property_set_strong, "retain-release" },
	{ "key-value-get", value_get, "property-get", .check = keys_work },
	{ "key-value-set", value_set, "property-set", .check = keys_work },
	{ "find-property", find_property },
	{ "find-ivar", find_ivar },
	{ "find-ivar-of-1000", find_ivar_crowded, "find-ivar" },
	{ "find-protocol", find_protocol },
	{ "parse-encoding", parse_encoding },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
