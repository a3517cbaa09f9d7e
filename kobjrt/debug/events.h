/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kobjrt

#if !defined(_KOBJRT_DEBUG_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _KOBJRT_DEBUG_EVENTS_H

#include <linux/tracepoint.h>

/* The side is a string, because libtraceevent has no "%c". */
#define SEND_FIELDS							\
	__string(class, send->class)					\
	__string(selector, send->selector)				\
	__string(object, send->object)					\
	__string(arguments, send->arguments)				\
	__array(char, side, 2)						\
	__field(bool, super)						\
	__field(u16, depth)

#define ASSIGN_SEND_FIELDS do {						\
	kobjrt_assign_str(class, send->class);				\
	kobjrt_assign_str(selector, send->selector);			\
	kobjrt_assign_str(object, send->object);			\
	kobjrt_assign_str(arguments, send->arguments);			\
	__entry->side[0] = send->side;					\
	__entry->side[1] = 0;						\
	__entry->super = send->is_super;				\
	__entry->depth = send->depth;					\
} while (0)

/* Before the method, for one that may never return. */
TRACE_EVENT(kobjrt_send_start,
	    TP_PROTO(const struct traced_send *send),
	    TP_ARGS(send),
	    TP_STRUCT__entry(SEND_FIELDS),
	    TP_fast_assign(ASSIGN_SEND_FIELDS;),
	    TP_printk("%s %*s%s%s[%s %s](%s)", __get_str(object), 2 * __entry->depth, "",
		      __entry->super ? "super " : "", __entry->side, __get_str(class),
		      __get_str(selector), __get_str(arguments)));

TRACE_EVENT(kobjrt_send,
	    TP_PROTO(const struct traced_send *send, const char *result, u64 nanoseconds),
	    TP_ARGS(send, result, nanoseconds),
	    TP_STRUCT__entry(SEND_FIELDS __string(result, result) __field(u64, nanoseconds)),
	    TP_fast_assign(ASSIGN_SEND_FIELDS; kobjrt_assign_str(result, result);
			   __entry->nanoseconds = nanoseconds;),
	    TP_printk("%s %*s%s%s[%s %s](%s) = %s <%llu ns>", __get_str(object),
		      2 * __entry->depth, "", __entry->super ? "super " : "", __entry->side,
		      __get_str(class), __get_str(selector), __get_str(arguments),
		      __get_str(result), __entry->nanoseconds));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
#include <kobjrt/compat.h>
