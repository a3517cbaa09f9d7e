// SPDX-License-Identifier: GPL-2.0-only
/* The messages that NSObject answers. */

#include "support.h"

#define NSOBJECT kobjrt_class(NSObject)

id root_send_super(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper);

static int inits, deallocs;

static id count_call(id self, SEL sel)
{
	struct objc_super start = { self, NSOBJECT };

	inits += sel == S("init");
	deallocs += sel == S("dealloc");
	return root_send_super(&start, sel);
}

static void life_cycle(struct kunit *test)
{
	Class person = test_class(test, NSOBJECT, "root_person");
	id obj;

	test_add_method(test, person, S("init"), count_call, NULL);
	test_add_method(test, person, S("dealloc"), count_call, NULL);
	inits = 0;
	deallocs = 0;

	obj = send_id((id)person, S("alloc"));
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), person);
	KUNIT_EXPECT_EQ(test, inits, 0);
	KUNIT_EXPECT_PTR_EQ(test, send_id(obj, S("init")), obj);
	KUNIT_EXPECT_PTR_EQ(test, send_id(obj, S("retain")), obj);
	KUNIT_EXPECT_EQ(test, send_long(obj, S("retainCount")), 2);
	send_void(obj, S("release"));
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_EQ(test, deallocs, 0);
	send_void(obj, S("release"));
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_EQ(test, deallocs, 1);

	test_release_later(test, send_id((id)person, S("new")));
	KUNIT_EXPECT_EQ(test, inits, 2);
}

static void classes_are_immortal(struct kunit *test)
{
	id person = (id)test_class(test, NSOBJECT, "root_person");

	KUNIT_EXPECT_PTR_EQ(test, send_id(person, S("retain")), person);
	KUNIT_EXPECT_PTR_EQ(test, objc_retain(person), person);
	for (int i = 0; i < 3; i++) {
		send_void(person, S("release"));
		objc_release(person);
	}
	send_void(person, S("dealloc"));
	KUNIT_EXPECT_EQ(test, send_long(person, S("retainCount")), -1);
	KUNIT_EXPECT_PTR_EQ(test, send_id(person, S("superclass")), (id)NSOBJECT);
}

static void kind_and_membership(struct kunit *test)
{
	Class person = test_class(test, NSOBJECT, "root_person");
	id object = test_instance(test, NSOBJECT), somebody = test_instance(test, person);
	const struct {
		id obj;
		Class cls;
		bool kind, member;
	} questions[] = {
		{ (id)NSOBJECT, NSOBJECT, true, false },
		{ (id)person, person, false, false },
		{ (id)person, NSOBJECT, true, false },
		{ (id)person, object_getClass((id)person), true, true },
		{ (id)person, object_getClass((id)NSOBJECT), true, false },
		{ object, NSOBJECT, true, true },
		{ object, person, false, false },
		{ somebody, person, true, true },
		{ somebody, NSOBJECT, true, false },
		{ somebody, object_getClass((id)person), false, false },
		{ somebody, kobjrt_class(NSProxy), false, false },
		{ somebody, Nil, false, false },
	};

	for (int i = 0; i < ARRAY_SIZE(questions); i++) {
		id obj = questions[i].obj;
		Class cls = questions[i].cls;

		KUNIT_EXPECT_EQ_MSG(test, send_ask(obj, S("isKindOfClass:"), cls),
				    questions[i].kind, "question %d", i);
		KUNIT_EXPECT_EQ_MSG(test, send_ask(obj, S("isMemberOfClass:"), cls),
				    questions[i].member, "question %d", i);
	}
	KUNIT_EXPECT_TRUE(test, send_ask((id)person, S("isSubclassOfClass:"), NSOBJECT));
	KUNIT_EXPECT_FALSE(test, send_ask((id)NSOBJECT, S("isSubclassOfClass:"), person));
}

static void identity(struct kunit *test)
{
	Class person = test_class(test, NSOBJECT, "root_person");
	id one = test_instance(test, person), other = test_instance(test, person);

	KUNIT_EXPECT_PTR_EQ(test, send_id(one, S("self")), one);
	KUNIT_EXPECT_PTR_EQ(test, send_id(one, S("class")), (id)person);
	KUNIT_EXPECT_PTR_EQ(test, send_id((id)person, S("class")), (id)person);
	KUNIT_EXPECT_PTR_EQ(test, send_id(one, S("superclass")), (id)NSOBJECT);
	KUNIT_EXPECT_NULL(test, send_id((id)NSOBJECT, S("superclass")));
	KUNIT_EXPECT_TRUE(test, send_ask(one, S("isEqual:"), one));
	KUNIT_EXPECT_FALSE(test, send_ask(one, S("isEqual:"), other));
	KUNIT_EXPECT_NE(test, send_long(one, S("hash")), send_long(other, S("hash")));
}

static void responds(struct kunit *test)
{
	Class person = test_class(test, NSOBJECT, "root_person");
	SEL ask = S("respondsToSelector:"), walk = S("root_walk");
	id obj = test_instance(test, person);

	test_add_method(test, person, walk, return_1, "q@:");
	KUNIT_EXPECT_TRUE(test, send_ask(obj, ask, walk));
	KUNIT_EXPECT_FALSE(test, send_ask(obj, ask, S("alloc")));
	KUNIT_EXPECT_FALSE(test, send_ask(obj, ask, NULL));
	KUNIT_EXPECT_FALSE(test, send_ask((id)person, ask, walk));
	KUNIT_EXPECT_TRUE(test, send_ask((id)person, ask, S("alloc")));
	KUNIT_EXPECT_TRUE(test, send_ask((id)person, S("instancesRespondToSelector:"), walk));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(life_cycle),
	KUNIT_CASE(classes_are_immortal),
	KUNIT_CASE(kind_and_membership),
	KUNIT_CASE(identity),
	KUNIT_CASE(responds),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-root", .test_cases = cases };
kunit_test_suite(suite);
