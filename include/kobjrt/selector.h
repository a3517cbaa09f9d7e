/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Typed selectors. One declaration, usually in a header,
 *
 *	KOBJRT_SELECTOR_ERRNO(nic, nic_read_nvm, KOBJRT_SLEEPS, u16, word, u16 *, out);
 *
 * gives the function that sends the message,
 *
 *	int nic_read_nvm(struct nic *self, u16 word, u16 *out);
 *
 * the prototype that KOBJRT_METHOD() holds each method to, and the selector
 * "nic_read_nvm::" with its type encoding. A file that does not use a selector
 * contains nothing of it.
 */
#ifndef _KOBJRT_SELECTOR_H
#define _KOBJRT_SELECTOR_H

#include <linux/kernel.h>
#include <linux/list.h>
#include <kobjrt/cache.h>
#include <kobjrt/direct.h>
#include <kobjrt/encode.h>
#include <kobjrt/macros.h>
#include <kobjrt/message.h>

/* A number for a pointer is a wrong argument. Newer compilers agree already. */
#pragma GCC diagnostic error "-Wint-conversion"

/* Methods do not sleep. */
#define KOBJRT_ATOMIC		0
/* Methods may sleep; debug kernels check every send. */
#define KOBJRT_SLEEPS		BIT(0)
/* A receiver need not have a method, so a send that finds none is not logged. */
#define KOBJRT_OPTIONAL		BIT(1)
/* Methods may sleep where the sender may, so sends are not checked. */
#define KOBJRT_MAY_SLEEP	BIT(4)
/* The macros add these; see kobjrt_selector_flags(). */
#define KOBJRT_RETURNS_ERRNO	BIT(2)
#define KOBJRT_RETURNS_POINTER	BIT(3)

/* One file's declaration of a selector. The loader fills in the first part. */
struct kobjrt_selector {
	SEL sel;
	struct kobjrt_signature *signature;
	struct hlist_node link;

	const char *name;
	const char *types;
	const char *prototype;
	struct objc_class *receiver;
	const void *unhandled;	/* the result of a send that nobody handles */
	/* Consumes the result (@index 0) or a parameter. NULL if none is a small struct. */
	void (*skip_value)(unsigned int index, va_list *args);
	unsigned int flags;
	/* Keeps the record in the object file if, and only if, this is. */
	const struct kernel_param *record;
};

/* The first argument of kobjrt_msg_typed, which does what C cannot. */
struct kobjrt_typed_send {
	struct objc_object *receiver;
	struct objc_class *start;
	const struct kobjrt_selector *selector;
};

/**
 * KOBJRT_META() - name a class, not its instances, as a selector's receiver
 * @cls: the class
 *
 * The sender then takes a Class, and KOBJRT_CLASS_METHOD() defines the methods.
 */
#define KOBJRT_META(cls) cls##_class

/**
 * KOBJRT_SELECTOR_ERRNO() - declare a message that returns 0 or an errno
 * @receiver: the class, with its subclasses, that the message is for
 * @sender: the name of the function to declare, and of the selector
 * @flags: %KOBJRT_ATOMIC, %KOBJRT_SLEEPS or %KOBJRT_MAY_SLEEP, and perhaps %KOBJRT_OPTIONAL
 * @...: up to 12 parameters, each as "type, name"
 *
 * The sender returns -ENODEV for a nil or ERR_PTR() receiver, and -EOPNOTSUPP
 * if nobody handles the message.
 */
#define KOBJRT_SELECTOR_ERRNO(receiver, sender, flags, ...)		\
	__KOBJRT_SELECTOR(receiver, sender, __KOBJRT_NAME(sender, ##__VA_ARGS__), \
			  (flags) | KOBJRT_RETURNS_ERRNO, int, int, -ENODEV, \
			  -EOPNOTSUPP, ##__VA_ARGS__)

/**
 * KOBJRT_SELECTOR_POINTER() - declare a message that returns a pointer
 * @receiver: the class, with its subclasses, that the message is for
 * @sender: the name of the function to declare, and of the selector
 * @flags: as for KOBJRT_SELECTOR_ERRNO()
 * @type: the type of the result
 * @...: up to 12 parameters, each as "type, name"
 *
 * The sender returns ERR_PTR(-ENODEV) for a nil or ERR_PTR() receiver, and
 * ERR_PTR(-EOPNOTSUPP) if nobody handles the message.
 */
#define KOBJRT_SELECTOR_POINTER(receiver, sender, flags, type, ...)	\
	__KOBJRT_SELECTOR(receiver, sender, __KOBJRT_NAME(sender, ##__VA_ARGS__), \
			  (flags) | KOBJRT_RETURNS_POINTER, type, type,	\
			  (__force type)(long)-ENODEV,			\
			  (__force type)(long)-EOPNOTSUPP, ##__VA_ARGS__)

/**
 * KOBJRT_SELECTOR_VALUE() - declare a message that returns a value
 * @receiver: the class, with its subclasses, that the message is for
 * @sender: the name of the function to declare, and of the selector
 * @flags: as for KOBJRT_SELECTOR_ERRNO()
 * @type: the type of the result
 * @fallback: a constant, the result of a send that reaches no method
 * @...: up to 12 parameters, each as "type, name"
 */
#define KOBJRT_SELECTOR_VALUE(receiver, sender, flags, type, fallback, ...) \
	KOBJRT_SELECTOR_NAMED(receiver, sender,				\
			      __KOBJRT_NAME(sender, ##__VA_ARGS__),	\
			      flags, type, fallback, ##__VA_ARGS__)

/**
 * KOBJRT_SELECTOR_VOID() - declare a message that returns nothing
 * @receiver: the class, with its subclasses, that the message is for
 * @sender: the name of the function to declare, and of the selector
 * @flags: as for KOBJRT_SELECTOR_ERRNO()
 * @...: up to 12 parameters, each as "type, name"
 */
#define KOBJRT_SELECTOR_VOID(receiver, sender, flags, ...)		\
	KOBJRT_SELECTOR_NAMED_VOID(receiver, sender,			\
				   __KOBJRT_NAME(sender, ##__VA_ARGS__), \
				   flags, ##__VA_ARGS__)

/**
 * KOBJRT_SELECTOR_NAMED() - KOBJRT_SELECTOR_VALUE() for an existing selector
 * @receiver: the class, with its subclasses, that the message is for
 * @sender: the name of the function to declare
 * @name: the selector's name, such as "isEqual:"
 * @flags: as for KOBJRT_SELECTOR_ERRNO()
 * @type: the type of the result
 * @fallback: a constant, the result of a send that reaches no method
 * @...: up to 12 parameters, each as "type, name"
 */
#define KOBJRT_SELECTOR_NAMED(receiver, sender, name, flags, type, fallback, ...) \
	__KOBJRT_SELECTOR(receiver, sender, name, flags, type, type,	\
			  fallback, fallback, ##__VA_ARGS__)

/**
 * KOBJRT_SELECTOR_NAMED_VOID() - KOBJRT_SELECTOR_VOID() for an existing selector
 * @receiver: the class, with its subclasses, that the message is for
 * @sender: the name of the function to declare
 * @name: the selector's name, such as "forwardInvocation:"
 * @flags: as for KOBJRT_SELECTOR_ERRNO()
 * @...: up to 12 parameters, each as "type, name"
 */
#define KOBJRT_SELECTOR_NAMED_VOID(receiver, sender, name, flags, ...)	\
	__KOBJRT_SELECTOR(receiver, sender, name, flags, void, int, , 0, \
			  ##__VA_ARGS__)

/**
 * kobjrt_sel() - the SEL of a typed selector
 * @sender: the name that the selector was declared with
 *
 * Context: Any context.
 */
#define kobjrt_sel(sender) ((SEL)kobjrt_selector__##sender.selector.sel)

/**
 * kobjrt_types() - the type encoding of a typed selector, for class_addMethod()
 * @sender: the name that the selector was declared with
 *
 * Context: Any context.
 */
#define kobjrt_types(sender) ((const char *)kobjrt_selector__##sender.types)

int kobjrt_selector_flags(Class cls, SEL sel);

/* Objective-C writes a colon for each argument. */
#define __KOBJRT_NAME(sender, ...) #sender __KOBJRT_PAIRS(__KOBJRT_COLON, ##__VA_ARGS__)
#define __KOBJRT_COLON(type, name)		":"
#define __KOBJRT_SPELL(type, name)		", " #type
#define __KOBJRT_ENCODE_PARAMETER(type, name)	__KOBJRT_ENCODE(type)
#define __KOBJRT_ROOM(type, name)		+ __KOBJRT_ENCODING_SIZE
#define __KOBJRT_CHECK_PARAMETER(type, name)				\
	__KOBJRT_CHECK_TYPE(type, "parameter " #name);
#define __KOBJRT_OR_SMALL_STRUCT(type, name)	|| __KOBJRT_IS_SMALL_STRUCT(type)
#define __KOBJRT_SKIP_PARAMETER(type, name)				\
	, --__index ? (void)0 : __KOBJRT_SKIP_VALUE(*__args, type)
/* In a call as a spy keeps it, each value starts a word. See <kobjrt/mock.h>. */
#define __KOBJRT_SLOT(type, name)		type name __aligned(sizeof(long));

#define __KOBJRT_SELECTOR(receiver, sender, name, flags, type, stored,	\
			  if_nil, if_unhandled, ...)			\
	__KOBJRT_CALLBACK(receiver, sender, name, flags, type, stored,	\
			  if_unhandled, ##__VA_ARGS__);			\
									\
	static __always_inline __maybe_unused type			\
	sender(kobjrt_instance__##receiver *self __KOBJRT_PARAMETERS(__VA_ARGS__)) \
	{								\
		might_sleep_if((flags) & KOBJRT_SLEEPS);		\
		if (kobjrt_is_nil(self))				\
			return if_nil;					\
		return kobjrt_probe__##sender((struct objc_object *)self, \
					      __kobjrt_class_of(self), false \
					      __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
	struct kobjrt_selector

/* All of a selector but its sender. @stored is @type, unless that is void. */
#define __KOBJRT_CALLBACK(receiver, sender, name, flags, type, stored,	\
			  if_unhandled, ...)				\
	__KOBJRT_CHECK_TYPE(type, "the result of " #sender);		\
	__KOBJRT_PAIRS(__KOBJRT_CHECK_PARAMETER, ##__VA_ARGS__)		\
	typedef type kobjrt_result__##sender;				\
	typedef type kobjrt_imp__##sender(struct objc_object *, SEL	\
					 __KOBJRT_PARAMETERS(__VA_ARGS__)); \
	struct kobjrt_call__##sender {					\
		kobjrt_instance__##receiver *self;			\
		__KOBJRT_SLOT(stored, __result)				\
		__KOBJRT_PAIRS(__KOBJRT_SLOT, ##__VA_ARGS__)		\
	};								\
	enum { kobjrt_receiver__##sender = kobjrt_tag__##receiver };	\
	enum { kobjrt_flags__##sender = (flags) };			\
	static stored const kobjrt_unhandled__##sender = if_unhandled;	\
	__KOBJRT_DECLARATION(receiver, sender, name, flags, type, ##__VA_ARGS__); \
	__KOBJRT_DISPATCHER(sender, flags, type, ##__VA_ARGS__)		\
	struct kobjrt_selector

#define __KOBJRT_DECLARATION(cls, sender, sel_name, sel_flags, type, ...) \
	static struct kobjrt_declaration__##sender {			\
		struct kobjrt_selector selector;			\
		char types[__KOBJRT_ENCODING_SIZE + sizeof("@:")	\
			   __KOBJRT_PAIRS(__KOBJRT_ROOM, ##__VA_ARGS__)]; \
	} kobjrt_selector__##sender;					\
	static const char kobjrt_name__##sender[] = sel_name;		\
	static __maybe_unused notrace __kobjrt_no_icf void		\
	kobjrt_skip__##sender(unsigned int __index, va_list *__args)	\
	{								\
		__index ? (void)0 : __KOBJRT_SKIP_VALUE(*__args, type)	\
		__KOBJRT_PAIRS(__KOBJRT_SKIP_PARAMETER, ##__VA_ARGS__);	\
	}								\
	static __KOBJRT_RECORD(kobjrt_record__##sender, KOBJRT_RECORD_SELECTOR, \
			       &kobjrt_selector__##sender.selector);	\
	static struct kobjrt_declaration__##sender kobjrt_selector__##sender = { \
		.selector = {						\
			.name = kobjrt_name__##sender,			\
			.types = kobjrt_selector__##sender.types,	\
			.prototype = #type " (self"			\
				__KOBJRT_PAIRS(__KOBJRT_SPELL, ##__VA_ARGS__) ")", \
			.receiver = &kobjrt_class__##cls,		\
			.unhandled = &kobjrt_unhandled__##sender,	\
			.skip_value = __KOBJRT_IS_SMALL_STRUCT(type)	\
				__KOBJRT_PAIRS(__KOBJRT_OR_SMALL_STRUCT, ##__VA_ARGS__) ? \
				kobjrt_skip__##sender : NULL,		\
			.flags = sel_flags,				\
			.record = &kobjrt_record__##sender,		\
		},							\
		.types = { __KOBJRT_ENCODE(type) '@', ':',		\
			   __KOBJRT_PAIRS(__KOBJRT_ENCODE_PARAMETER, ##__VA_ARGS__) }, \
	}

/*
 * A send has three stages, shown last to first:
 *
 * probe:  inline; tries the first bucket. A super call enters it by "dispatch".
 * search: the rest of the cache, and chains.
 * slow:   whatever has nothing to call, by way of the assembly.
 *
 * What a stage knows arrives where the method takes its selector, so the arguments stay
 * in their registers. For "search" that is a chain, a stub or a super call's class.
 * Calls of methods are exactly typed, and kCFI checks them like any other.
 */
#define __KOBJRT_DISPATCHER(sender, flags, type, ...)			\
	type kobjrt_msg__##sender(struct kobjrt_typed_send *, SEL	\
				  __KOBJRT_PARAMETERS(__VA_ARGS__))	\
		KOBJRT_ALIAS(kobjrt_msg_typed);				\
	__KOBJRT_DECLARE_LINK_CALL(kobjrt_call_link, type, kobjrt_link__##sender, __VA_ARGS__); \
	static kobjrt_imp__##sender kobjrt_slow__##sender;		\
	__KOBJRT_DIRECT_DEFINE(sender, type, __VA_ARGS__)		\
									\
	static __kobjrt_out_of_line type				\
	kobjrt_slow__##sender(struct objc_object *__self, SEL __cls	\
			      __KOBJRT_PARAMETERS(__VA_ARGS__))		\
	{								\
		struct kobjrt_typed_send __send = {			\
			.receiver = __self,				\
			.start = (struct objc_class *)__cls,		\
			.selector = &kobjrt_selector__##sender.selector, \
		};							\
									\
		return kobjrt_msg__##sender(&__send, kobjrt_sel(sender)	\
					    __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
									\
	static __kobjrt_out_of_line type				\
	kobjrt_search__##sender(struct objc_object *__self, void *__imp	\
				__KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		struct objc_class *__cls = __imp;			\
									\
		if (!((unsigned long)__imp & KOBJRT_CHAIN_TAG)) {	\
			if ((unsigned long)__imp & KOBJRT_STUB_TAG)	\
				__cls = __kobjrt_class_of(__self);	\
			__imp = kobjrt_cache_get(__cls, kobjrt_sel(sender)); \
			if (likely(kobjrt_can_call(__imp, kobjrt_slow__##sender))) \
				return __KOBJRT_CALL_IMP(sender, __VA_ARGS__); \
			if ((flags) & KOBJRT_OPTIONAL && __kobjrt_goes_nowhere(__self, __imp)) \
				return (type)kobjrt_unhandled__##sender; \
			if (!kobjrt_is_chain(__imp))			\
				return kobjrt_slow__##sender(__self, (SEL)__cls \
					__KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		}							\
		return kobjrt_link__##sender(__self, __imp - KOBJRT_CHAIN_TAG \
					     __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
									\
	static __always_inline __maybe_unused type			\
	kobjrt_probe__##sender(struct objc_object *__self, struct objc_class *__cls, \
			       bool __is_super __KOBJRT_PARAMETERS(__VA_ARGS__)) \
	{								\
		IMP __imp = kobjrt_cache_peek(__cls, kobjrt_sel(sender)); \
									\
		if (likely(kobjrt_can_call(__imp, kobjrt_slow__##sender))) \
			return __KOBJRT_CALL_IMP(sender, __VA_ARGS__);	\
		if (!kobjrt_is_stub(__imp))				\
			__imp = kobjrt_stub_miss;			\
		return kobjrt_search__##sender(__self, __is_super ? (void *)__cls : __imp \
					       __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
									\
	static __always_inline __maybe_unused type			\
	kobjrt_dispatch__##sender(struct objc_object *__self, struct objc_class *__cls \
				  __KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		return kobjrt_probe__##sender(__self, __cls, true	\
					      __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}

/*
 * Cloning would drop constant arguments and shift the others. Like any thunk,
 * these are not what somebody who traces functions wants to see.
 */
#define __kobjrt_out_of_line noinline __noclone notrace __maybe_unused

/* GCC takes two functions for identical if they differ only in the type of a va_arg(). */
#if __has_attribute(__no_icf__)
#define __kobjrt_no_icf __attribute__((__no_icf__))
#else
#define __kobjrt_no_icf
#endif

/* An optional method that is not there is as routine as a NULL in an ops table. */
static __always_inline bool __kobjrt_goes_nowhere(struct objc_object *self, IMP imp)
{
	return imp == kobjrt_stub_unhandled &&
	       __kobjrt_class_flags(__kobjrt_class_of(self)) & KOBJRT_CLASS_PLAIN_FORWARDING;
}

/* @what is being defined with these parameters. */
#define __KOBJRT_ASSERT_PARAMETERS(what, sender, ...)			\
	static_assert(__same_type(kobjrt_result__##sender(struct objc_object *, SEL \
					__KOBJRT_PARAMETERS(__VA_ARGS__)), \
				  kobjrt_imp__##sender),		\
		      "the parameters of this " what " differ from those of " #sender)

#define KOBJRT_HAS_KCFI (IS_ENABLED(CONFIG_CFI) || IS_ENABLED(CONFIG_CFI_CLANG))

/*
 * Whether C may call @imp through the prototype that @model has. Under kCFI
 * a mismatch is fatal, and raw IMPs often have one that is harmless, such as a
 * more specific type for self. Those go by way of the assembly, whose jump is
 * not checked.
 */
static __always_inline bool kobjrt_can_call(IMP imp, IMP model)
{
	if (kobjrt_is_stub(imp))
		return false;
	return !KOBJRT_HAS_KCFI || kobjrt_cfi_type(imp) == kobjrt_cfi_type(model);
}

#endif /* _KOBJRT_SELECTOR_H */
