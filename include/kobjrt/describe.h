/* SPDX-License-Identifier: GPL-2.0-only */
/* A send's arguments and result as printable text, as traces and failed tests show them. */
#ifndef _KOBJRT_DESCRIBE_H
#define _KOBJRT_DESCRIBE_H

#include <linux/seq_buf.h>
#include <kobjrt/forwarding.h>

void kobjrt_describe_value(struct seq_buf *text, enum kobjrt_type_kind kind, const char *type,
			   const void *value, size_t size);
void kobjrt_describe_arguments(struct seq_buf *text, const struct kobjrt_invocation *send);
void kobjrt_describe_result(struct seq_buf *text, const struct kobjrt_invocation *send, int flags);

#endif /* _KOBJRT_DESCRIBE_H */
