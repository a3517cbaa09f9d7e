// SPDX-License-Identifier: GPL-2.0-only
/* The typed layer, used as a driver would use it. */

#include "support.h"

struct typed_bus {
	struct kobjrt_object obj;
	int speed;
	gfp_t gfp;
};

struct typed_i2c {
	struct typed_bus bus;
	int speed_at_init;
};

struct typed_smbus {
	struct typed_i2c i2c;
};

struct typed_range { long first, last, step; };

KOBJRT_DECLARE_CLASS(typed_bus, NSObject);
KOBJRT_DECLARE_CLASS(typed_i2c, typed_bus);
KOBJRT_DECLARE_CLASS(typed_smbus, typed_i2c);

#define NO_RANGE ((struct typed_range){ -1, -2, -3 })

/* Only typed_i2c has methods for these. */
KOBJRT_SELECTOR_ERRNO(typed_bus, typed_set_speed, KOBJRT_SLEEPS, int, speed);
KOBJRT_SELECTOR_POINTER(typed_bus, typed_name, KOBJRT_ATOMIC, const char *);
KOBJRT_SELECTOR_VALUE(typed_bus, typed_width, KOBJRT_OPTIONAL, s8, -8);
KOBJRT_SELECTOR_VALUE(typed_bus, typed_range, KOBJRT_ATOMIC, struct typed_range, NO_RANGE);
KOBJRT_SELECTOR_VOID(typed_bus, typed_count, KOBJRT_ATOMIC, int *, counter);

KOBJRT_SELECTOR_VALUE(typed_bus, typed_digits, KOBJRT_ATOMIC, int, 0, int, start);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(typed_bus), typed_class_digits, KOBJRT_ATOMIC, int, -1,
		      Class *, receiver);
KOBJRT_SELECTOR_NAMED(NSObject, typed_is_equal, "isEqual:", KOBJRT_ATOMIC, BOOL, NO, id, other);

static int bus_error, i2c_error, dealloc_digits;

KOBJRT_INIT(typed_bus)
{
	self->speed = 100;
	self->gfp = gfp;
	return bus_error;
}

KOBJRT_DEALLOC(typed_bus)
{
	dealloc_digits = dealloc_digits * 10 + 1;
}

KOBJRT_METHOD(typed_bus, typed_digits, int, start)
{
	return start * 10 + 1;
}

KOBJRT_CLASS_METHOD(typed_bus, typed_class_digits, Class *, receiver)
{
	*receiver = self;
	return 1;
}

KOBJRT_INIT(typed_i2c)
{
	self->speed_at_init = self->bus.speed;
	return i2c_error;
}

KOBJRT_DEALLOC(typed_i2c)
{
	dealloc_digits = dealloc_digits * 10 + 2;
}

KOBJRT_METHOD(typed_i2c, typed_set_speed, int, speed)
{
	if (speed > 400)
		return -ERANGE;
	self->bus.speed = speed;
	return 0;
}

KOBJRT_METHOD(typed_i2c, typed_name)
{
	return sel_getName(_cmd);
}

KOBJRT_METHOD(typed_i2c, typed_width)
{
	return kobjrt_super(typed_width) + 9;
}

KOBJRT_METHOD(typed_i2c, typed_range)
{
	struct typed_range range = kobjrt_super(typed_range);

	range.last = self->bus.speed;
	return range;
}

KOBJRT_METHOD(typed_i2c, typed_count, int *, counter)
{
	++*counter;
}

KOBJRT_METHOD(typed_i2c, typed_digits, int, start)
{
	return kobjrt_super(typed_digits, start) * 10 + 2;
}

KOBJRT_METHOD(typed_smbus, typed_digits, int, start)
{
	return kobjrt_super(typed_digits, start) * 10 + 3;
}

KOBJRT_CLASS_METHOD(typed_smbus, typed_class_digits, Class *, receiver)
{
	return kobjrt_super(typed_class_digits, receiver) * 10 + 3;
}

KOBJRT_DEFINE_CLASS(typed_bus, KOBJRT_METHODS(init, dealloc, typed_digits),
		    KOBJRT_CLASS_METHODS(typed_class_digits));
KOBJRT_DEFINE_CLASS(typed_i2c,
		    KOBJRT_METHODS(typed_digits, typed_count, typed_range, typed_width,
				   typed_name, typed_set_speed, dealloc, init));
KOBJRT_DEFINE_CLASS(typed_smbus, KOBJRT_CLASS_METHODS(typed_class_digits),
		    KOBJRT_METHODS(typed_digits));
/* A subclass may come before its superclass. */
KOBJRT_MODULE_CLASSES(typed_smbus, typed_bus, typed_i2c);

static int reset(struct kunit *test)
{
	bus_error = 0;
	i2c_error = 0;
	dealloc_digits = 0;
	return 0;
}

static struct typed_bus *new_bus(struct kunit *test, Class cls)
{
	struct typed_bus *bus = kobjrt_new_subclass(typed_bus, cls, GFP_KERNEL);

	test_release_later(test, kobjrt_id(bus));
	return bus;
}

static void expect_range(struct kunit *test, struct typed_bus *bus, long last)
{
	struct typed_range range = typed_range(bus);

	KUNIT_EXPECT_EQ(test, range.first, -1);
	KUNIT_EXPECT_EQ(test, range.last, last);
	KUNIT_EXPECT_EQ(test, range.step, -3);
}

static void results_of_methods(struct kunit *test)
{
	struct typed_bus *bus = new_bus(test, kobjrt_class(typed_smbus));
	int count = 0;

	for (int warm = 0; warm < 2; warm++) {
		KUNIT_EXPECT_EQ(test, typed_set_speed(bus, 400), 0);
		KUNIT_EXPECT_EQ(test, typed_set_speed(bus, 401), -ERANGE);
		KUNIT_EXPECT_STREQ(test, typed_name(bus), "typed_name");
		KUNIT_EXPECT_EQ(test, typed_width(bus), 1);
		expect_range(test, bus, 400);
		typed_count(bus, &count);
	}
	KUNIT_EXPECT_EQ(test, count, 2);
	KUNIT_EXPECT_TRUE(test, typed_is_equal(&bus->obj, kobjrt_id(bus)));
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(bus, typed_width));
}

static void expect_no_method(struct kunit *test, struct typed_bus *bus, int err)
{
	int count = 0;

	for (int warm = 0; warm < 2; warm++) {
		KUNIT_EXPECT_EQ(test, typed_set_speed(bus, 1), err);
		KUNIT_EXPECT_EQ(test, PTR_ERR(typed_name(bus)), err);
		KUNIT_EXPECT_EQ(test, typed_width(bus), -8);
		expect_range(test, bus, -2);
		typed_count(bus, &count);
	}
	KUNIT_EXPECT_EQ(test, count, 0);
	KUNIT_EXPECT_FALSE(test, kobjrt_responds(bus, typed_width));
}

static void results_without_a_receiver(struct kunit *test)
{
	expect_no_method(test, NULL, -ENODEV);
	expect_no_method(test, ERR_PTR(-EPERM), -ENODEV);
	expect_no_method(test, ERR_PTR(-MAX_ERRNO), -ENODEV);
}

static void results_without_a_method(struct kunit *test)
{
	expect_no_method(test, new_bus(test, kobjrt_class(typed_bus)), -EOPNOTSUPP);
}

static void super_climbs_from_the_methods_class(struct kunit *test)
{
	Class leaf = test_class(test, kobjrt_class(typed_smbus), "typed_leaf");

	KUNIT_EXPECT_EQ(test, typed_digits(new_bus(test, leaf), 9), 9123);
	KUNIT_EXPECT_EQ(test, typed_digits(new_bus(test, kobjrt_class(typed_i2c)), 9), 912);
}

static void class_methods(struct kunit *test)
{
	Class receiver = Nil;

	KUNIT_EXPECT_EQ(test, typed_class_digits(Nil, &receiver), -1);
	KUNIT_EXPECT_EQ(test, typed_class_digits(kobjrt_class(typed_i2c), &receiver), 1);
	KUNIT_EXPECT_PTR_EQ(test, receiver, kobjrt_class(typed_i2c));
	KUNIT_EXPECT_EQ(test, typed_class_digits(kobjrt_class(typed_smbus), &receiver), 13);
	KUNIT_EXPECT_PTR_EQ(test, receiver, kobjrt_class(typed_smbus));
}

/* Its kCFI type is not the selector's. */
static int raw_digits(struct typed_bus *self, SEL _cmd, int start)
{
	return start * 10 + 7;
}

static void raw_method_answers_typed_sends(struct kunit *test)
{
	Method digits = class_getInstanceMethod(kobjrt_class(typed_bus), S("typed_digits:"));
	struct typed_bus *smbus = new_bus(test, kobjrt_class(typed_smbus));
	struct typed_bus *bus = new_bus(test, kobjrt_class(typed_bus));
	IMP old;

	KUNIT_EXPECT_EQ(test, typed_digits(smbus, 9), 9123);
	old = method_setImplementation(digits, raw_digits);
	for (int warm = 0; warm < 2; warm++) {
		KUNIT_EXPECT_EQ(test, typed_digits(bus, 9), 97);
		KUNIT_EXPECT_EQ(test, typed_digits(smbus, 9), 9723);
	}
	KUNIT_ASSERT_NOT_NULL(test, method_setImplementation(digits, old));
	KUNIT_EXPECT_EQ(test, typed_digits(smbus, 9), 9123);
	KUNIT_EXPECT_FALSE(test, class_addMethod(kobjrt_class(typed_bus), kobjrt_sel(typed_width),
						 return_1, "q@:"));
}

static void init_runs_downwards_and_dealloc_upwards(struct kunit *test)
{
	struct typed_i2c *i2c = kobjrt_new(typed_i2c, GFP_NOWAIT);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, i2c);
	KUNIT_EXPECT_EQ(test, i2c->speed_at_init, 100);
	KUNIT_EXPECT_TRUE(test, i2c->bus.gfp == GFP_NOWAIT);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_retain(i2c), i2c);
	kobjrt_release_sync(i2c);
	KUNIT_EXPECT_EQ(test, dealloc_digits, 0);
	kobjrt_release_sync(i2c);
	KUNIT_EXPECT_EQ(test, dealloc_digits, 21);
	KUNIT_EXPECT_TRUE(test, new_bus(test, kobjrt_class(typed_smbus))->gfp == GFP_KERNEL);
}

static void init_returns_an_errno(struct kunit *test)
{
	i2c_error = -EIO;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_new(typed_smbus, GFP_KERNEL)), -EIO);
	KUNIT_EXPECT_EQ(test, dealloc_digits, 21);
	bus_error = -EPROBE_DEFER;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_new(typed_smbus, GFP_KERNEL)), -EPROBE_DEFER);
	KUNIT_EXPECT_EQ(test, dealloc_digits, 2121);
	bus_error = 1;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_new(typed_bus, GFP_KERNEL)), -EINVAL);
	KUNIT_EXPECT_NULL(test, send_id((id)kobjrt_class(typed_bus), S("new")));
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_EQ(test, dealloc_digits, 212111);
}

static void casts(struct kunit *test)
{
	struct typed_bus *bus = new_bus(test, kobjrt_class(typed_i2c)), *nobody = ERR_PTR(-EIO);
	struct typed_i2c *i2c = kobjrt_cast(typed_i2c, bus);
	/* This must compile without a warning about braces. */
	struct objc_super start = { kobjrt_id(i2c), Nil };

	KUNIT_EXPECT_PTR_EQ(test, i2c, container_of(bus, struct typed_i2c, bus));
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_upcast(typed_bus, i2c), bus);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_cast(NSObject, start.receiver), &bus->obj);
	KUNIT_EXPECT_NULL(test, kobjrt_cast(typed_smbus, bus));
	KUNIT_EXPECT_NULL(test, kobjrt_cast(typed_bus, nobody));
}

static void new_subclass_checks_the_class(struct kunit *test)
{
	const Class unfit[] = {
		Nil, kobjrt_class(typed_bus), object_getClass((id)kobjrt_class(typed_i2c)),
		test_unregistered_class(test, kobjrt_class(typed_i2c), "typed_late"),
	};

	for (int i = 0; i < ARRAY_SIZE(unfit); i++)
		KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_new_subclass(typed_i2c, unfit[i], GFP_KERNEL)),
				-EINVAL);
}

static bool try_new(struct kunit *test, void *unused)
{
	struct typed_i2c *i2c;

	dealloc_digits = 0;
	test_start_failing();
	i2c = kobjrt_new(typed_i2c, GFP_KERNEL);
	test_stop_failing();
	if (IS_ERR(i2c))
		KUNIT_EXPECT_EQ(test, PTR_ERR(i2c), -ENOMEM);
	kobjrt_release_sync(i2c);
	KUNIT_EXPECT_EQ(test, dealloc_digits, IS_ERR(i2c) ? 0 : 21);
	return !IS_ERR(i2c);
}

static void out_of_memory(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, test_fail_each_allocation(test, try_new, NULL), 1);
}

enum typed_mode { TYPED_OFF, TYPED_ON };
struct typed_five { int words[5]; };
union typed_either { u16 half; u8 bytes[6]; };
typedef void (*typed_callback)(int);

KOBJRT_SELECTOR_VOID(typed_bus, typed_numbers, KOBJRT_ATOMIC, bool, a, s8, b, u8, c, s16, d,
		     u16, e, int, f, u32, g, long, h, size_t, i, s64, j, u64, k,
		     enum typed_mode, l);
KOBJRT_SELECTOR_POINTER(typed_bus, typed_pointers, KOBJRT_ATOMIC, id, Class, a, SEL, b,
			char *, c, const char *, d, u32 *, e, void *, f, struct device *, g,
			typed_callback, h, struct kobjrt_object *, i);
KOBJRT_SELECTOR_VALUE(typed_bus, typed_structs, KOBJRT_ATOMIC, struct typed_range, NO_RANGE,
		      struct typed_five, a, union typed_either, b);

static void expect_encoding(struct kunit *test, SEL sel, const char *types, const char *want)
{
	Class cls = test->priv;

	KUNIT_EXPECT_TRUE(test, class_addMethod(cls, sel, return_1, types));
	KUNIT_EXPECT_STREQ(test, method_getTypeEncoding(class_getInstanceMethod(cls, sel)) ?: "",
			   want);
}

#define EXPECT_ENCODING(sender, want) \
	expect_encoding(test, kobjrt_sel(sender), kobjrt_types(sender), want)

static void encodings(struct kunit *test)
{
	test->priv = test_class(test, kobjrt_class(typed_bus), "typed_encoded");
	EXPECT_ENCODING(typed_set_speed, "i@:i");
	EXPECT_ENCODING(typed_numbers, "v@:BcCsSiIqQqQI");
	EXPECT_ENCODING(typed_pointers, "@@:#:*r*^I^v^v^v@");
	EXPECT_ENCODING(typed_structs, "{?=[3Q]}@:{?=[5I]}{?=[3S]}");
	KUNIT_EXPECT_STREQ(test, sel_getName(kobjrt_sel(typed_structs)), "typed_structs::");
}

static struct kunit_case cases[] = {
	KUNIT_CASE(results_of_methods),
	KUNIT_CASE(results_without_a_receiver),
	KUNIT_CASE(results_without_a_method),
	KUNIT_CASE(super_climbs_from_the_methods_class),
	KUNIT_CASE(class_methods),
	KUNIT_CASE(raw_method_answers_typed_sends),
	KUNIT_CASE(init_runs_downwards_and_dealloc_upwards),
	KUNIT_CASE(init_returns_an_errno),
	KUNIT_CASE(casts),
	KUNIT_CASE(new_subclass_checks_the_class),
	KUNIT_CASE(out_of_memory),
	KUNIT_CASE(encodings),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-typed", .init = reset, .test_cases = cases };
kunit_test_suite(suite);
