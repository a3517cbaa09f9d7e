// SPDX-License-Identifier: GPL-2.0-only
/* The instance variables of a class. They are fixed once it is registered. */

#include "class/ivar.h"
#include "class/signature.h"

static int refuse(Class cls, const char *name, int err, const char *why)
{
	pr_err_ratelimited("%s: class %s cannot have the ivar %*pE: %s\n",
			   kobjrt_image_name(kobjrt_pair(cls)->image), kobjrt_class_label(cls),
			   KOBJRT_ESCAPED(name), why);
	return err;
}

static int check_type(Class cls, const struct ivar_t *source)
{
	struct kobjrt_type type;
	int err;

	/* The type is optional, and a bitfield's is one only inside a struct. */
	if (!source->type[0] || (source->type[0] == 'b' && !kobjrt_pair(cls)->records))
		return 0;
	err = kobjrt_type_get(source->type, &type);
	/* A compiler knows better: the encoding of a struct does not say if it is packed. */
	if (!err && type.kind != KOBJRT_TYPE_STRUCT && type.kind != KOBJRT_TYPE_ARRAY &&
	    type.size > source->size)
		return refuse(cls, source->name, -EINVAL, "it is smaller than its type");
	return err;
}

/* Give @cls, which is not registered yet, a copy of @source. May return an ERR_PTR(). */
Ivar kobjrt_ivar_load(Class cls, const struct ivar_t *source)
{
	SEL key = kobjrt_member_new_key(source->name, "ivar");
	int err = PTR_ERR_OR_ZERO(key) ?: check_type(cls, source);
	Ivar ivar;

	if (!err && kobjrt_ivar_own(cls, source->name))
		err = refuse(cls, source->name, -EEXIST, "it has one of that name");
	if (!err && *source->offset < kobjrt_ro(cls)->instance_start)
		err = refuse(cls, source->name, -EINVAL, "it is part of the superclass");
	if (err)
		return ERR_PTR(err);

	ivar = kzalloc(struct_size(ivar, type, strlen(source->type) + 1), GFP_KERNEL);
	if (!ivar)
		return ERR_PTR(-ENOMEM);
	ivar->member.value = ivar;
	ivar->cls = cls;
	ivar->offset = *source->offset;
	ivar->size = source->size;
	kobjrt_drop_blanks(ivar->type, source->type);
	err = kobjrt_member_insert(&ivar->member, kobjrt_class_members(cls),
				   KOBJRT_MEMBER_IVAR, key);
	return err ? ERR_PTR(err) : ivar;
}

/* Each byte of a layout skips some of a class's words, and then marks some. */
static bool layout_marks(const u8 *layout, u32 word)
{
	for (; layout && *layout; layout++) {
		u32 skipped = *layout >> 4, covered = skipped + (*layout & 0xf);

		if (word < covered)
			return word >= skipped;
		word -= covered;
	}
	return false;
}

static enum kobjrt_ownership compiled_ownership(const struct class_ro_t *ro, u32 offset)
{
	u32 word = (offset - ALIGN(ro->instance_start, sizeof(id))) / sizeof(id);

	if (layout_marks(ro->weak_ivar_layout, word))
		return KOBJRT_OWNERSHIP_WEAK;
	if (!(ro->flags & RO_ARC))
		return KOBJRT_OWNERSHIP_UNKNOWN;
	return layout_marks(ro->ivar_layout, word) ? KOBJRT_OWNERSHIP_STRONG :
						     KOBJRT_OWNERSHIP_NONE;
}

int kobjrt_ivars_load(Class cls)
{
	const struct class_ro_t *ro = kobjrt_ro(cls);
	u32 i;

	for (i = 0; ro->ivars && i < ro->ivars->header.count; i++) {
		Ivar ivar = kobjrt_ivar_load(cls, &ro->ivars->entries[i]);

		if (IS_ERR(ivar))
			return PTR_ERR(ivar);
		ivar->ownership = compiled_ownership(ro, ivar->offset);
	}
	return 0;
}

static int append(Class cls, const char *name, size_t size, u8 alignment, const char *type)
{
	struct class_ro_t *ro = (struct class_ro_t *)kobjrt_ro(cls);
	u32 offset, end;
	int err;

	if (kobjrt_is_meta(cls))
		return refuse(cls, name, -EINVAL, "a metaclass has no ivars");
	if (kobjrt_pair(cls)->state != KOBJRT_CLASS_UNREGISTERED || !kobjrt_pair(cls)->records)
		return refuse(cls, name, -EINVAL, "the class is registered already");
	if (alignment > PAGE_SHIFT)
		return refuse(cls, name, -EINVAL, "the alignment, a log2, is more than a page's");

	/* The superclass's tail padding stays its own: C may assign the whole struct. */
	offset = max(ro->instance_size, ALIGN(ro->instance_start, sizeof(long)));
	offset = ALIGN(offset, 1U << alignment);
	/* kmalloc() aligns an object as well as its size is aligned. */
	end = ALIGN(offset + size, 1U << alignment);
	if (size > KOBJRT_MAX_INSTANCE || end > KOBJRT_MAX_INSTANCE)
		return refuse(cls, name, -E2BIG, "instances would be too large");

	err = PTR_ERR_OR_ZERO(kobjrt_ivar_load(cls, &(struct ivar_t){
		&offset, name, type, alignment, size
	}));
	if (!err)
		ro->instance_size = end;
	return err;
}

/**
 * class_addIvar() - give a class an instance variable
 * @cls: a class from objc_allocateClassPair() that is not registered yet
 * @name: a name that @cls itself does not use for one yet
 * @size: its size in bytes
 * @alignment: the log2 of its alignment
 * @type: its type encoding, or NULL
 *
 * Context: Process context. May sleep.
 * Return: YES; NO without memory, or if the log says why.
 */
BOOL class_addIvar(Class cls, const char *name, size_t size, u8 alignment, const char *type)
{
	int err = -EINVAL;

	mutex_lock(&kobjrt_mutex);
	if (kobjrt_class_is_loaded(cls))
		err = append(cls, name ?: "", size, alignment, type ?: "");
	mutex_unlock(&kobjrt_mutex);
	return !err;
}
EXPORT_SYMBOL_GPL(class_addIvar);

/**
 * class_getInstanceVariable() - find an ivar that a class has or inherits
 * @cls: the class
 * @name: the ivar's name
 *
 * Context: Any context.
 * Return: The ivar of the nearest class that has one, or NULL.
 */
Ivar class_getInstanceVariable(Class cls, const char *name)
{
	/* The root metaclass descends from the root class, but has none of its ivars. */
	if (class_isMetaClass(cls))
		return NULL;
	return kobjrt_member_inherited(cls, KOBJRT_MEMBER_IVAR, kobjrt_member_key(name), NULL);
}
EXPORT_SYMBOL_GPL(class_getInstanceVariable);

/**
 * class_copyIvarList() - list the ivars that a class itself has
 * @cls: the class
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The ivars in the order of their declaration, then NULL; NULL if there
 * are none, or without memory.
 */
Ivar *class_copyIvarList(Class cls, unsigned int *count)
{
	return kobjrt_members_copy(kobjrt_class_members(cls), KOBJRT_MEMBER_IVAR, count);
}
EXPORT_SYMBOL_GPL(class_copyIvarList);

/**
 * ivar_getName() - get the name of an ivar
 * @ivar: the ivar
 *
 * Context: Any context.
 * Return: The name, which outlives the ivar.
 */
const char *ivar_getName(Ivar ivar)
{
	return ivar ? sel_getName((SEL)ivar->member.id.key) : NULL;
}
EXPORT_SYMBOL_GPL(ivar_getName);

/**
 * ivar_getTypeEncoding() - get the type of an ivar
 * @ivar: the ivar
 *
 * Context: Any context.
 * Return: Its encoding, which lasts as long as @ivar.
 */
const char *ivar_getTypeEncoding(Ivar ivar)
{
	return ivar ? ivar->type : NULL;
}
EXPORT_SYMBOL_GPL(ivar_getTypeEncoding);

/**
 * ivar_getOffset() - tell where an object has an ivar
 * @ivar: the ivar
 *
 * Context: Any context.
 * Return: The number of bytes before it.
 */
ptrdiff_t ivar_getOffset(Ivar ivar)
{
	return ivar ? ivar->offset : 0;
}
EXPORT_SYMBOL_GPL(ivar_getOffset);
