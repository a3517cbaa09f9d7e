// SPDX-License-Identifier: GPL-2.0-only
/* Three generations of classes whose methods keep changing, and every way to send to them. */

#include "stress.h"

struct stress_relay { struct kobjrt_object obj; struct kobjrt_object *target; };
struct stress_proxy { struct kobjrt_object obj; struct kobjrt_object *target; };

KOBJRT_DECLARE_CLASS(stress_relay, NSObject);
KOBJRT_DECLARE_CLASS(stress_proxy, NSProxy);

STRESS_SELECTOR(NSObject, stress_set);
STRESS_SELECTOR(NSObject, stress_replaced);
STRESS_SELECTOR(NSObject, stress_exchanged);
STRESS_SELECTOR(NSObject, stress_spare);
STRESS_SELECTOR(NSObject, stress_set_above);
STRESS_SELECTOR(NSObject, stress_of_root);
STRESS_SELECTOR(KOBJRT_META(stress_base), stress_of_class);

long send_super(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper);
long send_super2(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper2);

KOBJRT_METHOD(stress_base, stress_overridden) { return 1; }
KOBJRT_METHOD(stress_base, stress_swizzled) { return 1; }
KOBJRT_METHOD(stress_base, stress_added) { return 1; }
KOBJRT_METHOD(stress_base, stress_depth) { return 1; }
KOBJRT_METHOD(stress_base, stress_nap, unsigned int, overstay_ms) { return -ENOENT; }
KOBJRT_METHOD(stress_base, stress_set) { return 1; }
KOBJRT_METHOD(stress_base, stress_exchanged) { return 1; }
KOBJRT_CLASS_METHOD(stress_base, stress_of_class) { return 1; }
KOBJRT_METHOD(stress_middle, stress_replaced) { return 1; }
KOBJRT_METHOD(stress_middle, stress_set_above) { return kobjrt_super(stress_set); }
KOBJRT_METHOD(stress_leaf, stress_spare) { return 1; }

KOBJRT_METHOD(stress_relay, kobjrt_forwarding_target, SEL, sel)
{
	return self->target;
}

KOBJRT_METHOD(stress_proxy, kobjrt_forward_invocation, struct kobjrt_invocation *, invocation)
{
	kobjrt_invocation_invoke(invocation, kobjrt_id(self->target));
}

KOBJRT_DEFINE_CLASS(stress_base,
		    KOBJRT_METHODS(stress_overridden, stress_swizzled, stress_added, stress_depth,
				   stress_nap, stress_set, stress_exchanged),
		    KOBJRT_CLASS_METHODS(stress_of_class));
KOBJRT_DEFINE_CLASS(stress_middle, KOBJRT_METHODS(stress_replaced, stress_set_above));
KOBJRT_DEFINE_CLASS(stress_leaf, KOBJRT_METHODS(stress_spare));
KOBJRT_DEFINE_CLASS(stress_relay, KOBJRT_METHODS(kobjrt_forwarding_target));
KOBJRT_DEFINE_CLASS(stress_proxy, KOBJRT_METHODS(kobjrt_forward_invocation));
KOBJRT_MODULE_CLASSES(stress_base, stress_middle, stress_leaf, stress_relay, stress_proxy);
KOBJRT_EXPORT_CLASS(stress_base);
KOBJRT_EXPORT_CLASS(stress_middle);
KOBJRT_EXPORT_CLASS(stress_leaf);

/* The ways to change a method, each with a selector of its own. */
enum way { SET, REPLACE, EXCHANGE, METACLASS, ROOT, WAYS };

static struct stress_track tracks[WAYS] = { [0 ... WAYS - 1].period = STRESS_ANSWERS };
static unsigned long being_changed;
static SEL sels[WAYS];

static struct kobjrt_object *members[2];
static struct stress_relay *relay;
static struct stress_proxy *proxy;

/* One of the objects that last for the whole run. */
struct kobjrt_object *stress_member(struct rnd_state *rnd)
{
	return members[stress_random(rnd, ARRAY_SIZE(members))];
}

static Method method_of(Class cls, SEL sel)
{
	return class_getInstanceMethod(cls, sel);
}

static bool change_method(enum way way, IMP imp)
{
	Class base = kobjrt_class(stress_base), leaf = kobjrt_class(stress_leaf);
	Method spare;

	switch (way) {
	case REPLACE:
		return class_replaceMethod(kobjrt_class(stress_middle), sels[way], imp, NULL);
	case EXCHANGE:
		spare = method_of(leaf, kobjrt_sel(stress_spare));
		if (!method_setImplementation(spare, imp))
			return false;
		method_exchangeImplementations(spare, method_of(base, sels[way]));
		return true;
	case METACLASS:
		return method_setImplementation(class_getClassMethod(leaf, sels[way]), imp);
	default:
		return method_setImplementation(method_of(leaf, sels[way]), imp);
	}
}

static void change(struct rnd_state *rnd)
{
	enum way way = stress_random(rnd, WAYS);

	if (test_and_set_bit_lock(way, &being_changed))
		return;
	/* An interrupt has only the runtime's reserve of memory, which can run out. */
	if (change_method(way, stress_track_start(&tracks[way]))) {
		stress_track_finish(&tracks[way]);
		stress_count(COUNT_change_set + way, 1);
	} else if (in_task()) {
		stress_fail("%s could not be changed", sel_getName(sels[way]));
	}
	clear_bit_unlock(way, &being_changed);
}

static void send_typed(enum stress_count count, enum way way, struct kobjrt_object *obj,
		       unsigned int length)
{
	if (way == SET)
		STRESS_CHECK(count, &tracks[way], stress_set(obj), length);
	else if (way == REPLACE)
		STRESS_CHECK(count, &tracks[way], stress_replaced(obj), length);
	else
		STRESS_CHECK(count, &tracks[way], stress_exchanged(obj), length);
}

static void send_raw(enum stress_count count, enum way way, void *obj, unsigned int length)
{
	SEL sel = sels[way];

	STRESS_CHECK(count, &tracks[way], stress_send(obj, sel), length);
}

/* Sends that the cache answers, to any kind of stress_middle. */
void stress_send_family(struct kobjrt_object *obj, struct rnd_state *rnd)
{
	struct objc_super start = { kobjrt_id(obj), object_getClass(kobjrt_id(obj)) };
	enum way way = stress_random(rnd, EXCHANGE + 1);
	unsigned int length = stress_long_burst(rnd);
	Class cls = start.super_class;
	SEL sel = sels[way];

	switch (stress_random(rnd, 10)) {
	case 0:
		STRESS_CHECK(COUNT_send_super_raw, &tracks[way], send_super(&start, sel), length);
		break;
	case 1:
		sel = sels[SET];
		STRESS_CHECK(COUNT_send_super_raw, &tracks[SET], send_super2(&start, sel), length);
		break;
	case 2:
		STRESS_CHECK(COUNT_send_super_typed, &tracks[SET], stress_set_above(obj), length);
		break;
	case 3:
		STRESS_CHECK(COUNT_send_class, &tracks[METACLASS], stress_of_class(cls), length);
		break;
	case 4:
		send_raw(COUNT_send_class, METACLASS, cls, length);
		break;
	case 5 ... 7:
		send_raw(COUNT_send_raw, way, obj, length);
		break;
	default:
		send_typed(COUNT_send_typed, way, obj, length);
	}
}

static void send_cached(struct rnd_state *rnd)
{
	stress_send_family(stress_member(rnd), rnd);
}

/* The root class outlives this module, so our method there is behind a gate. */
static void send_gated(struct rnd_state *rnd)
{
	struct kobjrt_object *obj = stress_member(rnd);

	STRESS_CHECK(COUNT_send_gated, &tracks[ROOT], stress_of_root(obj), 1);
	send_raw(COUNT_send_gated, ROOT, object_getClass(kobjrt_id(obj)), 1);
}

static void send_forwarded(struct rnd_state *rnd)
{
	enum way way = stress_random(rnd, EXCHANGE + 1);
	bool invocation = stress_random(rnd, 2);
	enum stress_count count = invocation ? COUNT_send_invocation : COUNT_send_forwarded;
	struct kobjrt_object *obj = invocation ? &proxy->obj : &relay->obj;

	send_typed(count, way, obj, 1);
	send_raw(count, way, obj, 1);
}

static int setup(void)
{
	sels[SET] = kobjrt_sel(stress_set);
	sels[REPLACE] = kobjrt_sel(stress_replaced);
	sels[EXCHANGE] = kobjrt_sel(stress_exchanged);
	sels[METACLASS] = kobjrt_sel(stress_of_class);
	sels[ROOT] = kobjrt_sel(stress_of_root);

	members[0] = stress_object_new(kobjrt_class(stress_middle));
	members[1] = stress_object_new(kobjrt_class(stress_leaf));
	relay = kobjrt_new(stress_relay, GFP_KERNEL);
	proxy = kobjrt_new(stress_proxy, GFP_KERNEL);
	if (!members[0] || !members[1] || IS_ERR(relay) || IS_ERR(proxy))
		return -ENOMEM;
	relay->target = members[0];
	proxy->target = members[1];
	return class_addMethod(kobjrt_class(NSObject), sels[ROOT], stress_imp(0), NULL) ?
	       0 : -ENOMEM;
}

static void teardown(void)
{
	kobjrt_release(proxy);
	kobjrt_release(relay);
	kobjrt_release(members[1]);
	kobjrt_release(members[0]);
}

const struct stress_part stress_family = {
	setup, teardown, {
		{ send_cached, ANYWHERE, .weight = 16 },
		{ send_gated, ANYWHERE, .weight = 1 },
		{ send_forwarded, ANYWHERE, .weight = 1 },
		{ change, BELOW_NMI, .weight = 20 },
	}
};
