// SPDX-License-Identifier: GPL-2.0-only
/* Forwarding targets, invocations, proxies and performSelector:. */

#include <kobjrt/compat.h>

#include "support.h"

struct fw8 { int a, b; };
struct fw16 { long a, b; };
struct fw24 { long a, b, c; };

/* Has the methods. */
struct fw_real {
	struct kobjrt_object obj;
	long bias;
};

/* Passes messages on in step 2. */
struct fw_relay {
	struct kobjrt_object obj;
	struct kobjrt_object *next;
};

/* Gets them as invocations in step 3. */
struct fw_proxy {
	struct kobjrt_object obj;
	struct kobjrt_object *next;
	struct kobjrt_signature *signature;
	void (*handle)(struct fw_proxy *self, struct kobjrt_invocation *invocation);
	struct kobjrt_invocation *kept;
	struct kunit *test;
	SEL unrecognised;
	int invocations;
};

KOBJRT_DECLARE_CLASS(fw_real, NSObject);
KOBJRT_DECLARE_CLASS(fw_relay, NSObject);
KOBJRT_DECLARE_CLASS(fw_proxy, NSProxy);

KOBJRT_SELECTOR_VALUE(NSObject, fw_many, KOBJRT_ATOMIC, long, -1, long, a, s8, b, int, c,
		      long, d, u16, e, long, f, long, g, s8, h, long, i, long, j);
KOBJRT_SELECTOR_VALUE(NSObject, fw_small, KOBJRT_ATOMIC, struct fw8, ((struct fw8){ 7, 7 }),
		      struct fw8, x);
KOBJRT_SELECTOR_VALUE(NSObject, fw_pair, KOBJRT_ATOMIC, struct fw16, ((struct fw16){ 7, 7 }),
		      struct fw16, x, long, a, struct fw16, y, struct fw16, z, long, b);
KOBJRT_SELECTOR_VALUE(NSObject, fw_large, KOBJRT_ATOMIC, struct fw24, ((struct fw24){ 7, 8, 9 }),
		      long, a, struct fw24, x, long, b, struct fw24, y);
KOBJRT_SELECTOR_ERRNO(NSObject, fw_add, KOBJRT_ATOMIC, s8, amount);
KOBJRT_SELECTOR_ERRNO(NSObject, fw_subtract, KOBJRT_ATOMIC, s8, amount);
KOBJRT_SELECTOR_ERRNO(NSObject, fw_missing, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_POINTER(NSObject, fw_optional, KOBJRT_OPTIONAL, void *);
KOBJRT_SELECTOR_POINTER(NSObject, fw_second, KOBJRT_ATOMIC, struct kobjrt_object *,
			struct kobjrt_object *, first, struct kobjrt_object *, second);

struct fw24 send_large(id self, SEL sel, long a, struct fw24 x, long b, struct fw24 y)
	KOBJRT_ALIAS(objc_msgSend_stret);
int send_amount_super(struct objc_super *start, SEL sel, s8 amount)
	KOBJRT_ALIAS(objc_msgSendSuper2);
id send_perform(id self, SEL _cmd, SEL sel, id first, id second) KOBJRT_ALIAS(objc_msgSend);
void send_indexed(id self, SEL _cmd, void *value, long index) KOBJRT_ALIAS(objc_msgSend);
void send_pointer(id self, SEL _cmd, void *value) KOBJRT_ALIAS(objc_msgSend);

KOBJRT_METHOD(fw_real, fw_many, long, a, s8, b, int, c, long, d, u16, e, long, f, long, g,
	      s8, h, long, i, long, j)
{
	return self->bias + a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h +
	       19 * i + 23 * j;
}

KOBJRT_METHOD(fw_real, fw_small, struct fw8, x)
{
	return (struct fw8){ x.b + self->bias, x.a };
}

KOBJRT_METHOD(fw_real, fw_pair, struct fw16, x, long, a, struct fw16, y, struct fw16, z, long, b)
{
	return (struct fw16){ x.a + 10 * y.a + 100 * z.a + 1000 * a + self->bias,
			      x.b + 10 * y.b + 100 * z.b + 1000 * b };
}

KOBJRT_METHOD(fw_real, fw_large, long, a, struct fw24, x, long, b, struct fw24, y)
{
	struct fw24 result = { x.a + y.c + self->bias, x.b + y.b + a, x.c + y.a + b };

	/* The arguments are the method's own, and a second call must not notice. */
	memzero_explicit(&x, sizeof(x));
	return result;
}

KOBJRT_METHOD(fw_real, fw_add, s8, amount)
{
	return self->bias + amount;
}

KOBJRT_METHOD(fw_real, fw_subtract, s8, amount)
{
	return self->bias - amount;
}

KOBJRT_METHOD(fw_real, fw_second, struct kobjrt_object *, first, struct kobjrt_object *, second)
{
	return second;
}

KOBJRT_METHOD(fw_relay, kobjrt_forwarding_target, SEL, sel)
{
	return self->next ?: kobjrt_super(kobjrt_forwarding_target, sel);
}

KOBJRT_METHOD(fw_proxy, kobjrt_method_signature, SEL, sel)
{
	return self->signature ?: kobjrt_method_signature(self->next, sel) ?:
	       kobjrt_super(kobjrt_method_signature, sel);
}

KOBJRT_METHOD(fw_proxy, kobjrt_forward_invocation, struct kobjrt_invocation *, invocation)
{
	self->invocations++;
	if (self->handle)
		self->handle(self, invocation);
	else
		kobjrt_invocation_invoke(invocation, kobjrt_id(self->next));
}

KOBJRT_METHOD(fw_proxy, kobjrt_does_not_recognize, SEL, sel)
{
	self->unrecognised = sel;
}

KOBJRT_DEFINE_CLASS(fw_real, KOBJRT_METHODS(fw_many, fw_small, fw_pair, fw_large, fw_add,
					    fw_subtract, fw_second));
KOBJRT_DEFINE_CLASS(fw_relay, KOBJRT_METHODS(kobjrt_forwarding_target));
KOBJRT_DEFINE_CLASS(fw_proxy, KOBJRT_METHODS(kobjrt_method_signature, kobjrt_forward_invocation,
					     kobjrt_does_not_recognize));
KOBJRT_MODULE_CLASSES(fw_real, fw_relay, fw_proxy);

static struct kobjrt_object *new_real(struct kunit *test)
{
	struct fw_real *real = (void *)test_instance(test, kobjrt_class(fw_real));

	real->bias = 100;
	return &real->obj;
}

static struct fw_relay *new_relay(struct kunit *test, struct kobjrt_object *next)
{
	struct fw_relay *relay = (void *)test_instance(test, kobjrt_class(fw_relay));

	relay->next = next;
	return relay;
}

static struct fw_proxy *new_proxy(struct kunit *test, struct kobjrt_object *next)
{
	struct fw_proxy *proxy = (void *)test_instance(test, kobjrt_class(fw_proxy));

	proxy->next = next;
	proxy->test = test;
	return proxy;
}

static const struct fw24 large_x = { 1, 2, 3 }, large_y = { 10, 20, 30 };
static const struct fw24 large_result = { 131, 1022, 2013 };

static void expect_arguments_survive(struct kunit *test, struct kobjrt_object *obj)
{
	int pass;

	for (pass = 0; pass < 2; pass++) {
		struct fw8 small = fw_small(obj, (struct fw8){ 1, 2 });
		struct fw16 pair = fw_pair(obj, (struct fw16){ 1, 2 }, 7, (struct fw16){ 3, 4 },
					   (struct fw16){ 5, 6 }, 8);
		struct fw24 large = fw_large(obj, 1000, large_x, 2000, large_y);
		struct fw24 raw = send_large(kobjrt_id(obj), kobjrt_sel(fw_large), 1000, large_x,
					     2000, large_y);

		KUNIT_EXPECT_EQ(test, fw_many(obj, 1, -2, 3, 4, 5, 6, 7, -8, 9, 10),
				100 + 1 - 4 + 9 + 20 + 35 + 66 + 91 - 136 + 171 + 230);
		KUNIT_EXPECT_EQ(test, small.a, 102);
		KUNIT_EXPECT_EQ(test, small.b, 1);
		KUNIT_EXPECT_EQ(test, pair.a, 7631);
		KUNIT_EXPECT_EQ(test, pair.b, 8642);
		KUNIT_EXPECT_MEMEQ(test, &large, &large_result, sizeof(large));
		KUNIT_EXPECT_MEMEQ(test, &raw, &large_result, sizeof(raw));
	}
}

static void arguments_survive_targets(struct kunit *test)
{
	struct fw_relay *inner = new_relay(test, new_real(test));

	expect_arguments_survive(test, &new_relay(test, &inner->obj)->obj);
}

static void arguments_survive_invocations(struct kunit *test)
{
	struct fw_proxy *inner = new_proxy(test, new_real(test));

	expect_arguments_survive(test, &new_relay(test, &new_proxy(test, &inner->obj)->obj)->obj);
	KUNIT_EXPECT_EQ(test, inner->invocations, 10);
}

static BOOL borrow_method(Class self, SEL _cmd, SEL sel)
{
	Method method = class_getInstanceMethod(kobjrt_class(fw_real), sel);

	return class_addMethod(self, sel, method_getImplementation(method),
			       method_getTypeEncoding(method));
}

static void arguments_survive_resolvers(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "fw_borrower");
	struct fw_real *obj = (void *)class_createInstance(cls, sizeof(obj->bias));

	test_release_later(test, kobjrt_id(obj));
	obj->bias = 100;
	test_add_method(test, object_getClass((id)cls), S("resolveInstanceMethod:"), borrow_method,
			NULL);
	expect_arguments_survive(test, &obj->obj);
}

/* Copy every value out and into a new invocation, send that twice, and copy back. */
static void rebuild(struct fw_proxy *self, struct kobjrt_invocation *invocation)
{
	struct kobjrt_signature *sig = kobjrt_invocation_signature(invocation);
	struct kobjrt_invocation *fresh = kobjrt_invocation_new(sig, GFP_KERNEL);
	struct kunit *test = self->test;
	struct fw24 value;
	unsigned int i;
	size_t size;

	for (i = 0; i < kobjrt_signature_count(sig); i++) {
		size = kobjrt_signature_argument_size(sig, i);
		KUNIT_EXPECT_EQ(test, 0,
				kobjrt_invocation_get_argument(invocation, i, &value, size));
		KUNIT_EXPECT_EQ(test, kobjrt_invocation_set_argument(fresh, i, &value, size), 0);
	}
	for (i = 0; i < 2; i++)
		KUNIT_EXPECT_EQ(test, kobjrt_invocation_invoke(fresh, kobjrt_id(self->next)), 0);
	size = kobjrt_signature_result_size(sig);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_get_result(fresh, &value, size), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_set_result(invocation, &value, size), 0);
	kobjrt_invocation_release(fresh);
}

static void arguments_survive_rebuilding(struct kunit *test)
{
	struct fw_proxy *proxy = new_proxy(test, new_real(test));

	proxy->handle = rebuild;
	expect_arguments_survive(test, &proxy->obj);
}

static void change_message(struct fw_proxy *self, struct kobjrt_invocation *invocation)
{
	struct kobjrt_signature *sig = kobjrt_invocation_signature(invocation);
	struct kunit *test = self->test;
	s8 amount = -5;
	long wide;

	KUNIT_EXPECT_PTR_EQ(test, kobjrt_invocation_target(invocation), kobjrt_id(self));
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_invocation_selector(invocation), kobjrt_sel(fw_add));
	KUNIT_EXPECT_STREQ(test, kobjrt_signature_result_type(sig), "i");
	KUNIT_EXPECT_STREQ(test, kobjrt_signature_argument_type(sig, 1), ":");
	KUNIT_EXPECT_STREQ(test, kobjrt_signature_argument_type(sig, 2), "c");
	KUNIT_EXPECT_NULL(test, kobjrt_signature_argument_type(sig, 3));
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_get_argument(invocation, 2, &wide, 8), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_set_argument(invocation, 3, &amount, 1), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_set_result(invocation, &amount, 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_invoke(invocation, nil), -ENODEV);

	kobjrt_invocation_set_selector(invocation, kobjrt_sel(fw_large));
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_invoke(invocation, kobjrt_id(self->next)), -EINVAL);

	kobjrt_invocation_set_selector(invocation, kobjrt_sel(fw_subtract));
	KUNIT_EXPECT_EQ(test,
			kobjrt_invocation_set_argument(invocation, 2, &amount, sizeof(amount)), 0);
	kobjrt_invocation_set_target(invocation, kobjrt_id(self->next));
	KUNIT_EXPECT_EQ(test, 0,
			kobjrt_invocation_invoke(invocation, kobjrt_invocation_target(invocation)));
}

static void invocations_can_be_changed(struct kunit *test)
{
	struct fw_proxy *proxy = new_proxy(test, new_real(test));

	proxy->handle = change_message;
	KUNIT_EXPECT_EQ(test, fw_add(&proxy->obj, 1), 105);
}

static void double_by_message(struct fw_proxy *self, struct kobjrt_invocation *invocation)
{
	id obj = (id)invocation;
	int result;
	s8 amount;

	KUNIT_EXPECT_EQ(self->test,
			send_long(send_id(obj, S("methodSignature")), S("numberOfArguments")), 3);
	send_indexed(obj, S("getArgument:atIndex:"), &amount, 2);
	amount *= 2;
	send_indexed(obj, S("setArgument:atIndex:"), &amount, 2);
	send_pointer(obj, S("invokeWithTarget:"), self->next);
	send_pointer(obj, S("getReturnValue:"), &result);
	result *= 2;
	send_pointer(obj, S("setReturnValue:"), &result);
}

static void invocations_are_objects(struct kunit *test)
{
	struct fw_proxy *proxy = new_proxy(test, new_real(test));

	proxy->handle = double_by_message;
	KUNIT_EXPECT_EQ(test, fw_add(&proxy->obj, 3), 212);
}

static void keep(struct fw_proxy *self, struct kobjrt_invocation *invocation)
{
	self->kept = kobjrt_invocation_keep(invocation, GFP_KERNEL);
}

static void keep_by_retaining(struct fw_proxy *self, struct kobjrt_invocation *invocation)
{
	self->kept = (void *)objc_retain((id)invocation);
}

static void kept_invocations_outlive_the_send(struct kunit *test)
{
	struct kobjrt_object *real = new_real(test), *argument = new_real(test);
	struct fw_proxy *proxy = new_proxy(test, real);
	struct fw24 large;
	id result;

	proxy->handle = keep;
	KUNIT_EXPECT_EQ(test, fw_large(&proxy->obj, 1000, large_x, 2000, large_y).c, 9);
	fw_large(real, 0, large_y, 0, large_y);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_invoke(proxy->kept, kobjrt_id(real)), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_get_result(proxy->kept, &large, sizeof(large)), 0);
	KUNIT_EXPECT_MEMEQ(test, &large, &large_result, sizeof(large));
	kobjrt_invocation_release(proxy->kept);

	proxy->handle = keep_by_retaining;
	fw_second(&proxy->obj, NULL, argument);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(argument), S("retainCount")), 2);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(proxy), S("retainCount")), 2);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_invoke(proxy->kept, kobjrt_id(real)), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_invocation_get_result(proxy->kept, &result, sizeof(result)),
			0);
	KUNIT_EXPECT_PTR_EQ(test, result, kobjrt_id(argument));
	kobjrt_invocation_release(proxy->kept);
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(argument), S("retainCount")), 1);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(proxy), S("retainCount")), 1);
}

static bool try_to_keep(struct kunit *test, void *invocation)
{
	struct kobjrt_invocation *copy;
	id target = kobjrt_invocation_target(invocation);

	test_start_failing();
	copy = kobjrt_invocation_keep(invocation, GFP_KERNEL);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, send_long(target, S("retainCount")), IS_ERR(copy) ? 1 : 2);
	kobjrt_invocation_release(copy);
	return !IS_ERR(copy);
}

static void keeping_can_fail(struct kunit *test)
{
	struct kobjrt_invocation *invocation;

	invocation = kobjrt_invocation_new(kobjrt_signature_get("v@:"), GFP_KERNEL);
	test_release_later(test, (id)invocation);
	kobjrt_invocation_set_target(invocation, kobjrt_id(new_real(test)));
	KUNIT_EXPECT_EQ(test, test_fail_each_allocation(test, try_to_keep, invocation), 1);
}

static void ignore(struct fw_proxy *self, struct kobjrt_invocation *invocation)
{
}

static void result_starts_as_unhandled(struct kunit *test)
{
	struct fw_proxy *proxy = new_proxy(test, NULL);
	struct fw24 raw;

	proxy->handle = ignore;
	KUNIT_EXPECT_EQ(test, fw_missing(&proxy->obj), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, send_int(kobjrt_id(proxy), kobjrt_sel(fw_missing)), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, PTR_ERR(fw_optional(&proxy->obj)), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, fw_large(&proxy->obj, 0, large_x, 0, large_y).b, 8);
	raw = send_large(kobjrt_id(proxy), kobjrt_sel(fw_large), 0, large_x, 0, large_y);
	KUNIT_EXPECT_EQ(test, raw.a | raw.b | raw.c, 0);
	KUNIT_EXPECT_EQ(test, proxy->invocations, 5);
	KUNIT_EXPECT_NULL(test, proxy->unrecognised);
}

static void defaults_survive_forwarding(struct kunit *test)
{
	struct kobjrt_object *real = new_real(test);

	KUNIT_EXPECT_EQ(test, PTR_ERR(fw_optional(&new_relay(test, real)->obj)), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, PTR_ERR(fw_optional(&new_proxy(test, real)->obj)), -EOPNOTSUPP);
}

static void without_signature_nothing_is_recognised(struct kunit *test)
{
	struct fw_proxy *proxy = new_proxy(test, NULL);

	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(proxy), S("fw_undeclared")), 0);
	KUNIT_EXPECT_EQ(test, proxy->invocations, 0);
	KUNIT_EXPECT_PTR_EQ(test, proxy->unrecognised, S("fw_undeclared"));
}

static void wrong_signature_is_refused(struct kunit *test)
{
	struct fw_proxy *proxy = new_proxy(test, new_real(test));

	proxy->signature = kobjrt_signature_get(kobjrt_types(fw_large));
	KUNIT_EXPECT_EQ(test, fw_add(&proxy->obj, 1), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, proxy->invocations, 0);
}

static void cycles_end_in_an_error(struct kunit *test)
{
	struct fw_relay *a = new_relay(test, NULL), *b = new_relay(test, &a->obj);
	struct fw_proxy *proxy = new_proxy(test, NULL);

	a->next = &b->obj;
	KUNIT_EXPECT_EQ(test, fw_missing(&a->obj), -EOPNOTSUPP);
	a->next = &a->obj;
	KUNIT_EXPECT_EQ(test, fw_missing(&a->obj), -EOPNOTSUPP);

	proxy->signature = kobjrt_signature_get(kobjrt_types(fw_large));
	proxy->next = &proxy->obj;
	KUNIT_EXPECT_EQ(test, fw_large(&proxy->obj, 0, large_x, 0, large_y).a, 7);
	KUNIT_EXPECT_EQ(test, proxy->invocations, KOBJRT_MAX_FORWARDING_DEPTH);
}

static void unanswered_super_send_forwards(struct kunit *test)
{
	struct fw_relay *relay = new_relay(test, new_real(test));
	struct objc_super start = { kobjrt_id(relay), kobjrt_class(fw_relay) };

	KUNIT_EXPECT_EQ(test, send_amount_super(&start, kobjrt_sel(fw_add), 4), 104);
}

static __used noinline __nocfi int call_imp(IMP imp, id self, SEL sel, s8 amount)
{
	return ((kobjrt_imp__fw_add *)imp)(self, sel, amount);
}

ANNOTATE_NOCFI_SYM(call_imp);

static void forward_imp_forwards(struct kunit *test)
{
	struct fw_relay *relay = new_relay(test, new_real(test));
	IMP imp = class_getMethodImplementation(kobjrt_class(fw_relay), kobjrt_sel(fw_add));
	Class cls = test_class(test, kobjrt_class(fw_relay), "fw_hooked");
	struct fw_relay *hooked = (void *)test_instance(test, cls);

	KUNIT_EXPECT_PTR_EQ(test, imp, (IMP)_objc_msgForward);
	KUNIT_EXPECT_EQ(test, call_imp(imp, kobjrt_id(relay), kobjrt_sel(fw_add), 2), 102);
	KUNIT_EXPECT_EQ(test, call_imp(imp, nil, kobjrt_sel(fw_add), 2), 0);

	hooked->next = relay->next;
	test_add_method(test, cls, S("hash"), imp, NULL);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(hooked), S("hash")), (long)relay->next);
}

static void proxies_forward_questions(struct kunit *test)
{
	id proxy = kobjrt_id(new_proxy(test, new_real(test)));

	KUNIT_EXPECT_NULL(test, class_getSuperclass(kobjrt_class(NSProxy)));
	KUNIT_EXPECT_TRUE(test, send_ask(proxy, S("isKindOfClass:"), kobjrt_class(fw_real)));
	KUNIT_EXPECT_TRUE(test, send_ask(proxy, S("respondsToSelector:"), kobjrt_sel(fw_add)));
	KUNIT_EXPECT_TRUE(test, send_ask(proxy, S("isProxy"), NULL));
	KUNIT_EXPECT_FALSE(test, kobjrt_is_kind_of(proxy, kobjrt_class(NSObject)));
}

static void perform_selector(struct kunit *test)
{
	id real = kobjrt_id(new_real(test)), other = kobjrt_id(new_real(test));
	SEL with_two = S("performSelector:withObject:withObject:");
	SEL second = kobjrt_sel(fw_second);

	KUNIT_EXPECT_PTR_EQ(test, send_perform(real, S("performSelector:"), S("self"), nil, nil),
			    real);
	KUNIT_EXPECT_PTR_EQ(test, send_perform(real, with_two, second, nil, other), other);
	KUNIT_EXPECT_NULL(test, send_perform(real, S("performSelector:withObject:"), second,
					     other, other));
	KUNIT_EXPECT_NULL(test, send_perform(real, with_two, kobjrt_sel(fw_large), nil, nil));
}

struct forwarded_send {
	struct kobjrt_object *obj;
	int result;
};

static void send_add(void *arg)
{
	struct forwarded_send *send = arg;

	send->result = fw_add(send->obj, 1);
}

static bool try_to_forward(struct kunit *test, void *send)
{
	test_start_failing();
	send_add(send);
	test_stop_failing();
	return ((struct forwarded_send *)send)->result == 101;
}

static void forwarding_works_anywhere_without_memory(struct kunit *test)
{
	struct fw_relay *relay = new_relay(test, &new_proxy(test, new_real(test))->obj);
	struct forwarded_send send = { &relay->obj };
	int context;

	test_expect_no_allocation(test, try_to_forward, &send);
	for (context = 0; context < TEST_CONTEXTS; context++) {
		send.result = 0;
		test_run_in(test, context, send_add, &send);
		KUNIT_EXPECT_EQ(test, send.result, 101);
	}
}

static void signatures_and_invocations_refuse_alloc(struct kunit *test)
{
	static const char *const names[] = { "NSInvocation", "NSMethodSignature" };

	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		Class cls = objc_getClass(names[i]);

		KUNIT_EXPECT_NOT_NULL(test, cls);
		KUNIT_EXPECT_NULL(test, send_id((id)cls, S("alloc")));
		kobjrt_class_put(cls);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(arguments_survive_resolvers),
	KUNIT_CASE(arguments_survive_targets),
	KUNIT_CASE(arguments_survive_invocations),
	KUNIT_CASE(arguments_survive_rebuilding),
	KUNIT_CASE(invocations_can_be_changed),
	KUNIT_CASE(invocations_are_objects),
	KUNIT_CASE(signatures_and_invocations_refuse_alloc),
	KUNIT_CASE(kept_invocations_outlive_the_send),
	KUNIT_CASE(keeping_can_fail),
	KUNIT_CASE(result_starts_as_unhandled),
	KUNIT_CASE(defaults_survive_forwarding),
	KUNIT_CASE(without_signature_nothing_is_recognised),
	KUNIT_CASE(wrong_signature_is_refused),
	KUNIT_CASE(cycles_end_in_an_error),
	KUNIT_CASE(unanswered_super_send_forwards),
	KUNIT_CASE(forward_imp_forwards),
	KUNIT_CASE(proxies_forward_questions),
	KUNIT_CASE(perform_selector),
	KUNIT_CASE(forwarding_works_anywhere_without_memory),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-forwarding", .test_cases = cases };
kunit_test_suite(suite);
