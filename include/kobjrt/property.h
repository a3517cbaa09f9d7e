/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Typed properties. For a member of a class's struct, one declaration,
 *
 *	KOBJRT_PROPERTY(fan, rpm, KOBJRT_ASSIGN);
 *
 * gives two typed selectors, which subclasses can override like any other:
 *
 *	u32 fan_rpm(struct fan *self);
 *	void fan_set_rpm(struct fan *self, u32 value);
 *
 * and listing it gives the class their methods, the ivar and the property:
 *
 *	KOBJRT_DEFINE_CLASS(fan, KOBJRT_PROPERTIES(rpm));
 */
#ifndef _KOBJRT_PROPERTY_H
#define _KOBJRT_PROPERTY_H

#include <kobjrt/keyvalue.h>
#include <kobjrt/lifetime.h>

/**
 * KOBJRT_PROPERTY() - declare a property that is stored in a member
 * @cls: the class
 * @member: the member of its struct, which gives the name and the type
 * @flags: %KOBJRT_ASSIGN, %KOBJRT_STRONG, %KOBJRT_COPY or %KOBJRT_WEAK; perhaps with
 *	%KOBJRT_NONATOMIC, and with %KOBJRT_SLEEPS if some class's accessor may sleep
 * @...: if the member points to an object and is not an id, the object's class
 *
 * The getter of a nil receiver returns zeroes. The caller does not own an object
 * that a getter returns; an atomic or weak one lasts until the innermost
 * autorelease pool ends, if there is a pool.
 */
#define KOBJRT_PROPERTY(cls, member, flags, ...)			\
	__KOBJRT_STORED(cls, member, cls##_##member, cls##_set_##member, RW, flags, \
			##__VA_ARGS__)

/**
 * KOBJRT_PROPERTY_RO() - KOBJRT_PROPERTY() without a setter
 * @cls: the class
 * @member: the member of its struct
 * @flags: as for KOBJRT_PROPERTY(); the object still owns a strong member
 * @...: as for KOBJRT_PROPERTY()
 */
#define KOBJRT_PROPERTY_RO(cls, member, flags, ...)			\
	__KOBJRT_STORED(cls, member, cls##_##member, none, RO, flags, ##__VA_ARGS__)

/**
 * KOBJRT_DYNAMIC_PROPERTY() - declare a property whose accessors the class writes
 * @cls: the class
 * @name: the property's name
 * @type: its type
 * @flags: as for KOBJRT_PROPERTY(), but only to describe what the accessors do
 * @...: as for KOBJRT_PROPERTY()
 */
#define KOBJRT_DYNAMIC_PROPERTY(cls, name, type, flags, ...)		\
	__KOBJRT_DYNAMIC(cls, name, cls##_##name, cls##_set_##name, RW, type, flags, \
			 ##__VA_ARGS__)

/**
 * KOBJRT_DYNAMIC_PROPERTY_RO() - KOBJRT_DYNAMIC_PROPERTY() without a setter
 * @cls: the class
 * @name: the property's name
 * @type: its type
 * @flags: as for KOBJRT_DYNAMIC_PROPERTY()
 * @...: as for KOBJRT_PROPERTY()
 */
#define KOBJRT_DYNAMIC_PROPERTY_RO(cls, name, type, flags, ...)		\
	__KOBJRT_DYNAMIC(cls, name, cls##_##name, none, RO, type, flags, ##__VA_ARGS__)

/**
 * KOBJRT_PROPERTIES() - the properties of a class or a category
 * @...: the names of up to 256 that were declared for the class
 *
 * A stored property gets the accessors that KOBJRT_METHODS() does not list, and
 * what it owns is released after the class's dealloc. A category can have a stored
 * property only if that assigns.
 */
#define KOBJRT_PROPERTIES(...) (__KOBJRT_PROPERTIES, __VA_ARGS__)

#define __KOBJRT_PROPERTIES(owner, name, ...)				\
	__KOBJRT_##owner##_FIELD(instance, properties) = (const struct property_list_t *) \
		__KOBJRT_LIST(typed_property, __KOBJRT_PROPERTY_ENTRY, name, __VA_ARGS__),
#define __KOBJRT_PROPERTY_ENTRY(cls, name)				\
	{ { #name, (const char *)&kobjrt_attributes__##cls##_##name },	\
	  &kobjrt_synthesis__##cls##_##name },

#define __KOBJRT_OWNING (KOBJRT_STRONG | KOBJRT_COPY | KOBJRT_WEAK)

/* These choose by whether the declaration names a class, and by whether it has a setter. */
#define __KOBJRT_IF_CLASS(yes, no, ...)	__KOBJRT_THIRD(0, ##__VA_ARGS__, yes, no, 0)
#define __KOBJRT_THIRD(a, b, c, ...)	c
#define __KOBJRT_IF_RW(...)		__VA_ARGS__
#define __KOBJRT_IF_RO(...)

#define __KOBJRT_QUOTED_CLASS(...) __KOBJRT_IF_CLASS("\"" #__VA_ARGS__ "\"", "", ##__VA_ARGS__)

/* An attribute without a value; see <kobjrt/encode.h> for why there are blanks. */
#define __KOBJRT_ATTRIBUTE(wanted, name) (wanted) ? ',' : ' ', (wanted) ? (name) : ' ',

/* The selectors and the attributes. kobjrt_type__<getter> is the type. */
#define __KOBJRT_PROPERTY(cls, getter, setter, access, flags, dynamic, ivar, ...) \
	enum {								\
		kobjrt_is_object__##getter = __KOBJRT_IF_CLASS(true, false, ##__VA_ARGS__) || \
			__same_type(kobjrt_type__##getter, struct objc_object *) || \
			__same_type(kobjrt_type__##getter, struct kobjrt_object *) \
	};								\
	static_assert(kobjrt_is_object__##getter || !((flags) & __KOBJRT_OWNING), \
		      #getter " is strong, copy or weak: add the class that it points to"); \
	static_assert(!((flags) & __KOBJRT_OWNING & (((flags) & __KOBJRT_OWNING) - 1)), \
		      #getter " can be only one of strong, copy and weak"); \
	typedef typeof(*__builtin_choose_expr(kobjrt_is_object__##getter, \
					      (struct objc_object **)8,	\
					      (kobjrt_type__##getter *)8)) \
		kobjrt_encoded__##getter;				\
									\
	__KOBJRT_SELECTOR(cls, getter, #getter, (flags) & KOBJRT_SLEEPS, \
			  kobjrt_type__##getter, kobjrt_type__##getter,	\
			  kobjrt_unhandled__##getter, __KOBJRT_ZEROES(getter)); \
	__KOBJRT_IF_##access(KOBJRT_SELECTOR_VOID(cls, setter, (flags) & KOBJRT_SLEEPS, \
						  kobjrt_type__##getter, value);) \
									\
	static const struct {						\
		char type[1 + __KOBJRT_ENCODING_SIZE];			\
		char class_name[sizeof(__KOBJRT_QUOTED_CLASS(__VA_ARGS__))] __nonstring; \
		char options[8];					\
		char names[sizeof(__KOBJRT_NAMES(getter, setter, access, ivar))]; \
	} kobjrt_attributes__##getter __maybe_unused = {		\
		{ 'T', __KOBJRT_ENCODE(kobjrt_encoded__##getter) },	\
		" " __KOBJRT_QUOTED_CLASS(__VA_ARGS__),			\
		{ __KOBJRT_ATTRIBUTE(__KOBJRT_IF_##access(!) 1, 'R')	\
		  __KOBJRT_ATTRIBUTE((flags) & __KOBJRT_OWNING,		\
				     (flags) & KOBJRT_WEAK ? 'W' : \
				     (flags) & KOBJRT_COPY ? 'C' : '&') \
		  __KOBJRT_ATTRIBUTE(dynamic, 'D')			\
		  __KOBJRT_ATTRIBUTE((flags) & KOBJRT_NONATOMIC, 'N') }, \
		__KOBJRT_NAMES(getter, setter, access, ivar)		\
	}

#define __KOBJRT_NAMES(getter, setter, access, ivar)			\
	",G" #getter __KOBJRT_IF_##access(",S" #setter ":") ivar

#define __KOBJRT_DYNAMIC(cls, name, getter, setter, access, type, flags, ...) \
	typedef typeof(type) kobjrt_type__##getter;			\
	static_assert(__KOBJRT_IF_CLASS(__same_type(type, kobjrt_instance__##__VA_ARGS__ *), \
					true, ##__VA_ARGS__),		\
		      #getter " does not point to the class that it names"); \
	__KOBJRT_PROPERTY(cls, getter, setter, access, flags, true, "", ##__VA_ARGS__); \
	static const struct kobjrt_synthesis kobjrt_synthesis__##getter __maybe_unused = {}

#define __KOBJRT_STORED(cls, member, getter, setter, access, how, ...)	\
	static_assert(!__KOBJRT_IS_ARRAY(__KOBJRT_MEMBER(cls, member)),	\
		      #getter " is an array: put it into a struct");	\
	typedef __KOBJRT_IF_CLASS(kobjrt_instance__##__VA_ARGS__ *,	\
				  typeof(((void)0, __KOBJRT_MEMBER(cls, member))), \
				  ##__VA_ARGS__) kobjrt_type__##getter;	\
	static_assert(__KOBJRT_HOLDS(__KOBJRT_MEMBER(cls, member), kobjrt_type__##getter, how), \
		      #getter " does not point to the class that it names"); \
	__KOBJRT_PROPERTY(cls, getter, setter, access, how, false, ",V" #member, ##__VA_ARGS__); \
									\
	static __maybe_unused kobjrt_type__##getter			\
	kobjrt_get__##getter(struct objc_object *self, SEL _cmd)	\
	{								\
		kobjrt_type__##getter value;				\
									\
		__kobjrt_property_get(self, _cmd, offsetof(kobjrt_instance__##cls, member), \
				      &value, sizeof(value), how);	\
		return value;						\
	}								\
									\
	static __maybe_unused void					\
	kobjrt_set__##getter(struct objc_object *self, SEL _cmd, kobjrt_type__##getter value) \
	{								\
		__kobjrt_property_set(self, _cmd, offsetof(kobjrt_instance__##cls, member), \
				      &value, sizeof(value), how);	\
	}								\
									\
	static __maybe_unused void kobjrt_destruct__##getter(struct objc_object *self, SEL _cmd) \
	{								\
		__kobjrt_properties_destruct(self, &kobjrt_class__##cls); \
	}								\
									\
	static const struct {						\
		char type[__KOBJRT_ENCODING_SIZE];			\
		char class_name[sizeof(__KOBJRT_QUOTED_CLASS(__VA_ARGS__))]; \
	} kobjrt_ivar_type__##getter = {				\
		{ __KOBJRT_ENCODE(kobjrt_encoded__##getter) },		\
		__KOBJRT_QUOTED_CLASS(__VA_ARGS__)			\
	};								\
									\
	static const struct kobjrt_synthesis kobjrt_synthesis__##getter __maybe_unused = { \
		.ivar = __KOBJRT_IVAR(cls, member, (const char *)&kobjrt_ivar_type__##getter), \
		.accessors = {						\
			__KOBJRT_ACCESSOR(getter, kobjrt_get__##getter), \
			__KOBJRT_IF_##access(__KOBJRT_ACCESSOR(setter, kobjrt_set__##getter)) \
		},							\
		.destructor = (how) & __KOBJRT_OWNING ? (IMP)kobjrt_destruct__##getter : NULL, \
		.flags = how,						\
	}

#define __KOBJRT_ACCESSOR(sender, imp) \
	{ kobjrt_name__##sender, kobjrt_selector__##sender.types, imp }

#ifdef __CHECKER__
#define __KOBJRT_HOLDS(member, type, flags) true
/* Sparse takes no 0 for a pointer, and needs only the type. */
#define __KOBJRT_ZEROES(getter) kobjrt_unhandled__##getter
#else
#define __KOBJRT_ZEROES(getter) { 0 }

struct __kobjrt_not_weak {
	int __weak_type;
};

/* The member of a weak property may be a KOBJRT_WEAK_REF(). */
#define __KOBJRT_HOLDS(member, type, flags)				\
	(__same_type(member, type) ||					\
	 __same_type(__builtin_choose_expr((flags) & KOBJRT_WEAK &&	\
					   __KOBJRT_IS_STRUCT(typeof(member)), member, \
					   (struct __kobjrt_not_weak){}).__weak_type, type))
#endif

id __kobjrt_weak_get(id *slot);
void __kobjrt_properties_destruct(struct objc_object *self, struct objc_class *cls);

#ifdef __OBJC__
/* Objective-C uses the senders of C's properties, but does not define their methods. */
#define __kobjrt_property_get(self, sel, offset, value, size, flags) memset(value, 0, size)
#define __kobjrt_property_set(...) do { } while (0)
#else
/* An atomic member that one instruction can move needs no lock. */
static __always_inline void __kobjrt_property_copy(void *to, const void *from, size_t size,
						   size_t offset, unsigned int flags)
{
	if (flags & KOBJRT_NONATOMIC)
		memcpy(to, from, size);
	else if (size == 1)
		WRITE_ONCE(*(u8 *)to, READ_ONCE(*(const u8 *)from));
	else if (size == 2 && offset % 2 == 0)
		WRITE_ONCE(*(u16 *)to, READ_ONCE(*(const u16 *)from));
	else if (size == 4 && offset % 4 == 0)
		WRITE_ONCE(*(u32 *)to, READ_ONCE(*(const u32 *)from));
	else if (size == 8 && offset % 8 == 0)
		WRITE_ONCE(*(u64 *)to, READ_ONCE(*(const u64 *)from));
	else
		objc_copyStruct(to, from, size, YES, NO);
}

static __always_inline void __kobjrt_property_get(id self, SEL sel, size_t offset, void *value,
						  size_t size, unsigned int flags)
{
	if (flags & KOBJRT_WEAK)
		*(id *)value = __kobjrt_weak_get((void *)self + offset);
	else if (flags & __KOBJRT_OWNING && !(flags & KOBJRT_NONATOMIC))
		*(id *)value = objc_getProperty(self, sel, offset, YES);
	else
		__kobjrt_property_copy(value, (void *)self + offset, size, offset, flags);
}

static __always_inline void __kobjrt_property_set(id self, SEL sel, size_t offset, void *value,
						  size_t size, unsigned int flags)
{
	if (flags & KOBJRT_WEAK)
		objc_storeWeak((void *)self + offset, *(id *)value);
	else if (flags & __KOBJRT_OWNING)
		objc_setProperty(self, sel, offset, *(id *)value,
				 !(flags & KOBJRT_NONATOMIC),
				 !!(flags & KOBJRT_COPY));
	else
		__kobjrt_property_copy((void *)self + offset, value, size, offset, flags);
}
#endif

#endif /* _KOBJRT_PROPERTY_H */
