/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stubs, spies and mocks for KUnit tests, from kobjrt-mock.ko.
 *
 *	struct kobjrt_spy *writes = kobjrt_spy(test, nic, nic_write);
 *
 *	kobjrt_stub(test, nic, nic_write);
 *	kobjrt_stub(test, nic, nic_read, BUSY, BUSY, 0);
 *
 *	KUNIT_EXPECT_EQ(test, nic_reset(nic), 0);
 *	KOBJRT_EXPECT_CALLS(test, kobjrt_spy_where(writes, nic_write, reg, COMMAND), 1);
 *
 * The sends may come from any context. Everything here is for the test's own thread, and
 * may sleep. Nothing returns an error: what cannot be done is a failed assertion. All is
 * undone when the test ends, newest first, along with KUnit's other resources.
 */
#ifndef _KOBJRT_MOCK_H
#define _KOBJRT_MOCK_H

#include <kunit/test.h>
#include <kobjrt/hook.h>
#include <kobjrt/protocol.h>
#include <kobjrt/unwind.h>

/* The two ways in which KUnit ends a test's thread: a failed assertion, and a skip. */
#define __kunit_abort(test)		(kobjrt_unwind(), __kunit_abort(test))
#define kunit_try_catch_throw(try)	(kobjrt_unwind(), kunit_try_catch_throw(try))

/* How many calls a spy keeps unless it is told otherwise, and at most. */
#define KOBJRT_SPY_CAPACITY	256
#define KOBJRT_MAX_SPY_CAPACITY	65536

/* Values are numbered as in an invocation, but the result has the selector's place. */
#define KOBJRT_SPY_RECEIVER	0
#define KOBJRT_SPY_RESULT	1

struct kobjrt_stub;
struct kobjrt_spy;

/**
 * kobjrt_stub() - answer an object's sends of a selector in place of its method
 * @test: the test
 * @obj: the object, or a Class for a class method
 * @sender: the selector
 * @...: the result of each send in turn, the last for all the rest; none if it is void
 *
 * The newest stub answers. An optional method need not be there.
 *
 * Context: The test's thread.
 * Return: The stub, for kobjrt_unstub().
 */
#define kobjrt_stub(test, obj, sender, ...)				\
	__KOBJRT_STUB_RESULTS(test, __KOBJRT_ON_OBJECT(obj, sender), sender, __VA_ARGS__)

/**
 * kobjrt_stub_class() - kobjrt_stub() for the sends that reach a class
 * @test: the test
 * @target: the class; KOBJRT_META() of it for a class method
 * @sender: the selector
 * @...: the results
 *
 * Context: The test's thread.
 * Return: The stub.
 */
#define kobjrt_stub_class(test, target, sender, ...)			\
	__KOBJRT_STUB_RESULTS(test, __KOBJRT_ON_CLASS(target, sender), sender, __VA_ARGS__)

/**
 * kobjrt_stub_with() - answer an object's sends with a body
 * @test: the test
 * @obj: the object, or a Class for a class method
 * @name: a KOBJRT_HOOK(), which runs in the sender's context
 * @hook_data: for its body; not on the test's stack, which goes before the stub does
 *
 * Context: The test's thread.
 * Return: The stub.
 */
#define kobjrt_stub_with(test, obj, name, hook_data)			\
	__kobjrt_stub_with(__KOBJRT_SITE(test),				\
			   &__KOBJRT_HOOK_SPEC(name, hook_data,		\
					       .object = __kobjrt_hooked(name, obj)), NULL, NULL)

/**
 * kobjrt_stub_class_with() - kobjrt_stub_with() for the sends that reach a class
 * @test: the test
 * @target: the class; KOBJRT_META() of it for a class method
 * @name: a KOBJRT_HOOK()
 * @hook_data: for its body
 *
 * Context: The test's thread.
 * Return: The stub.
 */
#define kobjrt_stub_class_with(test, target, name, hook_data)		\
	__kobjrt_stub_with(__KOBJRT_SITE(test),				\
			   &__KOBJRT_HOOK_SPEC(name, hook_data,		\
					       .cls = __kobjrt_hooked_class(name, target)), \
			   NULL, NULL)

void kobjrt_unstub(struct kobjrt_stub *stub);

/**
 * kobjrt_spy() - record an object's sends of a selector, whoever answers them
 * @test: the test
 * @obj: the object, or a Class for a class method
 * @sender: the selector
 * @...: how many calls to keep, if not %KOBJRT_SPY_CAPACITY; later ones are only counted
 *
 * A call that is kept retains its receiver, and each argument or result that is declared
 * as an id or a &struct kobjrt_object pointer. For others see kobjrt_spy_retain().
 *
 * Context: The test's thread.
 * Return: The spy.
 */
#define kobjrt_spy(test, obj, sender, ...)				\
	__kobjrt_spy(__KOBJRT_SITE(test), __KOBJRT_ON_OBJECT(obj, sender), \
		     kobjrt_types(sender), __KOBJRT_CAPACITY(0, ##__VA_ARGS__))

/**
 * kobjrt_spy_class() - kobjrt_spy() for the sends that reach a class
 * @test: the test
 * @target: the class; KOBJRT_META() of it for a class method
 * @sender: the selector
 * @...: the capacity, if any
 *
 * Context: The test's thread.
 * Return: The spy.
 */
#define kobjrt_spy_class(test, target, sender, ...)			\
	__kobjrt_spy(__KOBJRT_SITE(test), __KOBJRT_ON_CLASS(target, sender), \
		     kobjrt_types(sender), __KOBJRT_CAPACITY(0, ##__VA_ARGS__))

void kobjrt_spy_stop(struct kobjrt_spy *spy);

/**
 * kobjrt_spy_retain() - have a spy retain an argument that points to a class's struct
 * @spy: the spy, before the calls
 * @sender: its selector
 * @name: the parameter
 *
 * Context: The test's thread.
 */
#define kobjrt_spy_retain(spy, sender, name)				\
({									\
	struct kobjrt_spy *__retainer = (spy);				\
									\
	(void)sizeof(kobjrt_id(__KOBJRT_SPIED(sender, name)));		\
	__kobjrt_spy_retain(__KOBJRT_SITE(NULL), __retainer,		\
			    __KOBJRT_INDEX(__retainer, sender, name));	\
})

/**
 * kobjrt_spy_retain_result() - kobjrt_spy_retain() for the result
 * @spy: the spy, before the calls
 * @sender: its selector
 *
 * Context: The test's thread.
 */
#define kobjrt_spy_retain_result(spy, sender) kobjrt_spy_retain(spy, sender, __result)

/**
 * kobjrt_spy_where() - narrow a spy to the calls that have certain arguments
 * @spy: the spy, which stays as it is
 * @sender: its selector
 * @...: each as "name, value", where the name is a parameter's or "self"
 *
 * Values are compared byte by byte, so a string by its address.
 *
 * Context: The test's thread.
 * Return: A spy that has only those calls, past and future.
 */
#define kobjrt_spy_where(spy, sender, ...)				\
({									\
	typedef struct kobjrt_call__##sender __kobjrt_call;		\
	struct kobjrt_spy *__narrowed = (spy);				\
	SEL __sel = kobjrt_sel(sender);					\
									\
	__KOBJRT_PAIRS(__KOBJRT_NARROW, __VA_ARGS__)			\
	__narrowed;							\
})

/**
 * kobjrt_spy_count() - count the calls that have started
 * @spy: the spy; a narrowed one must have lost no call
 *
 * Context: The test's thread.
 * Return: Their number.
 */
#define kobjrt_spy_count(spy) __kobjrt_spy_count(__KOBJRT_SITE(NULL), spy)

/**
 * kobjrt_spy_call() - read the arguments of a call
 * @spy: the spy
 * @sender: its selector
 * @nth: which call, from 0; the spy must have kept it
 *
 * Context: The test's thread.
 * Return: A pointer to a struct that has "self" and a member for each parameter.
 */
#define kobjrt_spy_call(spy, sender, nth)				\
	((const struct kobjrt_call__##sender *)__KOBJRT_READ(spy, sender, nth, self))

/**
 * kobjrt_spy_result() - read the result of a call
 * @spy: the spy
 * @sender: its selector
 * @nth: which call, from 0; it must have been kept, and have returned
 *
 * Context: The test's thread.
 * Return: As the sender.
 */
#define kobjrt_spy_result(spy, sender, nth)				\
({									\
	static_assert(!__KOBJRT_RETURNS_VOID(sender), #sender " has no result"); \
	*(typeof(&kobjrt_unhandled__##sender))__KOBJRT_READ(spy, sender, nth, __result); \
})

/*
 * Expectations. A failure lists the calls that there were, and the test goes on. The
 * _AT_END forms are checked when the test ends, after what was set up later is undone.
 */
#define KOBJRT_EXPECT_CALLS(test, spy, count)				\
	__kobjrt_expect_calls(__KOBJRT_SITE(test), spy, count, 0)
#define KOBJRT_EXPECT_MIN_CALLS(test, spy, count)			\
	__kobjrt_expect_calls(__KOBJRT_SITE(test), spy, count, __KOBJRT_OR_MORE)
#define KOBJRT_EXPECT_NO_CALLS(test, spy) KOBJRT_EXPECT_CALLS(test, spy, 0)

#define KOBJRT_EXPECT_CALLS_AT_END(test, spy, count)			\
	__kobjrt_expect_calls(__KOBJRT_SITE(test), spy, count, __KOBJRT_AT_END)
#define KOBJRT_EXPECT_MIN_CALLS_AT_END(test, spy, count)		\
	__kobjrt_expect_calls(__KOBJRT_SITE(test), spy, count,		\
			      __KOBJRT_OR_MORE | __KOBJRT_AT_END)
#define KOBJRT_EXPECT_NO_CALLS_AT_END(test, spy) KOBJRT_EXPECT_CALLS_AT_END(test, spy, 0)

/**
 * KOBJRT_EXPECT_ORDER() - expect a call of each of some spies, one after another
 * @test: the test
 * @...: the spies, narrowed or not; one may come more than once
 *
 * What counts is when a call starts. Other calls may come before, between and after.
 *
 * Context: The test's thread.
 */
#define KOBJRT_EXPECT_ORDER(test, ...)		__KOBJRT_ORDER(test, 0, __VA_ARGS__)
#define KOBJRT_EXPECT_ORDER_AT_END(test, ...)	__KOBJRT_ORDER(test, __KOBJRT_AT_END, __VA_ARGS__)

/**
 * KOBJRT_AWAIT_CALLS() - wait for calls that come from elsewhere
 * @test: the test
 * @spy: the spy
 * @count: how many of its calls must have returned, those so far included
 * @timeout_ms: after which this is a failed expectation
 *
 * Context: The test's thread.
 * Return: true if they came in time.
 */
#define KOBJRT_AWAIT_CALLS(test, spy, count, timeout_ms)		\
	__kobjrt_await_calls(__KOBJRT_SITE(test), spy, count, timeout_ms)

/**
 * kobjrt_mock() - make an object that conforms to a protocol
 * @test: the test, which owns it; no reference may be left when that ends
 * @proto: a declared protocol
 *
 * It responds to the required methods, inherited and class methods too. A call that no
 * stub answers gets the result of a send that nobody handles, and fails the test.
 *
 * Context: The test's thread.
 * Return: A &struct kobjrt_object pointer.
 */
#define kobjrt_mock(test, proto)					\
	((struct kobjrt_object *)kobjrt_mock_of(test, kobjrt_class(NSObject), \
						kobjrt_protocol(proto)))

/**
 * kobjrt_mock_class() - make a mock of an abstract class
 * @test: the test, which owns it
 * @cls: the class, whose own methods run as ever
 *
 * Context: The test's thread.
 * Return: A pointer to the initialised struct of @cls.
 */
#define kobjrt_mock_class(test, cls)					\
	((kobjrt_instance__##cls *)kobjrt_mock_of(test, kobjrt_class(cls), NULL))

/**
 * kobjrt_mock_method() - have a mock respond to one more selector, such as an optional one
 * @test: the test
 * @mock: the mock, or its Class for a class method
 * @sender: the selector
 *
 * Context: The test's thread.
 */
#define kobjrt_mock_method(test, mock, sender)				\
	kobjrt_mock_method_sel(test, __kobjrt_receiver(mock, sender), kobjrt_sel(sender), \
			       kobjrt_types(sender))

/*
 * For selectors without a typed declaration. The target is KOBJRT_ON_OBJECT() or
 * KOBJRT_ON_CLASS(), and must have a method. Sizes are checked when the test runs.
 */
#define KOBJRT_ON_OBJECT(obj, selector)					\
	(&(const struct kobjrt_hook_spec){ .object = (obj), .sel = (selector) })
#define KOBJRT_ON_CLASS(class, selector)				\
	(&(const struct kobjrt_hook_spec){ .cls = (class), .sel = (selector) })

#define kobjrt_stub_sel(test, target, type, ...)			\
({									\
	typeof(type) __results[] = { __VA_ARGS__ };			\
									\
	__kobjrt_stub(__KOBJRT_SITE(test), target, NULL, __results, sizeof(type), \
		      ARRAY_SIZE(__results));				\
})
#define kobjrt_stub_sel_with(test, target, handler, data)		\
	__kobjrt_stub_with(__KOBJRT_SITE(test), target, handler, data)

#define kobjrt_spy_sel(test, target, ...)				\
	__kobjrt_spy(__KOBJRT_SITE(test), target, NULL, __KOBJRT_CAPACITY(0, ##__VA_ARGS__))
#define kobjrt_spy_value(spy, nth, index, type)				\
	(*(const typeof(type) *)__kobjrt_spy_value(__KOBJRT_SITE(NULL), spy, nth, index, \
						   sizeof(type)))
#define kobjrt_spy_where_value(spy, index, type, value)			\
	__kobjrt_spy_where(__KOBJRT_SITE(NULL), spy, index, (typeof(type)[]){ value }, \
			   sizeof(type))

/* A mock that is a kind of @superclass and conforms to @protocol, unless that is NULL. */
#define kobjrt_mock_of(test, superclass, protocol)			\
	__kobjrt_mock(__KOBJRT_SITE(test), superclass, protocol)
#define kobjrt_mock_method_sel(test, mock, sel, types)			\
	__kobjrt_mock_method(__KOBJRT_SITE(test), mock, sel, types)

/* Nothing below is for clients. */

/* Whom to blame. Without a test, that of the spy is meant. It fits two registers. */
struct kobjrt_test_site {
	struct kunit *test;
	const struct kunit_loc *loc;
};

#define __KOBJRT_SITE(test)						\
({									\
	static const struct kunit_loc __where = KUNIT_CURRENT_LOC;	\
									\
	(struct kobjrt_test_site){ test, &__where };			\
})

#define __KOBJRT_OR_MORE	BIT(0)
#define __KOBJRT_AT_END		BIT(1)

struct kobjrt_stub *__kobjrt_stub(struct kobjrt_test_site site,
				  const struct kobjrt_hook_spec *target, const char *types,
				  const void *results, size_t size, size_t count);
struct kobjrt_stub *__kobjrt_stub_with(struct kobjrt_test_site site,
				       const struct kobjrt_hook_spec *target,
				       void (*handler)(void *data, struct kobjrt_invocation *send),
				       void *data);
struct kobjrt_spy *__kobjrt_spy(struct kobjrt_test_site site, const struct kobjrt_hook_spec *target,
				const char *types, unsigned long capacity);
unsigned int __kobjrt_spy_index(struct kobjrt_test_site site, struct kobjrt_spy *spy, SEL sel,
				size_t call_size, size_t offset);
void __kobjrt_spy_retain(struct kobjrt_test_site site, struct kobjrt_spy *spy, unsigned int index);
struct kobjrt_spy *__kobjrt_spy_where(struct kobjrt_test_site site, struct kobjrt_spy *spy,
				      unsigned int index, const void *value, size_t size);
unsigned long __kobjrt_spy_count(struct kobjrt_test_site site, struct kobjrt_spy *spy);
const void *__kobjrt_spy_value(struct kobjrt_test_site site, struct kobjrt_spy *spy,
			       unsigned long nth, unsigned int index, size_t size);
void __kobjrt_expect_calls(struct kobjrt_test_site site, struct kobjrt_spy *spy,
			   unsigned long count, unsigned int flags);
void __kobjrt_expect_order(struct kobjrt_test_site site, struct kobjrt_spy *const *spies,
			   size_t count, unsigned int flags);
bool __kobjrt_await_calls(struct kobjrt_test_site site, struct kobjrt_spy *spy,
			  unsigned long count, unsigned int timeout_ms);
id __kobjrt_mock(struct kobjrt_test_site site, Class superclass, Protocol *protocol);
void __kobjrt_mock_method(struct kobjrt_test_site site, id mock, SEL sel, const char *types);

#define __KOBJRT_SPIED(sender, name) (((struct kobjrt_call__##sender *)NULL)->name)

#define __kobjrt_receiver(obj, sender)					\
	((struct objc_object *)__kobjrt_upcast(typeof(*__KOBJRT_SPIED(sender, self)), obj))

#define __KOBJRT_ON_OBJECT(obj, sender)					\
	KOBJRT_ON_OBJECT(__kobjrt_receiver(obj, sender), kobjrt_sel(sender))

#define __KOBJRT_ON_CLASS(side, sender)					\
	KOBJRT_ON_CLASS(({						\
		BUILD_BUG_ON_MSG(!kobjrt_is_a__##side(kobjrt_receiver__##sender), \
				 #sender " is not a selector of " #side); \
		&kobjrt_class__##side;					\
	}), kobjrt_sel(sender))

#define __KOBJRT_STUB_RESULTS(test, target, sender, ...)			\
({									\
	typeof(kobjrt_unhandled__##sender) __results[] = { __VA_ARGS__ }; \
									\
	static_assert(sizeof(__results) || __KOBJRT_RETURNS_VOID(sender), \
		      "a stub of " #sender " needs a result");		\
	static_assert(!sizeof(__results) || !__KOBJRT_RETURNS_VOID(sender), \
		      #sender " has no result");			\
	__kobjrt_stub(__KOBJRT_SITE(test), target, kobjrt_types(sender), __results, \
		      sizeof(*__results), ARRAY_SIZE(__results));	\
})

#define __KOBJRT_CAPACITY(first, ...) __KOBJRT_SECOND(0, ##__VA_ARGS__, KOBJRT_SPY_CAPACITY, 0)

#define __KOBJRT_INDEX_IN(spy, sel, call, name)				\
	__kobjrt_spy_index(__KOBJRT_SITE(NULL), spy, sel, sizeof(call), offsetof(call, name))
#define __KOBJRT_INDEX(spy, sender, name)				\
	__KOBJRT_INDEX_IN(spy, kobjrt_sel(sender), struct kobjrt_call__##sender, name)

#define __KOBJRT_NARROW(name, value)					\
	__narrowed = kobjrt_spy_where_value(__narrowed,			\
		__KOBJRT_INDEX_IN(__narrowed, __sel, __kobjrt_call, name), \
		((__kobjrt_call *)NULL)->name, value),

#define __KOBJRT_READ(spy, sender, nth, name)				\
({									\
	struct kobjrt_spy *__read = (spy);				\
									\
	__kobjrt_spy_value(__KOBJRT_SITE(NULL), __read, nth,		\
			   __KOBJRT_INDEX(__read, sender, name),	\
			   sizeof(__KOBJRT_SPIED(sender, name)));	\
})

#define __KOBJRT_ORDER(test, flags, ...)				\
({									\
	struct kobjrt_spy *const __spies[] = { __VA_ARGS__ };		\
									\
	static_assert(sizeof(__spies) > sizeof(*__spies), "an order needs two spies or more"); \
	__kobjrt_expect_order(__KOBJRT_SITE(test), __spies, ARRAY_SIZE(__spies), flags); \
})

#endif /* _KOBJRT_MOCK_H */
