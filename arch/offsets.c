// SPDX-License-Identifier: GPL-2.0-only
/* The structure layouts that the assembly needs, for kobjrt-offsets.h. */

#include <linux/kbuild.h>
#include <kobjrt/selector.h>

#include "dispatch/frame.h"

int main(void)
{
	DEFINE(ISA_FLAGS, ~ISA_MASK);
	DEFINE(MAX_ERRNO, MAX_ERRNO);
	OFFSET(CLASS_SUPERCLASS, objc_class, superclass);
	OFFSET(CLASS_BUCKETS, objc_class, cache.buckets);
	OFFSET(CLASS_MASK, objc_class, cache.mask);
	OFFSET(BUCKET_SEL, bucket_t, sel);
	OFFSET(BUCKET_IMP, bucket_t, imp);
	DEFINE(BUCKET_EMPTY, (unsigned long)KOBJRT_EMPTY_BUCKET);
	DEFINE(BUCKET_SIZE, sizeof(struct bucket_t));
	OFFSET(SUPER_RECEIVER, objc_super, receiver);
	OFFSET(SUPER_CLASS, objc_super, super_class);
	OFFSET(TYPED_RECEIVER, kobjrt_typed_send, receiver);
	OFFSET(TYPED_CLASS, kobjrt_typed_send, start);
	OFFSET(TYPED_SELECTOR, kobjrt_typed_send, selector);
	DEFINE(STUB_UNHANDLED_LOW_BYTE, (u8)KOBJRT_STUB_UNHANDLED);
	DEFINE(CHAIN_TAG, KOBJRT_CHAIN_TAG);
	DEFINE(CHAIN_TO_RAW_LINK, sizeof(struct kobjrt_link) - KOBJRT_CHAIN_TAG);
	OFFSET(LINK_FUNCTION, kobjrt_link, function);
	OFFSET(LINK_CONTEXT, kobjrt_link, context);
	OFFSET(FRAME_REGS, kobjrt_frame, regs);
	OFFSET(FRAME_STACK, kobjrt_frame, stack);
	OFFSET(FRAME_RESULT, kobjrt_frame, result);
	DEFINE(FRAME_SIZE_ALIGNED, ALIGN(sizeof(struct kobjrt_frame), 16));
	return 0;
}
