/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Archives: an object and all that it owns as bytes, and back. The properties say
 * what there is to save, so most classes need no code for it. A driver carries its
 * state across a reload with two calls:
 *
 *	kobjrt_stash(dev_name(dev), fan, &options);		in remove
 *	kobjrt_unstash(dev_name(dev), fan, &options);		in probe
 *
 * This is kobjrt-archive.ko. docs/archives.md has the rules and the format.
 */
#ifndef _KOBJRT_ARCHIVE_H
#define _KOBJRT_ARCHIVE_H

#include <kobjrt/keyvalue.h>

#define KOBJRT_ARCHIVE_DEFAULT_SIZE	SZ_1M
#define KOBJRT_ARCHIVE_DEFAULT_DEPTH	1024
#define KOBJRT_ARCHIVE_DEFAULT_MEMORY	SZ_16M

/**
 * struct kobjrt_archive_options - what an archive may hold
 * @classes: from KOBJRT_ARCHIVE_CLASSES(), the exact classes that objects other than
 *	the root may have. NULL allows none in decoding, and any in encoding.
 * @max_size: of the archive, in bytes
 * @max_depth: how many objects the shortest chain of owners from the root to an
 *	object may have, both included
 * @max_memory: the sum of the instance sizes of all objects but the root
 *
 * A limit of zero stands for the default. Give the encoder the decoder's options, and
 * what would not come back is refused while the objects still exist.
 */
struct kobjrt_archive_options {
	const Class *classes;
	u32 max_size;
	u32 max_depth;
	size_t max_memory;
};

/**
 * KOBJRT_ARCHIVE_CLASSES() - a list for &kobjrt_archive_options.classes
 * @...: the names of the classes
 */
#define KOBJRT_ARCHIVE_CLASSES(...) \
	((const Class[]){ __KOBJRT_EACH(__KOBJRT_CLASS_ENTRY, , __VA_ARGS__) NULL })

/**
 * kobjrt_archive() - encode an object and all that it owns
 * @root: the object
 * @size: where to store the size of the archive, a size_t
 * @options: a &struct kobjrt_archive_options, or NULL for the defaults
 *
 * Context: Process context. May sleep.
 * Return: The archive, for kvfree(); or an ERR_PTR(), with the cause in the log
 * unless that is -ENOMEM or -ENODEV for a nil @root.
 */
#define kobjrt_archive(root, size, options) __kobjrt_archive(kobjrt_id(root), size, options)

/**
 * kobjrt_unarchive() - make new objects from an archive
 * @cls: the class of the root; a subclass will do if @options allows it
 * @data: the archive, at any alignment; it must not change during the call
 * @size: its size
 * @options: a &struct kobjrt_archive_options, or NULL for the defaults
 *
 * Context: Process context. May sleep.
 * Return: The root, for kobjrt_release(); or an ERR_PTR() with an errno of
 * kobjrt_restore(), and then every object that was made has been released.
 */
#define kobjrt_unarchive(cls, data, size, options) \
	((kobjrt_instance__##cls *)__kobjrt_unarchive(kobjrt_class(cls), data, size, options))

/**
 * kobjrt_restore() - decode an archive into an object that exists
 * @root: an instance of the archived root's class, or of a subclass
 * @data: the archive, at any alignment; it must not change during the call
 * @size: its size
 * @options: a &struct kobjrt_archive_options, or NULL for the defaults
 *
 * The other objects are new. After an error @root has the values that it had.
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOMEM; -ENODEV for a nil @root; or, with the cause in the log, -EBADMSG
 * for a truncated or damaged archive, -EPROTONOSUPPORT for one of a later format,
 * -E2BIG past a limit, -EPERM for a class that is not allowed, -EINVAL for a value of
 * another kind, -ERANGE for one that does not fit, or what a class returned.
 */
#define kobjrt_restore(root, data, size, options) \
	__kobjrt_restore(kobjrt_id(root), data, size, options)

/**
 * kobjrt_stash() - archive an object, and leave that with kobjrt-archive.ko
 * @name: what to keep it under, such as dev_name(); each module has its own names
 * @root: the object
 * @options: as for kobjrt_archive()
 *
 * What was under @name is dropped even on failure, so that stale state never comes back.
 *
 * Context: Process context. May sleep.
 * Return: 0, or an errno of kobjrt_archive().
 */
#define kobjrt_stash(name, root, options) \
	__kobjrt_stash(KBUILD_MODNAME, name, kobjrt_id(root), options)

/**
 * kobjrt_unstash() - restore an object from what kobjrt_stash() left, and drop that
 * @name: what a module of the caller's name gave to kobjrt_stash()
 * @root: as for kobjrt_restore()
 * @options: as for kobjrt_restore()
 *
 * An archive that cannot be restored is kept, for the module that wrote it.
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOENT, silently, if there is nothing; or an errno of kobjrt_restore().
 */
#define kobjrt_unstash(name, root, options) \
	__kobjrt_unstash(KBUILD_MODNAME, name, kobjrt_id(root), options)

struct kobjrt_encoder;
struct kobjrt_decoder;

/**
 * enum kobjrt_archive_rule - what a class wants done with one of its properties
 * @KOBJRT_ARCHIVE_AUTO: whatever suits its type
 * @KOBJRT_ARCHIVE_SKIP: nothing; kobjrt_encode() and kobjrt_decode() may use its name
 * @KOBJRT_ARCHIVE_BYTES: as %KOBJRT_ARCHIVE_AUTO, but copy a struct byte for byte: it has
 *	no pointer and no padding, and any bytes are a value that is safe to use
 */
enum kobjrt_archive_rule {
	KOBJRT_ARCHIVE_AUTO,
	KOBJRT_ARCHIVE_SKIP,
	KOBJRT_ARCHIVE_BYTES,
};

/* A class method, asked once for each property and archive. */
KOBJRT_SELECTOR_VALUE(KOBJRT_META(NSObject), kobjrt_archive_rule, KOBJRT_SLEEPS | KOBJRT_OPTIONAL,
		      enum kobjrt_archive_rule, KOBJRT_ARCHIVE_AUTO, const char *, name);

/*
 * For what properties cannot say. Both come after the properties, return 0 or an errno,
 * and call kobjrt_super(), which gives 0 where no superclass has the method. An error
 * from one of the keyed functions below fails the archive even if it is not returned.
 */
KOBJRT_SELECTOR_VALUE(NSObject, kobjrt_encode, KOBJRT_SLEEPS | KOBJRT_OPTIONAL, int, 0,
		      struct kobjrt_encoder *, encoder);
KOBJRT_SELECTOR_VALUE(NSObject, kobjrt_decode, KOBJRT_SLEEPS | KOBJRT_OPTIONAL, int, 0,
		      struct kobjrt_decoder *, decoder);

/* The whole graph is there and nothing can fail any more. The root is the last to hear. */
KOBJRT_SELECTOR_VOID(NSObject, kobjrt_awake, KOBJRT_SLEEPS | KOBJRT_OPTIONAL);

int kobjrt_encode_bytes(struct kobjrt_encoder *encoder, const char *key, const void *bytes,
			size_t size);
int kobjrt_encode_string(struct kobjrt_encoder *encoder, const char *key, const char *string);

/**
 * kobjrt_encode_number() - encode an integer or a bool
 * @encoder: the argument of kobjrt_encode()
 * @key: a name that the object uses for nothing else
 * @value: the number
 *
 * Context: In kobjrt_encode(). May sleep.
 * Return: 0 or an errno.
 */
#define kobjrt_encode_number(encoder, key, value) \
	__kobjrt_encode_number(encoder, key, value, is_signed_type(typeof((value) + 0)))

/**
 * kobjrt_encode_object() - encode an object that this one owns
 * @encoder: the argument of kobjrt_encode()
 * @key: a name that the object uses for nothing else
 * @obj: the object, or nil; it joins the archive, once
 *
 * Context: In kobjrt_encode(). May sleep.
 * Return: 0 or an errno.
 */
#define kobjrt_encode_object(encoder, key, obj) \
	__kobjrt_encode_object(encoder, key, kobjrt_id(obj), true)

/**
 * kobjrt_encode_weak() - encode a reference to an object that this one does not own
 * @encoder: the argument of kobjrt_encode()
 * @key: a name that the object uses for nothing else
 * @obj: the object, or nil; it comes back only if something in the archive owns it
 *
 * Context: In kobjrt_encode(). May sleep.
 * Return: 0 or an errno.
 */
#define kobjrt_encode_weak(encoder, key, obj) \
	__kobjrt_encode_object(encoder, key, kobjrt_id(obj), false)

int kobjrt_decode_bytes(struct kobjrt_decoder *decoder, const char *key, void *bytes, size_t size);
int kobjrt_decode_string(struct kobjrt_decoder *decoder, const char *key, char *buffer,
			 size_t size);
ssize_t kobjrt_decoder_size(struct kobjrt_decoder *decoder, const char *key);
int kobjrt_decoder_version(struct kobjrt_decoder *decoder, Class cls);
int kobjrt_decoder_preserve(struct kobjrt_decoder *decoder, void *bytes, size_t size);
int kobjrt_decoder_on_failure(struct kobjrt_decoder *decoder, void (*action)(void *data),
			      void *data);

/**
 * kobjrt_decode_number() - decode an integer or a bool
 * @decoder: the argument of kobjrt_decode()
 * @key: its name
 * @variable: a pointer to an integer of any type, which stays as it is if there is no @key
 *
 * A member of "self" gets its old value back if the archive fails.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: 0, -ERANGE if the number does not fit, or another errno.
 */
#define kobjrt_decode_number(decoder, key, variable)			\
({									\
	static_assert(__KOBJRT_IS_INTEGER(*(variable)),			\
		      "kobjrt_decode_number() takes a pointer to an integer"); \
	__kobjrt_decode_number(decoder, key, variable, sizeof(*(variable)), \
			       __same_type(*(variable), bool) ? KOBJRT_TYPE_BOOL : \
			       is_signed_type(typeof(*(variable))) ? KOBJRT_TYPE_SIGNED : \
			       KOBJRT_TYPE_UNSIGNED);			\
})

/**
 * kobjrt_decode_strong() - decode an object into a variable that owns a reference
 * @decoder: the argument of kobjrt_decode()
 * @key: its name
 * @cls: the class that it must be a kind of
 * @slot: a pointer to the variable, which stays as it is if there is no @key
 *
 * The variable gets its old value back if the archive fails, so it must last until the
 * whole archive has been decoded.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: 0 or an errno.
 */
#define kobjrt_decode_strong(decoder, key, cls, slot)			\
({									\
	static_assert(__same_type(*(slot), kobjrt_instance__##cls *) ||	\
		      __same_type(*(slot), struct objc_object *),	\
		      "the variable does not point to a " #cls);	\
	__kobjrt_decode_strong(decoder, key, kobjrt_class(cls), (struct objc_object **)(slot)); \
})

/**
 * kobjrt_decode_object() - decode an object, to keep in some other way
 * @decoder: the argument of kobjrt_decode()
 * @key: its name
 * @cls: the class that it must be a kind of
 *
 * Retain it, and undo that through kobjrt_decoder_on_failure(). In a cycle it may not
 * have its values yet.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: The object, which is only lent; NULL for nil or no @key; or an ERR_PTR().
 */
#define kobjrt_decode_object(decoder, key, cls) \
	((kobjrt_instance__##cls *)__kobjrt_decode_object(decoder, key, kobjrt_class(cls), true))

/**
 * kobjrt_decode_weak() - decode an object, to keep in a weak reference
 * @decoder: the argument of kobjrt_decode()
 * @key: its name
 * @cls: the class that it must be a kind of
 *
 * Unless something else owns it, it dies once the archive has been decoded.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: As kobjrt_decode_object(); also NULL for an object that has not come back.
 */
#define kobjrt_decode_weak(decoder, key, cls) \
	((kobjrt_instance__##cls *)__kobjrt_decode_object(decoder, key, kobjrt_class(cls), false))

#ifdef __CHECKER__
#define __KOBJRT_IS_INTEGER(value)	1
#else
#define __KOBJRT_IS_INTEGER(value)	(__builtin_classify_type(value) < 5)
#endif

void *__kobjrt_archive(id root, size_t *size, const struct kobjrt_archive_options *options);
id __kobjrt_unarchive(Class cls, const void *data, size_t size,
		      const struct kobjrt_archive_options *options);
int __kobjrt_restore(id root, const void *data, size_t size,
		     const struct kobjrt_archive_options *options);
int __kobjrt_stash(const char *module, const char *name, id root,
		   const struct kobjrt_archive_options *options);
int __kobjrt_unstash(const char *module, const char *name, id root,
		     const struct kobjrt_archive_options *options);
int __kobjrt_encode_number(struct kobjrt_encoder *encoder, const char *key, u64 number,
			   bool is_signed);
int __kobjrt_encode_object(struct kobjrt_encoder *encoder, const char *key, id obj, bool owns);
int __kobjrt_decode_number(struct kobjrt_decoder *decoder, const char *key, void *variable,
			   size_t size, enum kobjrt_type_kind kind);
int __kobjrt_decode_strong(struct kobjrt_decoder *decoder, const char *key, Class cls, id *slot);
id __kobjrt_decode_object(struct kobjrt_decoder *decoder, const char *key, Class cls, bool owns);

#endif /* _KOBJRT_ARCHIVE_H */
