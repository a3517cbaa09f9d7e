/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Typed classes. A class is a struct that starts with its superclass's:
 *
 *	struct em { struct nic nic; u32 resets; };
 *	KOBJRT_DECLARE_CLASS(em, nic);
 *
 *	KOBJRT_METHOD(em, nic_reset)
 *	{
 *		self->resets++;
 *		return kobjrt_super(nic_reset);
 *	}
 *
 *	KOBJRT_DEFINE_CLASS(em, KOBJRT_METHODS(nic_reset));
 *	KOBJRT_MODULE_CLASSES(em);
 */
#ifndef _KOBJRT_CLASS_H
#define _KOBJRT_CLASS_H

#include <kobjrt/selector.h>

/**
 * KOBJRT_DECLARE_CLASS() - say that a struct is a class
 * @cls: the struct's tag, which becomes the class's name
 * @super: the superclass: NSObject, NSProxy or a declared class
 *
 * The struct's first member must be the superclass's struct, which for the two
 * root classes is &struct kobjrt_object.
 */
#define KOBJRT_DECLARE_CLASS(cls, super)				\
	__KOBJRT_DECLARE_CLASS(cls, struct cls, super)

/**
 * KOBJRT_DECLARE_OBJC_CLASS() - let C name, subclass and send to an Objective-C class
 * @cls: the class, for which this defines a struct of that tag
 * @super: the nearest superclass that has been declared to C
 * @room: how many bytes its ivars may take after those of @super, now and in future
 *
 * A subclass in C starts after @room, and is refused if the class has outgrown that.
 */
#define KOBJRT_DECLARE_OBJC_CLASS(cls, super, room)			\
	struct cls {							\
		kobjrt_instance__##super base;				\
		u8 ivars[room];						\
	};								\
	KOBJRT_DECLARE_CLASS(cls, super)

/**
 * KOBJRT_METHOD() - start the definition of an instance method
 * @cls: the class that the method belongs to
 * @sender: the selector
 * @...: the selector's parameters, each as "type, name"
 *
 * A function body follows, in which "self" points to the class's struct and
 * "_cmd" is the SEL. The function is called <cls>__<sender>. List the selector
 * in KOBJRT_METHODS().
 */
#define KOBJRT_METHOD(cls, sender, ...)					\
	__KOBJRT_METHOD(cls, sender, ##__VA_ARGS__)

/**
 * KOBJRT_CLASS_METHOD() - start the definition of a class method
 * @cls: the class that the method belongs to
 * @sender: a selector that was declared with KOBJRT_META()
 * @...: the selector's parameters, each as "type, name"
 *
 * As KOBJRT_METHOD(), but "self" is the Class that got the message. List the
 * selector in KOBJRT_CLASS_METHODS().
 */
#define KOBJRT_CLASS_METHOD(cls, sender, ...)				\
	__KOBJRT_METHOD(cls##_class, sender, ##__VA_ARGS__)

/**
 * kobjrt_super() - from a method, call the superclass's method
 * @sender: the selector, usually the method's own
 * @...: the arguments, without the receiver
 *
 * Context: Whatever the selector allows.
 * Return: As the sender.
 */
#define kobjrt_super(sender, ...)					\
({									\
	BUILD_BUG_ON_MSG(!__kobjrt_is_a(kobjrt_receiver__##sender),	\
			 #sender " is not a selector of this class");	\
	kobjrt_dispatch__##sender((struct objc_object *)self,		\
				  __kobjrt_above(__kobjrt_class, __kobjrt_is_a), \
				  ##__VA_ARGS__);			\
})

/**
 * KOBJRT_DEFINE_CLASS() - define a declared class, after its methods
 * @cls: the class
 * @...: its parts, in any order: KOBJRT_METHODS(), KOBJRT_CLASS_METHODS(),
 *	KOBJRT_IVARS(), KOBJRT_PROPERTIES(), KOBJRT_PROTOCOLS() and KOBJRT_CLASS_FLAGS()
 */
#define KOBJRT_DEFINE_CLASS(cls, ...)					\
	__KOBJRT_DEFINE_CLASS(cls, &kobjrt_superclass__##cls,		\
			      kobjrt_start__##cls, ##__VA_ARGS__)

/**
 * KOBJRT_METHODS() - the instance methods of a class
 * @...: up to 256 selectors, each with a KOBJRT_METHOD() above
 */
#define KOBJRT_METHODS(...) (__KOBJRT_METHODS, __VA_ARGS__)

/**
 * KOBJRT_CLASS_METHODS() - the class methods of a class
 * @...: up to 256 selectors, each with a KOBJRT_CLASS_METHOD() above
 */
#define KOBJRT_CLASS_METHODS(...) (__KOBJRT_CLASS_METHODS, __VA_ARGS__)

/* The class's KOBJRT_DEALLOC() never sleeps, so it need not wait for a worker. */
#define KOBJRT_ATOMIC_DEALLOC	RO_ATOMIC_DEALLOC
/* Instances, of subclasses too, can be found under RCU; see kobjrt_try_retain(). */
#define KOBJRT_RCU		RO_RCU

/**
 * KOBJRT_CLASS_FLAGS() - how the instances of a class die
 * @flags: %KOBJRT_ATOMIC_DEALLOC, %KOBJRT_RCU or both
 */
#define KOBJRT_CLASS_FLAGS(flags) (__KOBJRT_CLASS_FLAGS, flags)

/**
 * KOBJRT_EXPORT_CLASS() - let other modules subclass a class and send to it
 * @cls: a class that this file defines, in C or in Objective-C
 */
#define KOBJRT_EXPORT_CLASS(cls)					\
	extern struct objc_class __KOBJRT_CLASS_SYMBOL(cls), __KOBJRT_META_SYMBOL(cls); \
	__KOBJRT_CALL(EXPORT_SYMBOL_GPL, __KOBJRT_CLASS_SYMBOL(cls));	\
	__KOBJRT_CALL(EXPORT_SYMBOL_GPL, __KOBJRT_META_SYMBOL(cls))

/**
 * KOBJRT_MODULE_CLASSES() - register a module's classes
 * @...: the classes, in any order
 *
 * They are registered before the module's parameters are set and its init
 * function runs, and removed after its exit function. If one is refused,
 * insmod fails and the log says why.
 */
#define KOBJRT_MODULE_CLASSES(...)					\
	static const Class kobjrt_module_classes[] = {			\
		__KOBJRT_EACH(__KOBJRT_CLASS_ENTRY, , __VA_ARGS__) NULL	\
	};								\
	static __used __KOBJRT_RECORD(kobjrt_module_classes_record,	\
				      KOBJRT_RECORD_CLASSES, kobjrt_module_classes)

/**
 * kobjrt_class() - the Class of a declared class
 * @cls: the class
 *
 * It is a constant, so it can go into a device-id table.
 */
#ifdef __OBJC__
#define kobjrt_class(cls) ((__bridge Class)(void *)&kobjrt_class__##cls)
#else
#define kobjrt_class(cls) (&__KOBJRT_CLASS_SYMBOL(cls))
#endif

#define __KOBJRT_CLASS_ENTRY(context, cls) kobjrt_class(cls),

/* Each side of a class has a number, its tag. All but a root's are also this. */
#define __KOBJRT_SUBCLASS (-1)

#define __kobjrt_above(cls, is_a)					\
({									\
	BUILD_BUG_ON_MSG(!is_a(__KOBJRT_SUBCLASS), "a root class has no superclass"); \
	(cls)->superclass;						\
})

/* For a class of the runtime's whose struct clients do not see. */
#define __KOBJRT_DECLARE_OPAQUE(cls, type, super)			\
	__KOBJRT_DECLARE_SIDES(cls, type,				\
			       tag == __KOBJRT_SUBCLASS || kobjrt_is_a__##super(tag), \
			       kobjrt_is_a__##super##_class(tag))

#define __KOBJRT_DECLARE_CLASS(cls, type, super)			\
	__KOBJRT_DECLARE_OPAQUE(cls, type, super);			\
	extern struct objc_class kobjrt_superclass__##cls		\
		__KOBJRT_SYMBOL_ALIAS(__KOBJRT_CLASS_SYMBOL(super));	\
	enum { kobjrt_start__##cls = sizeof(kobjrt_instance__##super) };	\
	static inline __maybe_unused void kobjrt_check__##cls(void)	\
	{								\
		__KOBJRT_ASSERT_STARTS_WITH(type, kobjrt_instance__##super, \
			struct_must_start_with_its_superclass);		\
	}								\
	struct objc_class

/* A class and its metaclass are both receivers, with the same set of names. */
#define __KOBJRT_DECLARE_SIDES(cls, type, inherited, inherited_by_class) \
	__KOBJRT_DECLARE_SIDE(cls, type, __KOBJRT_CLASS_SYMBOL(cls), inherited); \
	__KOBJRT_DECLARE_SIDE(cls##_class, struct objc_class,		\
			      __KOBJRT_META_SYMBOL(cls), inherited_by_class)

#define __KOBJRT_DECLARE_SIDE(side, type, symbol, inherited)		\
	typedef type kobjrt_instance__##side;				\
	enum { kobjrt_tag__##side = __COUNTER__ };			\
	static inline __maybe_unused bool kobjrt_is_a__##side(int tag)	\
	{								\
		return tag == kobjrt_tag__##side || (inherited);		\
	}								\
	extern struct objc_class symbol,				\
		kobjrt_class__##side __KOBJRT_SYMBOL_ALIAS(symbol)

#define __KOBJRT_SYMBOL_ALIAS(symbol) KOBJRT_ALIAS(symbol)

#ifdef __CHECKER__
#define __KOBJRT_ASSERT_STARTS_WITH(type, first, complaint) static_assert(1)
#else
/*
 * An initialiser without braces descends through first members until it fits.
 * If it never does, the error names the type, which is why that is @complaint.
 * GCC would blame the missing braces on any initialiser around this, were there
 * not a second one to make it forget.
 */
#define __KOBJRT_ASSERT_STARTS_WITH(type, first, complaint)		\
	typedef first complaint;					\
	_Pragma("GCC diagnostic push")					\
	_Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")		\
	static_assert(sizeof((type[1]){ *(complaint *)8 }));		\
	_Pragma("GCC diagnostic pop")					\
	static_assert(sizeof((int){ 0 }))
#endif

#define __KOBJRT_DEFINE_CLASS(cls, super, start, ...)			\
	static const struct {						\
		struct class_ro_t instance, meta;			\
	} kobjrt_ro__##cls = {						\
		.instance.instance_start = start,			\
		.instance.instance_size = sizeof(kobjrt_instance__##cls), \
		.instance.name = #cls,					\
		.meta.flags = RO_META | RO_FIXED_LAYOUT,		\
		.meta.instance_start = sizeof(struct objc_class),	\
		.meta.instance_size = sizeof(struct objc_class),	\
		.meta.name = #cls,					\
		__KOBJRT_PARTS((CLASS, cls), ##__VA_ARGS__)		\
	};								\
	struct objc_class __KOBJRT_META_SYMBOL(cls) = {			\
		.cache.buckets = &_objc_empty_cache,			\
		.bits = &kobjrt_ro__##cls.meta,				\
	};								\
	struct objc_class __KOBJRT_CLASS_SYMBOL(cls) = {		\
		.obj.isa = (unsigned long)&__KOBJRT_META_SYMBOL(cls),	\
		.superclass = super,					\
		.cache.buckets = &_objc_empty_cache,			\
		.bits = &kobjrt_ro__##cls.instance,			\
	}

/* The body gets what kobjrt_super() needs as arguments that fold away. */
#define __KOBJRT_BODY(side, sender, ...)			\
	static __always_inline kobjrt_result__##sender			\
	side##__##sender##_body(kobjrt_instance__##side *self, SEL _cmd, \
				  Class __kobjrt_class,			\
				  bool (*__kobjrt_is_a)(int)		\
				  __KOBJRT_PARAMETERS(__VA_ARGS__))

#define __KOBJRT_METHOD(side, sender, ...)			\
	__KOBJRT_BODY(side, sender, ##__VA_ARGS__);		\
									\
	static kobjrt_result__##sender					\
	side##__##sender(struct objc_object *self, SEL _cmd		\
			   __KOBJRT_PARAMETERS(__VA_ARGS__))		\
	{								\
		BUILD_BUG_ON_MSG(!kobjrt_is_a__##side(kobjrt_receiver__##sender), \
				 #sender " is not a selector of " #side); \
		return side##__##sender##_body((kobjrt_instance__##side *)self, \
						 _cmd, &kobjrt_class__##side, \
						 kobjrt_is_a__##side	\
						 __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
	/* Not of the function itself, which has to be unused until it is listed. */ \
	__KOBJRT_ASSERT_PARAMETERS("method", sender, ##__VA_ARGS__);	\
									\
	__KOBJRT_BODY(side, sender, ##__VA_ARGS__)

/* A part's macro gets the kind and name of its owner, then its own arguments. */
#define __KOBJRT_METHODS(owner, name, ...)				\
	__KOBJRT_##owner##_FIELD(instance, methods) =			\
		__KOBJRT_LIST(method, __KOBJRT_METHOD_ENTRY, name, __VA_ARGS__),
#define __KOBJRT_CLASS_METHODS(owner, name, ...)			\
	__KOBJRT_##owner##_FIELD(meta, methods) =			\
		__KOBJRT_LIST(method, __KOBJRT_METHOD_ENTRY, name##_class, __VA_ARGS__),
#define __KOBJRT_CLASS_FLAGS(owner, name, value) .instance.flags = (value),
#define __KOBJRT_CLASS_FIELD(side, list) .side.list

#define __KOBJRT_METHOD_ENTRY(side, sender)				\
	{ kobjrt_name__##sender, kobjrt_selector__##sender.types,		\
	  side##__##sender },

/* A struct <kind>_list_t with one struct <kind>_t from @entry for each name. */
#define __KOBJRT_LIST(kind, entry, context, ...)			\
	(const struct kind##_list_t *)&(const struct {			\
		struct list_header_t header;				\
		struct kind##_t entries[__KOBJRT_COUNT(__VA_ARGS__)];	\
	}) {								\
		{ sizeof(struct kind##_t), __KOBJRT_COUNT(__VA_ARGS__) }, \
		{ __KOBJRT_EACH(entry, context, __VA_ARGS__) }		\
	}

#endif /* _KOBJRT_CLASS_H */
