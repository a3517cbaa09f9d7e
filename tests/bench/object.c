// SPDX-License-Identifier: GPL-2.0-only
/* Making, keeping and questioning objects. */

#include "bench.h"

#define DEEP 64

struct bench_plain {
	struct kobjrt_object obj;
	long payload[2];
};

KOBJRT_DECLARE_CLASS(bench_plain, NSObject);
KOBJRT_DEFINE_CLASS(bench_plain);
KOBJRT_MODULE_CLASSES(bench_plain);

/* chain[n] has n superclasses. */
static Class chain[DEEP + 1] = { kobjrt_class(NSObject), kobjrt_class(bench_plain) };
static id shallow, deep;
static refcount_t refs = REFCOUNT_INIT(1);
static SEL known;

static __always_inline void *kept(void *block)
{
	bench_keep(block);
	return block;
}

BENCH_LOOP(refcount_pair, (refcount_inc(&refs), refcount_dec_and_test(&refs)));
BENCH_LOOP(retain_release, (objc_release(objc_retain(shallow)), 0));
/* The functions themselves, which compiled Objective-C calls. */
BENCH_LOOP(retain_release_call, ((objc_release)((objc_retain)(shallow)), 0));
BENCH_LOOP(responds, class_respondsToSelector(chain[2], known));
BENCH_LOOP(kind_of, kobjrt_is_kind_of(shallow, kobjrt_class(bench_plain)));
BENCH_LOOP(kind_of_deep, kobjrt_is_kind_of(deep, kobjrt_class(bench_plain)));
BENCH_LOOP(kzalloc_kfree, (kfree(kept(kzalloc(sizeof(struct bench_plain), GFP_KERNEL))), 0));
BENCH_LOOP(create_dispose, object_dispose(class_createInstance(kobjrt_class(bench_plain), 0)));
BENCH_LOOP(new_release, (kobjrt_release(kobjrt_new(bench_plain, GFP_KERNEL)), 0));
BENCH_LOOP(sel_register_known, sel_registerName("respondsToSelector:"));

static int setup(void)
{
	char name[32];
	int depth;

	shallow = nil;
	deep = nil;
	for (depth = 2; depth <= DEEP; depth++) {
		snprintf(name, sizeof(name), "bench_depth_%d", depth);
		chain[depth] = objc_allocateClassPair(chain[depth - 1], name, 0);
		if (!chain[depth])
			return -ENOMEM;
		objc_registerClassPair(chain[depth]);
	}
	known = sel_registerName("hash");
	shallow = class_createInstance(chain[2], 0);
	deep = class_createInstance(chain[DEEP], 0);
	return shallow && deep ? 0 : -ENOMEM;
}

static void teardown(void)
{
	int depth;

	object_dispose(deep);
	object_dispose(shallow);
	for (depth = DEEP; depth >= 2; depth--) {
		objc_disposeClassPair(chain[depth]);
		chain[depth] = Nil;
	}
}

static struct bench_case cases[] = {
	{ "refcount-inc-dec", refcount_pair },
	{ "retain-release", retain_release, "refcount-inc-dec" },
	{ "retain-release-call", retain_release_call, "refcount-inc-dec" },
	{ "responds", responds },
	{ "kind-of", kind_of },
	{ "kind-of-depth-64", kind_of_deep, "kind-of" },
	{ "kzalloc-kfree", kzalloc_kfree },
	{ "create-dispose", create_dispose, "kzalloc-kfree" },
	{ "new-release", new_release, "kzalloc-kfree" },
	{ "sel-register-known", sel_register_known },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
