// SPDX-License-Identifier: GPL-2.0-only
/*
 * The typed view of a property: its value as a union kobjrt_datum, by way of its
 * accessors. Key-value access, observers, sysfs, firmware and archives all use it.
 */

#include <kobjrt/keyvalue.h>

#include "dispatch/frame.h"
#include "dispatch/signature.h"
#include "lib/context.h"
#include "object/object.h"

struct kobjrt_result send_get(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
void send_set(id self, SEL sel, unsigned long low, unsigned long high) KOBJRT_ALIAS(objc_msgSend);

int kobjrt_refuse_key(id obj, const char *key, int err, const char *why)
{
	pr_err_ratelimited("the key \"%*pE\" of a %s %s\n", KOBJRT_ESCAPED(key),
			   kobjrt_class_label(__kobjrt_class_of(obj)), why);
	return err;
}

static bool is_integer(const struct kobjrt_property_info *property)
{
	return kobjrt_is_number(property->kind, property->size);
}

bool kobjrt_number_fits(u64 number, bool is_signed, enum kobjrt_type_kind kind, size_t size)
{
	bool wants_signed = kind == KOBJRT_TYPE_SIGNED;

	if ((s64)number < 0 && is_signed != wants_signed)
		return false;
	return kind == KOBJRT_TYPE_BOOL ? number <= 1 :
					  kobjrt_number_extend(number, kind, size) == number;
}

/**
 * kobjrt_datum_set_number() - make a value for an integer or bool property
 * @value: where to store it
 * @property: the property
 * @number: the number
 * @is_signed: whether @number is an s64
 *
 * Context: Any context.
 * Return: 0; or, with nothing in the log, -ERANGE if the property's type cannot hold
 * the number and -EINVAL if it is no integer type.
 */
int kobjrt_datum_set_number(union kobjrt_datum *value, const struct kobjrt_property_info *property,
			    u64 number, bool is_signed)
{
	if (!value || !property || !is_integer(property))
		return -EINVAL;
	if (!kobjrt_number_fits(number, is_signed, property->kind, property->size))
		return -ERANGE;
	value->number = number;
	return 0;
}
EXPORT_SYMBOL_GPL(kobjrt_datum_set_number);

/* A property that was added at run time may say anything about its accessors. */
static __always_inline bool suits(const struct kobjrt_signature *sig,
				  const struct kobjrt_property_info *property, bool set)
{
	const struct kobjrt_type *type = set ? &sig->arguments[2].type : &sig->result.type;

	return sig->count == 2 + set && !(set && kobjrt_is_large(&sig->result)) &&
	       property->size && type->size == property->size &&
	       kobjrt_type_is_address(type) ==
	       kobjrt_type_is_address(&(struct kobjrt_type){ .kind = property->kind });
}

static __always_inline int check_arguments(id obj, const struct kobjrt_property_info *property,
					   const void *value)
{
	kobjrt_assert_not_nmi();
	if (kobjrt_is_nil(obj))
		return -ENODEV;
	return property && value ? 0 : -EINVAL;
}

/* The signature of the getter or the setter, or an ERR_PTR(). */
static __always_inline const struct kobjrt_signature *
find_accessor(id obj, const struct kobjrt_property_info *property, bool set)
{
	const struct kobjrt_signature *sig;
	int err;

	kobjrt_assert_not_nmi();
	if (set && !property->setter)
		return ERR_PTR(kobjrt_refuse_key(obj, property->name, -EPERM, "is read-only"));

	sig = kobjrt_get_method_signature(__kobjrt_class_of(obj),
					  set ? property->setter : property->getter);
	if (likely(sig && suits(sig, property, set)))
		return sig;
	if (sig)
		err = kobjrt_refuse_key(obj, property->name, -EINVAL,
					"has an accessor of another type");
	else
		err = kobjrt_refuse_key(obj, property->name, -EOPNOTSUPP, "has no such accessor");
	return ERR_PTR(err);
}

static __always_inline const struct kobjrt_signature *
find_setter(id obj, const struct kobjrt_property_info *property, const void *value)
{
	int err = check_arguments(obj, property, value);

	return err ? ERR_PTR(err) : find_accessor(obj, property, true);
}

static void address(struct kobjrt_frame *frame, const struct kobjrt_signature *sig, id obj, SEL sel)
{
	frame->regs[sig->arguments[0].word] = (unsigned long)obj;
	frame->regs[sig->arguments[1].word] = (unsigned long)sel;
}

static noinline void get_in_memory(id obj, const struct kobjrt_property_info *property,
				   const struct kobjrt_signature *sig, void *value)
{
	struct kobjrt_frame frame = {};

	address(&frame, sig, obj, property->getter);
	memset(value, 0, property->size);
	frame.regs[KOBJRT_RESULT_REG] = (unsigned long)value;
	kobjrt_frame_call(&frame, objc_msgSend_stret, 0);
}

/*
 * kobjrt_property_read() into a @buffer of the property's size, but at least two words.
 * The caller has checked that no argument is nil or NULL.
 */
int kobjrt_property_read_into(id obj, const struct kobjrt_property_info *property, void *buffer)
{
	const struct kobjrt_signature *sig = find_accessor(obj, property, false);
	struct kobjrt_result result;

	if (IS_ERR(sig))
		return PTR_ERR(sig);

	if (kobjrt_is_large(&sig->result)) {
		get_in_memory(obj, property, sig, buffer);
		return 0;
	}
	result = send_get(obj, property->getter);
	if (is_integer(property))
		result.low = kobjrt_number_extend(result.low, property->kind, property->size);
	memcpy(buffer, &result, sizeof(result));
	return 0;
}

/**
 * kobjrt_property_read() - get a property through its getter
 * @obj: the object, or a class for a class property
 * @property: one of its properties
 * @value: where to store the value; an integer fills all 64 bits
 *
 * Context: Any context that the getter allows, but NMI.
 * Return: 0; -ENODEV for a nil @obj; or, with the cause in the log, -EOPNOTSUPP if
 * there is no getter and -EINVAL if it has another type.
 */
int kobjrt_property_read(id obj, const struct kobjrt_property_info *property,
			 union kobjrt_datum *value)
{
	return check_arguments(obj, property, value) ?:
	       kobjrt_property_read_into(obj, property, value);
}
EXPORT_SYMBOL_GPL(kobjrt_property_read);

static bool is_kind_named(id obj, const char *name)
{
	Class cls = __kobjrt_class_of(obj);

	if (kobjrt_is_meta(cls))
		return !strcmp(name, "NSObject");
	while (cls && strcmp(class_getName(cls), name))
		cls = cls->superclass;
	return cls;
}

static int check_value(id obj, const struct kobjrt_property_info *property,
		       const union kobjrt_datum *value)
{
	SEL validate = kobjrt_sel(kobjrt_validate_value);
	Class cls = __kobjrt_class_of(obj);
	int err;

	if (is_integer(property) &&
	    !kobjrt_number_fits(value->number, property->kind == KOBJRT_TYPE_SIGNED,
				property->kind, property->size))
		return kobjrt_refuse_key(obj, property->name, -ERANGE,
					 "has a value that is out of range");
	if (property->kind == KOBJRT_TYPE_OBJECT && IS_ERR(value->object))
		return kobjrt_refuse_key(obj, property->name, -EINVAL, "cannot hold an error");
	if (property->kind == KOBJRT_TYPE_OBJECT && value->object && property->class_name &&
	    !is_kind_named(value->object, property->class_name))
		return kobjrt_refuse_key(obj, property->name, -EINVAL,
					 "takes an object of another class");

	/* The default accepts any value, and a client's own root class may have no method. */
	if (kobjrt_cache_get(cls, validate) == kobjrt_root_validate ||
	    !class_respondsToSelector(cls, validate))
		return 0;
	err = kobjrt_validate_value((struct kobjrt_object *)obj, property, value);
	if (!err)
		return 0;
	return kobjrt_refuse_key(obj, property->name, IS_ERR_VALUE((long)err) ? err : -EINVAL,
				 "has a value that the class turns down");
}

/**
 * kobjrt_property_check() - tell whether kobjrt_property_write() would take a value
 * @obj: the object, or a class for a class property
 * @property: one of its properties
 * @value: the value; an integer fills all 64 bits
 *
 * Context: Any context that the class's kobjrt_validate_value() allows, but NMI.
 * Return: As kobjrt_property_read(); or, with the cause in the log, -EPERM if the
 * property is read-only, -ERANGE for a number that does not fit, -EINVAL for an object
 * of another class, or what kobjrt_validate_value() returned.
 */
int kobjrt_property_check(id obj, const struct kobjrt_property_info *property,
			  const union kobjrt_datum *value)
{
	return PTR_ERR_OR_ZERO(find_setter(obj, property, value)) ?:
	       check_value(obj, property, value);
}
EXPORT_SYMBOL_GPL(kobjrt_property_check);

/**
 * kobjrt_property_validate() - kobjrt_property_check() of the value alone
 * @obj: the object, or a class for a class property
 * @property: one of its properties, which may be read-only
 * @value: the value; an integer fills all 64 bits
 *
 * Context: As kobjrt_property_check().
 * Return: As kobjrt_property_check(), but nothing about the setter.
 */
int kobjrt_property_validate(id obj, const struct kobjrt_property_info *property,
			     const union kobjrt_datum *value)
{
	return check_arguments(obj, property, value) ?: check_value(obj, property, value);
}
EXPORT_SYMBOL_GPL(kobjrt_property_validate);

/* A method may write to an argument that it gets by reference. */
static noinline void send_by_reference(struct kobjrt_frame *frame, const struct kobjrt_value *arg,
				       const union kobjrt_datum *value)
{
	union kobjrt_datum copy = *value;

	frame->regs[arg->word] = (unsigned long)&copy;
	kobjrt_frame_call(frame, objc_msgSend, 0);
}

static noinline void set_in_memory(id obj, const struct kobjrt_property_info *property,
				   const struct kobjrt_signature *sig,
				   const union kobjrt_datum *value)
{
	struct kobjrt_frame frame = { .stack = (unsigned long *)value };

	address(&frame, sig, obj, property->setter);
	if (sig->arguments[2].by_reference)
		send_by_reference(&frame, &sig->arguments[2], value);
	else
		kobjrt_frame_call(&frame, objc_msgSend, sig->stack_size);
}

static __always_inline void send_setter(id obj, const struct kobjrt_property_info *property,
					const struct kobjrt_signature *sig,
					const union kobjrt_datum *value)
{
	unsigned long high = 0;

	if (sig->memory_size)
		return set_in_memory(obj, property, sig, value);
	if (property->size > sizeof(long))
		memcpy(&high, value->bytes + sizeof(long), sizeof(long));
	send_set(obj, property->setter, value->number, high);
}

/**
 * kobjrt_property_write() - check a value and give it to a property's setter
 * @obj: the object, or a class for a class property
 * @property: one of its properties
 * @value: the value; an integer fills all 64 bits
 *
 * Context: Any context that the setter allows, but NMI.
 * Return: As kobjrt_property_check(). Unless that is 0, nothing has changed.
 */
int kobjrt_property_write(id obj, const struct kobjrt_property_info *property,
			  const union kobjrt_datum *value)
{
	const struct kobjrt_signature *sig = find_setter(obj, property, value);
	int err = PTR_ERR_OR_ZERO(sig) ?: check_value(obj, property, value);

	if (!err)
		send_setter(obj, property, sig, value);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_property_write);

/**
 * kobjrt_property_write_checked() - give the setter a value that has been checked
 * @obj: the object, or a class for a class property
 * @property: one of its properties
 * @value: a value that kobjrt_property_check() has taken
 *
 * For setting several properties or none: check them all, then call this for each.
 *
 * Context: Any context that the setter allows, but NMI.
 * Return: 0, unless the object has lost the setter since.
 */
int kobjrt_property_write_checked(id obj, const struct kobjrt_property_info *property,
				  const union kobjrt_datum *value)
{
	const struct kobjrt_signature *sig = find_setter(obj, property, value);

	if (!IS_ERR(sig))
		send_setter(obj, property, sig, value);
	return PTR_ERR_OR_ZERO(sig);
}
EXPORT_SYMBOL_GPL(kobjrt_property_write_checked);
