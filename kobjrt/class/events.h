/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * docs/events.md lists these. libtraceevent runs TP_printk() too, and knows neither our
 * functions nor "%c".
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kobjrt

#if !defined(_KOBJRT_CLASS_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _KOBJRT_CLASS_EVENTS_H

#include <linux/tracepoint.h>
#include <kobjrt/abi.h>

struct kobjrt_hook;
struct kobjrt_image;

#define LABEL_FIELD(field, label) __string_len(field, label, strnlen(label, MAX_LABEL))

#define MESSAGE_FIELDS(cls, sel)					\
	LABEL_FIELD(class, kobjrt_class_label(cls))			\
	LABEL_FIELD(selector, kobjrt_selector_label(sel))		\
	__array(char, side, 2)

#define ASSIGN_MESSAGE_FIELDS(cls, sel) do {				\
	kobjrt_assign_str(class, kobjrt_class_label(cls));		\
	kobjrt_assign_str(selector, kobjrt_selector_label(sel));	\
	strscpy(__entry->side, side_of(cls));				\
} while (0)

DECLARE_EVENT_CLASS(kobjrt_message,
		    TP_PROTO(Class cls, SEL sel),
		    TP_ARGS(cls, sel),
		    TP_STRUCT__entry(MESSAGE_FIELDS(cls, sel)),
		    TP_fast_assign(ASSIGN_MESSAGE_FIELDS(cls, sel);),
		    TP_printk("%s[%s %s]", __entry->side, __get_str(class), __get_str(selector)));

DEFINE_EVENT(kobjrt_message, kobjrt_cache_miss, TP_PROTO(Class cls, SEL sel), TP_ARGS(cls, sel));
DEFINE_EVENT(kobjrt_message, kobjrt_unrecognised, TP_PROTO(Class cls, SEL sel), TP_ARGS(cls, sel));
DEFINE_EVENT(kobjrt_message, kobjrt_forward_invocation,
	     TP_PROTO(Class cls, SEL sel), TP_ARGS(cls, sel));

TRACE_EVENT(kobjrt_resolve,
	    TP_PROTO(Class cls, SEL sel, bool answer),
	    TP_ARGS(cls, sel, answer),
	    TP_STRUCT__entry(MESSAGE_FIELDS(cls, sel) __field(bool, answer)),
	    TP_fast_assign(ASSIGN_MESSAGE_FIELDS(cls, sel); __entry->answer = answer;),
	    TP_printk("%s[%s %s] answer=%s", __entry->side, __get_str(class), __get_str(selector),
		      __entry->answer ? "yes" : "no"));

TRACE_EVENT(kobjrt_forward_target,
	    TP_PROTO(Class cls, SEL sel, Class target),
	    TP_ARGS(cls, sel, target),
	    TP_STRUCT__entry(MESSAGE_FIELDS(cls, sel)
			     LABEL_FIELD(target, kobjrt_class_label(target))),
	    TP_fast_assign(ASSIGN_MESSAGE_FIELDS(cls, sel);
			   kobjrt_assign_str(target, kobjrt_class_label(target));),
	    TP_printk("%s[%s %s] target=%s", __entry->side, __get_str(class), __get_str(selector),
		      __get_str(target)));

DECLARE_EVENT_CLASS(kobjrt_method,
		    TP_PROTO(Method method, struct module *by),
		    TP_ARGS(method, by),
		    TP_STRUCT__entry(MESSAGE_FIELDS(method->cls, method->sel)
				     LABEL_FIELD(module, by->name)),
		    TP_fast_assign(ASSIGN_MESSAGE_FIELDS(method->cls, method->sel);
				   kobjrt_assign_str(module, by->name);),
		    TP_printk("%s[%s %s] module=%s", __entry->side, __get_str(class),
			      __get_str(selector), __get_str(module)));

DEFINE_EVENT(kobjrt_method, kobjrt_method_add,
	     TP_PROTO(Method method, struct module *by), TP_ARGS(method, by));
DEFINE_EVENT(kobjrt_method, kobjrt_method_replace,
	     TP_PROTO(Method method, struct module *by), TP_ARGS(method, by));
DEFINE_EVENT(kobjrt_method, kobjrt_method_revoke,
	     TP_PROTO(Method method, struct module *by), TP_ARGS(method, by));

TRACE_EVENT(kobjrt_method_exchange,
	    TP_PROTO(Method a, Method b, struct module *by),
	    TP_ARGS(a, b, by),
	    TP_STRUCT__entry(MESSAGE_FIELDS(a->cls, a->sel)
			     __array(char, other_side, 2)
			     LABEL_FIELD(other_class, kobjrt_class_label(b->cls))
			     LABEL_FIELD(other_selector, kobjrt_selector_label(b->sel))
			     LABEL_FIELD(module, by->name)),
	    TP_fast_assign(ASSIGN_MESSAGE_FIELDS(a->cls, a->sel);
			   strscpy(__entry->other_side, side_of(b->cls));
			   kobjrt_assign_str(other_class, kobjrt_class_label(b->cls));
			   kobjrt_assign_str(other_selector, kobjrt_selector_label(b->sel));
			   kobjrt_assign_str(module, by->name);),
	    TP_printk("%s[%s %s] %s[%s %s] module=%s", __entry->side, __get_str(class),
		      __get_str(selector), __entry->other_side, __get_str(other_class),
		      __get_str(other_selector), __get_str(module)));

/* No @image stands for that of the class. */
DECLARE_EVENT_CLASS(kobjrt_category,
		    TP_PROTO(const struct category_t *category, struct kobjrt_image *image),
		    TP_ARGS(category, image),
		    TP_STRUCT__entry(LABEL_FIELD(class, kobjrt_class_label(category->cls))
				     LABEL_FIELD(module, category_module(category, image))
				     __array(char, category, MAX_LABEL + 1)),
		    TP_fast_assign(kobjrt_assign_str(class, kobjrt_class_label(category->cls));
				   kobjrt_assign_str(module, category_module(category, image));
				   memset(__entry->category, 0, MAX_LABEL + 1);
				   kobjrt_escape(category->name, __entry->category, MAX_LABEL);),
		    TP_printk("%s(%s) module=%s", __get_str(class), __entry->category,
			      __get_str(module)));

DEFINE_EVENT(kobjrt_category, kobjrt_category_attach,
	     TP_PROTO(const struct category_t *category, struct kobjrt_image *image),
	     TP_ARGS(category, image));
DEFINE_EVENT(kobjrt_category, kobjrt_category_detach,
	     TP_PROTO(const struct category_t *category, struct kobjrt_image *image),
	     TP_ARGS(category, image));

DECLARE_EVENT_CLASS(kobjrt_hook,
		    TP_PROTO(const struct kobjrt_hook *hook),
		    TP_ARGS(hook),
		    TP_STRUCT__entry(__field(u64, number)
				     LABEL_FIELD(on, kobjrt_hook_scope(hook))
				     LABEL_FIELD(class, hooked_class(hook))
				     LABEL_FIELD(selector, hooked_selector(hook))
				     LABEL_FIELD(module, kobjrt_image_name(hook->image))
				     __array(char, side, 2)),
		    TP_fast_assign(kobjrt_assign_str(class, hooked_class(hook));
				   kobjrt_assign_str(selector, hooked_selector(hook));
				   strscpy(__entry->side, side_of(hook->spec.cls));
				   __entry->number = kobjrt_hook_number(hook);
				   kobjrt_assign_str(on, kobjrt_hook_scope(hook));
				   kobjrt_assign_str(module, kobjrt_image_name(hook->image));),
		    TP_printk("%s[%s %s] number=%llu on=%s module=%s", __entry->side,
			      __get_str(class), __get_str(selector), __entry->number, __get_str(on),
			      __get_str(module)));

DEFINE_EVENT(kobjrt_hook, kobjrt_hook_add, TP_PROTO(const struct kobjrt_hook *hook), TP_ARGS(hook));
DEFINE_EVENT(kobjrt_hook, kobjrt_hook_remove,
	     TP_PROTO(const struct kobjrt_hook *hook), TP_ARGS(hook));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH class
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
#include <kobjrt/compat.h>
