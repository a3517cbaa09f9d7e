/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The records in which a module describes its classes to the runtime.
 *
 * They have the layout that "clang -fobjc-runtime=macosx" emits, so that one
 * loader serves C and Objective-C. Clients fill them in through the macros of
 * <kobjrt/class.h> and have no reason to look inside.
 */
#ifndef _KOBJRT_ABI_H
#define _KOBJRT_ABI_H

#include <linux/bits.h>
#include <linux/module.h>
#include <kobjrt/types.h>

/*
 * Increment this with any change to what a client has compiled in: these records, the layout
 * of a public struct, the body of an inline function or the prototype of an exported one.
 */
#define KOBJRT_ABI_VERSION	2

/* Classes are aligned to 8 bytes, which leaves an isa three bits. */
#define ISA_HAS_ASSOCIATIONS	BIT(0)	/* or former classes, or hooks */
#define ISA_WEAKLY_REFERENCED	BIT(1)
#define ISA_CALLER_MEMORY	BIT(2)	/* the runtime must not free it */
#define ISA_MASK		(~7UL)

struct bucket_t {
	SEL sel;
	IMP imp;
};

/* <kobjrt/cache.h> explains how to read one. */
struct cache_t {
	struct bucket_t *buckets;
	u32 mask;		/* in bytes: the offset of the last bucket */
	u32 flags;		/* KOBJRT_CLASS_*, kept beside what sends read */
};

/* Instances start with a struct kobjrt_object. */
#define KOBJRT_CLASS_COUNTED		BIT(0)
/* Nobody has overridden -retain, -release or -autorelease, so none need be sent. */
#define KOBJRT_CLASS_PLAIN_REFS		BIT(1)
/* Nobody has overridden -init. */
#define KOBJRT_CLASS_PLAIN_INIT		BIT(2)
/* No client code runs when an instance dies. */
#define KOBJRT_CLASS_PLAIN_DEALLOC	BIT(3)
/* What runs when an instance dies does not sleep. */
#define KOBJRT_CLASS_ATOMIC_DEALLOC	BIT(4)
/* Instances die a grace period after their last reference. */
#define KOBJRT_CLASS_RCU		BIT(5)
#define KOBJRT_CLASS_META		BIT(6)
/* Nobody wants the messages that find no method. */
#define KOBJRT_CLASS_PLAIN_FORWARDING	BIT(7)
/* The subclass that one hooked object has to itself. */
#define KOBJRT_CLASS_SHADOW		BIT(8)

struct objc_class {
	struct objc_object obj;
	struct objc_class *superclass;
	struct cache_t cache;
	/* A class_ro_t as compiled; once loaded, a class_rw_t plus one. */
	const void *bits;
};

/* What every list of methods, ivars or properties starts with. */
struct list_header_t {
	u32 entsize;
	u32 count;
};

struct method_t {
	const char *name;
	const char *types;
	IMP imp;
};

struct method_list_t {
	struct list_header_t header;
	struct method_t entries[];
};

struct ivar_t {
	const u32 *offset;	/* on x86_64 clang makes it a long */
	const char *name;
	const char *type;
	u32 alignment;		/* log2 */
	u32 size;
};

struct ivar_list_t {
	struct list_header_t header;
	struct ivar_t entries[];
};

struct property_t {
	const char *name;
	const char *attributes;
};

/* What the loader adds to a class for a property of <kobjrt/property.h>. */
struct kobjrt_synthesis {
	struct ivar_t ivar;		/* nameless if the property is dynamic */
	struct method_t accessors[2];	/* the setter has no name if there is none */
	IMP destructor;			/* of all the class's properties, if this needs one */
	unsigned int flags;
};

struct typed_property_t {
	struct property_t property;
	const struct kobjrt_synthesis *synthesis;
};

/* The size of an entry tells which of the two kinds they are. */
struct property_list_t {
	struct list_header_t header;
	struct property_t entries[];
};

/* Each file that uses a protocol has a copy. C leaves nameless gaps in the methods. */
struct protocol_t {
	struct objc_protocol *loaded;	/* the runtime's own copy, in place of an isa */
	const char *name;
	const struct protocol_list_t *instance_protocols;
	const struct method_list_t *instance_methods;
	const struct method_list_t *meta_methods;
	const struct method_list_t *optional_instance_methods;
	const struct method_list_t *optional_meta_methods;
	const struct property_list_t *instance_properties;
	u32 size;
	u32 flags;
	const char **extended_types;
	const char *demangled_name;
	const struct property_list_t *meta_properties;
};

struct protocol_list_t {
	unsigned long count;
	struct protocol_t *entries[];
};

#define RO_META			BIT(0)
#define RO_ROOT			BIT(1)
#define RO_ARC			BIT(7)	/* ivar_layout marks the ivars that own their object */
/* The compiler leaves the high bits alone. */
#define RO_FIXED_LAYOUT		BIT(24)	/* on the metaclass of a C struct */
#define RO_COUNTED_ROOT		BIT(25)
#define RO_ATOMIC_DEALLOC	BIT(26)
#define RO_RCU			BIT(27)

struct class_ro_t {
	u32 flags;
	u32 instance_start;
	u32 instance_size;
	u32 reserved;
	const u8 *ivar_layout;
	const char *name;
	const struct method_list_t *methods;
	const struct protocol_list_t *protocols;
	const struct ivar_list_t *ivars;
	const u8 *weak_ivar_layout;
	const struct property_list_t *properties;
};

struct category_t {
	const char *name;
	struct objc_class *cls;
	const struct method_list_t *instance_methods;
	const struct method_list_t *meta_methods;
	const struct protocol_list_t *instance_protocols;
	const struct property_list_t *instance_properties;
	const struct property_list_t *meta_properties;
	u32 size;
};

/* Where an Objective-C file wants the offset of an ivar that it does not define. */
struct kobjrt_ivar_import {
	u32 *offset;
	struct objc_class *cls;
	const char *name;
};

/* The cache of a class that is not loaded: every send misses. */
extern struct bucket_t _objc_empty_cache;

#ifdef __CHECKER__
/* Sparse takes no '$' in an identifier. */
#define __KOBJRT_CLASS_SYMBOL(name)	OBJC_CLASS_##name
#define __KOBJRT_META_SYMBOL(name)	OBJC_METACLASS_##name
#else
#define __KOBJRT_CLASS_SYMBOL(name)	OBJC_CLASS_$_##name
#define __KOBJRT_META_SYMBOL(name)	OBJC_METACLASS_$_##name
#endif

/*
 * The module loader shows a notifier no sections, but it does show it the
 * parameter table. So each record is announced by a parameter that nobody can
 * see or set, and a client needs neither an init call nor a linker script.
 * Its level, which means nothing in a module, is the ABI version.
 */
enum kobjrt_record_kind {
	KOBJRT_RECORD_SELECTOR,		/* a struct kobjrt_selector */
	KOBJRT_RECORD_DIRECT,		/* a struct kobjrt_direct */
	KOBJRT_RECORD_CLASSES,		/* Class pointers, ending in NULL */
	KOBJRT_RECORD_CATEGORIES,	/* category_t pointers, ending in NULL */
	KOBJRT_RECORD_PROTOCOL,		/* a struct protocol_t */
	KOBJRT_RECORD_PROTOCOLS,	/* protocol_t pointers, ending in NULL */
	KOBJRT_RECORD_IVARS,		/* kobjrt_ivar_import structs, ending in zeroes */
	KOBJRT_RECORD_KINDS
};

extern const struct kernel_param_ops kobjrt_record_ops[KOBJRT_RECORD_KINDS];

#define __KOBJRT_RECORD(variable, kind, record)				\
	__KOBJRT_ANNOUNCE(variable, &kobjrt_record_ops[kind], record)

#define __KOBJRT_ANNOUNCE(variable, operations, record)			\
	const struct kernel_param variable __section("__param")		\
	__aligned(__alignof__(struct kernel_param)) = {			\
		.name = "kobjrt",					\
		.mod = THIS_MODULE,					\
		.ops = operations,					\
		.level = KOBJRT_ABI_VERSION,				\
		.arg = (void *)(record),				\
	}

#ifdef __KERNEL__
/* Every file has one, since even a file without records has the inline functions. */
extern const struct kernel_param_ops kobjrt_abi_version_ops;
static __used __KOBJRT_ANNOUNCE(__kobjrt_version_record, &kobjrt_abi_version_ops, NULL);
#endif

/* The class of an object that is known to be one. */
static __always_inline struct objc_class *__kobjrt_class_of(const void *obj)
{
	const struct objc_object *object = obj;

	return (struct objc_class *)(READ_ONCE(object->isa) & ISA_MASK);
}

static __always_inline u32 __kobjrt_class_flags(const struct objc_class *cls)
{
	return READ_ONCE(cls->cache.flags);
}

#endif /* _KOBJRT_ABI_H */
