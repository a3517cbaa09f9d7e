// SPDX-License-Identifier: GPL-2.0-only
/* Ivars: declared in C, and added at run time. */

#include "support.h"

enum ivar_mode { IVAR_IDLE, IVAR_BUSY };

struct ivar_base {
	struct kobjrt_object obj;
	id peer;
	u8 last;	/* tail padding follows */
};

struct ivar_every {
	struct ivar_base base;
	bool flag;
	s16 small;
	enum ivar_mode mode;
	const char *text;
	void __iomem *regs;
	int (*callback)(void);
	SEL action;
	u8 mac[6];
	u32 *pointers[12];
	u16 grid[3][5];
	struct { u32 a, b, c; } triple;
	union { u64 word; u8 bytes[24]; } either[2];
	u8 large[100003];
	struct { u8 byte; } __aligned(16) wide;
};

KOBJRT_DECLARE_CLASS(ivar_base, NSObject);
KOBJRT_DECLARE_CLASS(ivar_every, ivar_base);
KOBJRT_DEFINE_CLASS(ivar_base, KOBJRT_IVARS(peer, last));
KOBJRT_DEFINE_CLASS(ivar_every, KOBJRT_IVARS(flag, small, mode, text, regs, callback, action, mac,
					     pointers, grid, triple, either, large, wide));
KOBJRT_MODULE_CLASSES(ivar_base, ivar_every);

#define EXPECTED(member, type) \
	{ #member, type, offsetof(struct ivar_every, member), \
	  sizeof_field(struct ivar_every, member) }

static void types_come_from_the_members(struct kunit *test)
{
	static const struct {
		const char *name, *type;
		size_t offset, size;
	} expected[] = {
		EXPECTED(flag, "B"), EXPECTED(small, "s"), EXPECTED(mode, "I"),
		EXPECTED(text, "r*"), EXPECTED(regs, "^v"), EXPECTED(callback, "^v"),
		EXPECTED(action, ":"), EXPECTED(mac, "[6C]"), EXPECTED(pointers, "[12^I]"),
		EXPECTED(grid, "[3{?=[5S]}]"), EXPECTED(triple, "{?=[3I]}"),
		EXPECTED(either, "[2{?=[3Q]}]"), EXPECTED(large, "[100003C]"),
		EXPECTED(wide, "{?=[2Q]}"),
	};
	unsigned int i, count;
	Ivar *ivars = test_keep(test, class_copyIvarList(kobjrt_class(ivar_every), &count));
	size_t size = 0;

	KUNIT_ASSERT_EQ(test, count, ARRAY_SIZE(expected));
	KUNIT_EXPECT_NULL(test, ivars[count]);
	for (i = 0; i < count; i++) {
		KUNIT_EXPECT_STREQ(test, ivar_getName(ivars[i]), expected[i].name);
		KUNIT_EXPECT_STREQ(test, ivar_getTypeEncoding(ivars[i]), expected[i].type);
		KUNIT_EXPECT_EQ(test, ivar_getOffset(ivars[i]), expected[i].offset);
		KUNIT_EXPECT_EQ(test,
				kobjrt_encoding_layout(ivar_getTypeEncoding(ivars[i]), &size, NULL),
				0);
		KUNIT_EXPECT_EQ(test, size, expected[i].size);
	}
}

static ptrdiff_t offset_of(Class cls, const char *name)
{
	return ivar_getOffset(class_getInstanceVariable(cls, name));
}

static void ivars_are_inherited_and_can_be_shadowed(struct kunit *test)
{
	Class base = kobjrt_class(ivar_base);
	Class cls = test_unregistered_class(test, base, "ivar_shadow");

	KUNIT_EXPECT_EQ(test, offset_of(cls, "last"), offsetof(struct ivar_base, last));
	KUNIT_EXPECT_NULL(test, class_getInstanceVariable(base, "flag"));
	KUNIT_EXPECT_NULL(test, class_getInstanceVariable(base, "ivar_never_named"));
	KUNIT_EXPECT_NULL(test, class_getInstanceVariable(object_getClass((id)base), "last"));
	KUNIT_EXPECT_NULL(test, class_copyIvarList(cls, NULL));

	KUNIT_EXPECT_TRUE(test, class_addIvar(cls, "last", 1, 0, "C"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "last", 1, 0, "C"));
	/* Not in the superclass's tail padding. */
	KUNIT_EXPECT_EQ(test, offset_of(cls, "last"), sizeof(struct ivar_base));
	KUNIT_EXPECT_EQ(test, offset_of(base, "last"), offsetof(struct ivar_base, last));
}

static void added_ivars_are_aligned_and_apart(struct kunit *test)
{
	Class heir, cls = test_unregistered_class(test, Nil, "ivar_root");

	KUNIT_EXPECT_TRUE(test, class_addIvar(cls, "a", 1, 0, "c"));
	KUNIT_EXPECT_TRUE(test, class_addIvar(cls, "b", 4, 2, "i"));
	KUNIT_EXPECT_TRUE(test, class_addIvar(cls, "c", 1, 0, NULL));
	objc_registerClassPair(cls);
	KUNIT_EXPECT_EQ(test, offset_of(cls, "a"), 8);
	KUNIT_EXPECT_EQ(test, offset_of(cls, "b"), 12);
	KUNIT_EXPECT_EQ(test, offset_of(cls, "c"), 16);
	KUNIT_EXPECT_STREQ(test, ivar_getTypeEncoding(class_getInstanceVariable(cls, "c")), "");
	KUNIT_EXPECT_EQ(test, class_getInstanceSize(cls), 24);

	heir = test_unregistered_class(test, cls, "ivar_root_heir");
	KUNIT_EXPECT_TRUE(test, class_addIvar(heir, "d", 1, 0, "c"));
	KUNIT_EXPECT_TRUE(test, class_addIvar(heir, "line", 1, 6, "c"));
	objc_registerClassPair(heir);
	KUNIT_EXPECT_EQ(test, offset_of(heir, "d"), 24);
	KUNIT_EXPECT_EQ(test, ((long)test_instance(test, heir) + offset_of(heir, "line")) % 64, 0);
}

static void bad_ivars_change_nothing(struct kunit *test)
{
	Class cls = test_unregistered_class(test, kobjrt_class(NSObject), "ivar_bad");

	KUNIT_EXPECT_FALSE(test, class_addIvar(Nil, "a", 4, 2, "i"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(object_getClass((id)cls), "a", 4, 2, "i"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(kobjrt_class(ivar_base), "a", 4, 2, "i"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, NULL, 4, 2, "i"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "a", 4, 2, "{open=i"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "a", 4, 2, "@"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "a", 4, 255, "i"));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "a", SIZE_MAX, 0, NULL));
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "a", KOBJRT_MAX_INSTANCE, 0, NULL));
	objc_registerClassPair(cls);
	KUNIT_EXPECT_FALSE(test, class_addIvar(cls, "a", 4, 2, "i"));

	KUNIT_EXPECT_EQ(test, class_getInstanceSize(cls), sizeof(struct kobjrt_object));
	KUNIT_EXPECT_NULL(test, class_copyIvarList(cls, NULL));
}

static void a_class_can_have_thousands(struct kunit *test)
{
	Class cls = test_unregistered_class(test, Nil, "ivar_many");
	unsigned int i, count;
	char name[16];
	Ivar *ivars;

	for (i = 0; i < 2000; i++) {
		snprintf(name, sizeof(name), "ivar_%u", i);
		KUNIT_ASSERT_TRUE(test, class_addIvar(cls, name, 2, 1, "s"));
	}
	ivars = test_keep(test, class_copyIvarList(cls, &count));
	KUNIT_ASSERT_EQ(test, count, 2000);
	for (i = 0; i < count; i++) {
		KUNIT_ASSERT_EQ(test, ivar_getOffset(ivars[i]), 8 + 2 * i);
		KUNIT_ASSERT_PTR_EQ(test, class_getInstanceVariable(cls, ivar_getName(ivars[i])),
				    ivars[i]);
	}
}

static bool try_adding(struct kunit *test, void *unused)
{
	Class cls = test_allocate_class(test, Nil, "ivar_no_memory", 0);
	bool added;

	test_start_failing();
	added = class_addIvar(cls, "ivar_scarce", 8, 3, "q");
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, class_getInstanceSize(cls), added ? 16 : 8);
	KUNIT_EXPECT_EQ(test, offset_of(cls, "ivar_scarce"), added ? 8 : 0);
	if (!added)
		KUNIT_EXPECT_TRUE(test, class_addIvar(cls, "ivar_scarce", 8, 3, "q"));
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
	return added;
}

static void adding_fails_cleanly(struct kunit *test)
{
	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_adding, NULL), 0);
}

static void null_is_tolerated(struct kunit *test)
{
	KUNIT_EXPECT_NULL(test, class_copyIvarList(Nil, NULL));
	KUNIT_EXPECT_NULL(test, class_getInstanceVariable(Nil, "peer"));
	KUNIT_EXPECT_NULL(test, class_getInstanceVariable(kobjrt_class(ivar_base), NULL));
	KUNIT_EXPECT_NULL(test, ivar_getName(NULL));
	KUNIT_EXPECT_NULL(test, ivar_getTypeEncoding(NULL));
	KUNIT_EXPECT_EQ(test, ivar_getOffset(NULL), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(types_come_from_the_members),
	KUNIT_CASE(ivars_are_inherited_and_can_be_shadowed),
	KUNIT_CASE(added_ivars_are_aligned_and_apart),
	KUNIT_CASE(bad_ivars_change_nothing),
	KUNIT_CASE(a_class_can_have_thousands),
	KUNIT_CASE(adding_fails_cleanly),
	KUNIT_CASE(null_is_tolerated),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-ivar", .test_cases = cases };
kunit_test_suite(suite);
