/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hooks: code that runs in place of a method, and may go on to call it.
 *
 *	KOBJRT_HOOK(count_reads, nic, nic_read_nvm, u16, word, u16 *, out)
 *	{
 *		atomic_inc(data);
 *		return kobjrt_next(word, out);
 *	}
 *
 *	hook = kobjrt_hook_object(nic, count_reads, &reads);
 *	...
 *	kobjrt_hook_remove(hook);
 *
 * Hooks are kept apart from methods, so they come and go in any order with each
 * other, with categories and with swizzles. Observers, tracing, fault injection
 * and mocks are all made of them.
 */
#ifndef _KOBJRT_HOOK_H
#define _KOBJRT_HOOK_H

#include <kobjrt/forwarding.h>

/* How many hooks one object or class can have for one selector. */
#define KOBJRT_MAX_HOOKS 16

struct kobjrt_hook;

/**
 * enum kobjrt_hook_priority - which of the hooks of one send runs first
 * @KOBJRT_HOOK_WATCHES: looks on, so it runs first and sees what the others do
 * @KOBJRT_HOOK_GUARDS: may turn the send away before it has any effect
 * @KOBJRT_HOOK_WRAPS: the default
 * @KOBJRT_HOOK_REPLACES: stands in for the method, so it runs last
 *
 * Among equals an object's hooks come first, then its class's, then those of each
 * superclass; and among those the newest.
 */
enum kobjrt_hook_priority {
	KOBJRT_HOOK_WATCHES = 2,
	KOBJRT_HOOK_GUARDS = 1,
	KOBJRT_HOOK_WRAPS = 0,
	KOBJRT_HOOK_REPLACES = -1,
};

/**
 * struct kobjrt_hook_spec - what to hook, and with what
 * @object: hook the sends to this instance, even after its class has changed; or
 * @cls: hook the sends that reach this class or metaclass, as a method of its own
 *	would get them. With neither, hook every send and every super send.
 * @sel: only this selector; NULL for all but those that the runtime's own methods
 *	answer
 * @wants: if set, only the sends of @sel that start at @cls for which this is true.
 *	It may be called in any context, under RCU. Sends that it turns down are
 *	cached as ever and pay nothing, and it is not asked again before
 *	kobjrt_hook_refresh().
 * @handler: gets the send, in the sender's context. It may read and change the
 *	arguments, call kobjrt_hook_next(), and read and change the result, which
 *	starts as that of a send that nobody handles.
 * @release: if set, called in process context once the hook has been removed and
 *	the last call has left it
 * @skipped: if set, the hook only serves to watch or to test, so a send with little stack
 *	left goes on without it, and calls this instead. Any other hook fails such a send.
 * @data: for these functions
 * @priority: where the hook goes among others
 * @kind: if set, the hook passes over receivers that are not a kind of this class,
 *	which must outlive it
 *
 * A hook sees a send if there is a method or a typed declaration to give its
 * signature. It does not change what an object responds to.
 */
struct kobjrt_hook_spec {
	__kobjrt_unretained id object;
	Class cls;
	SEL sel;
	bool (*wants)(void *data, Class cls, SEL sel);
	void (*handler)(void *data, struct kobjrt_invocation *send);
	void (*release)(void *data);
	void *data;
	enum kobjrt_hook_priority priority;
	Class kind;
	void (*skipped)(void *data, Class cls, SEL sel);
	/* private: what a chain calls in place of the handler of a typed hook */
	IMP function;
};

struct kobjrt_hook *__kobjrt_hook_add(const struct kobjrt_hook_spec *spec, struct module *caller);
void kobjrt_hook_remove(struct kobjrt_hook *hook);
void kobjrt_hook_remove_nowait(struct kobjrt_hook *hook);
void kobjrt_hook_refresh(struct kobjrt_hook *hook);
void kobjrt_hook_next(struct kobjrt_invocation *send);
void kobjrt_hook_fail(struct kobjrt_invocation *send, int err);
Class kobjrt_hook_start(const struct kobjrt_invocation *send);

/**
 * kobjrt_hook_refuse() - give a hooked send the result of a send to nil
 * @send: what the hook was given
 *
 * Context: That of the hook.
 */
static inline void kobjrt_hook_refuse(struct kobjrt_invocation *send)
{
	kobjrt_hook_fail(send, -ENODEV);
}

/**
 * kobjrt_hook_add() - hook sends of any signature
 * @spec: what to hook; it is copied
 *
 * Every send that starts after this returns is seen. The hook keeps neither its
 * object nor its class, and does nothing once that has gone. Its handle is good until
 * it is removed, which the calling module's unloading does at the latest.
 *
 * Context: Process context. May sleep.
 * Return: The hook; ERR_PTR(-ENOMEM), or another error whose cause is in the log.
 */
static inline struct kobjrt_hook *kobjrt_hook_add(const struct kobjrt_hook_spec *spec)
{
	return __kobjrt_hook_add(spec, THIS_MODULE);
}

/**
 * KOBJRT_HOOK() - start the definition of a typed hook
 * @name: a name for it
 * @cls: the class that it is written for, or KOBJRT_META() of one
 * @sender: the selector
 * @...: the selector's parameters, each as "type, name"
 *
 * A function body follows, as for KOBJRT_METHOD(). It also gets the "void *data"
 * that the hook was added with.
 */
#define KOBJRT_HOOK(name, cls, sender, ...) __KOBJRT_HOOK(name, cls, sender, ##__VA_ARGS__)

/**
 * kobjrt_next() - from a typed hook, call the next hook or else the method
 * @...: the arguments, without the receiver
 *
 * Context: Whatever the selector allows.
 * Return: As the sender.
 */
#define kobjrt_next(...) __kobjrt_next(__kobjrt_self, __kobjrt_send, ##__VA_ARGS__)

/**
 * kobjrt_hook_object() - add a typed hook to one object
 * @obj: an instance of the hook's class or of a subclass
 * @name: the hook
 * @hook_data: for its body
 *
 * Context: Process context. May sleep.
 * Return: As kobjrt_hook_add().
 */
#define kobjrt_hook_object(obj, name, hook_data)			\
	kobjrt_hook_add(&__KOBJRT_HOOK_SPEC(name, hook_data,		\
					    .object = __kobjrt_hooked(name, obj)))

/**
 * kobjrt_hook_class() - add a typed hook to a class
 * @target: the hook's class or a subclass; KOBJRT_META() of it for a class method
 * @name: the hook
 * @hook_data: for its body
 *
 * Context: Process context. May sleep.
 * Return: As kobjrt_hook_add().
 */
#define kobjrt_hook_class(target, name, hook_data)			\
	kobjrt_hook_add(&__KOBJRT_HOOK_SPEC(name, hook_data,		\
					    .cls = __kobjrt_hooked_class(name, target)))

#define __KOBJRT_HOOK_SPEC(name, hook_data, ...)			\
	(struct kobjrt_hook_spec) {					\
		.sel = kobjrt_hook_sel__##name(),			\
		.kind = kobjrt_hook_kind__##name(),			\
		.handler = kobjrt_hook__##name,				\
		.function = kobjrt_typed_hook__##name,			\
		.data = hook_data,					\
		__VA_ARGS__						\
	}

/* A nil object must not be taken for the wish to hook everything. */
#define __kobjrt_hooked(name, obj)					\
	__kobjrt_as(__KOBJRT_ID, __kobjrt_upcast(kobjrt_hook_self__##name, obj) ?: ERR_PTR(-ENODEV))

#define __kobjrt_hooked_class(name, side)				\
({									\
	BUILD_BUG_ON_MSG(!kobjrt_is_a__##side(kobjrt_hook_tag__##name),	\
			 #name " is not a hook for " #side);		\
	__kobjrt_as(Class, &kobjrt_class__##side);			\
})

#define __KOBJRT_HOOK_BODY(name, side, sender, ...)			\
	static __always_inline kobjrt_result__##sender			\
	name##_body(kobjrt_instance__##side *self, SEL _cmd, void *data, \
		    struct objc_object *__kobjrt_self, const void *__kobjrt_send, \
		    typeof(kobjrt_hook_next__##name) *__kobjrt_next	\
		    __KOBJRT_PARAMETERS(__VA_ARGS__))

#define __KOBJRT_LOAD_ARGUMENT(type, name)				\
	type name = *(typeof(type) *)kobjrt_invocation_argument(__send, __index++);
#define __KOBJRT_STORE_ARGUMENT(type, name)				\
	kobjrt_invocation_set_argument(__send, __index++, &(name), sizeof(type));
#define __KOBJRT_RETURNS_VOID(sender) __same_type(kobjrt_result__##sender *, void *)

/* The body is compiled twice: for a chain, and as the handler of an invocation. */
#define __KOBJRT_HOOK(name, side, sender, ...)				\
	typedef kobjrt_instance__##side kobjrt_hook_self__##name;	\
	enum { kobjrt_hook_tag__##name = kobjrt_tag__##side };		\
	__KOBJRT_ASSERT_PARAMETERS("hook", sender, __VA_ARGS__);	\
									\
	static inline __maybe_unused SEL kobjrt_hook_sel__##name(void)	\
	{								\
		BUILD_BUG_ON_MSG(!kobjrt_is_a__##side(kobjrt_receiver__##sender), \
				 #sender " is not a selector of " #side); \
		return kobjrt_sel(sender);				\
	}								\
									\
	static inline __maybe_unused Class kobjrt_hook_kind__##name(void) \
	{								\
		return __kobjrt_as(Class, &kobjrt_class__##side);	\
	}								\
									\
	static inline kobjrt_result__##sender				\
	kobjrt_hook_next__##name(struct objc_object *__self, const void *__context \
				 __KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		struct kobjrt_invocation *__send = (void *)__context;	\
		unsigned int __index __maybe_unused = 2;		\
									\
		__KOBJRT_PAIRS(__KOBJRT_STORE_ARGUMENT, ##__VA_ARGS__)	\
		kobjrt_hook_next(__send);				\
		return (kobjrt_result__##sender)			\
			*(typeof(&kobjrt_unhandled__##sender))kobjrt_invocation_result(__send); \
	}								\
									\
	__KOBJRT_DECLARE_LINK_CALL(kobjrt_call_next_link, kobjrt_result__##sender, \
				   kobjrt_next_link__##name, ##__VA_ARGS__); \
									\
	static inline kobjrt_result__##sender				\
	kobjrt_link_next__##name(struct objc_object *__self, const void *__context \
				 __KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		const struct kobjrt_link *__link = __context;		\
									\
		return kobjrt_next_link__##name(__self, __link + KOBJRT_LINK_STRIDE \
						__KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
									\
	__KOBJRT_HOOK_BODY(name, side, sender, ##__VA_ARGS__);		\
									\
	static __maybe_unused kobjrt_result__##sender			\
	kobjrt_typed_hook__##name(struct objc_object *__self, const struct kobjrt_link *__link \
				  __KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		return name##_body((void *)__self, kobjrt_sel(sender), __link->data, __self, \
				   __link, kobjrt_link_next__##name	\
				   __KOBJRT_ARGUMENTS(__VA_ARGS__));	\
	}								\
									\
	static __maybe_unused void					\
	kobjrt_hook__##name(void *__data, struct kobjrt_invocation *__send) \
	{								\
		unsigned int __index __maybe_unused = 2;		\
		__KOBJRT_PAIRS(__KOBJRT_LOAD_ARGUMENT, ##__VA_ARGS__)	\
		__auto_type __result = __KOBJRT_OR_ZERO(sender,		\
			name##_body(__kobjrt_pointer(kobjrt_invocation_target(__send)), \
				    kobjrt_sel(sender), __data, NULL, __send, \
				    kobjrt_hook_next__##name		\
				    __KOBJRT_ARGUMENTS(__VA_ARGS__)));	\
									\
		if (!__KOBJRT_RETURNS_VOID(sender))			\
			kobjrt_invocation_set_result(__send, &__result, sizeof(__result)); \
	}								\
									\
	__KOBJRT_HOOK_BODY(name, side, sender, ##__VA_ARGS__)

#define __KOBJRT_OR_ZERO(sender, call)					\
	__builtin_choose_expr(__KOBJRT_RETURNS_VOID(sender), (call, 0), call)

#endif /* _KOBJRT_HOOK_H */
