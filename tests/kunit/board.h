/* SPDX-License-Identifier: GPL-2.0-only */
/* A class with a property of each kind, for the typed view, sysfs and firmware. */
#ifndef _KOBJRT_TEST_BOARD_H
#define _KOBJRT_TEST_BOARD_H

#include "support.h"

struct board_mac {
	u8 bytes[6];
} __aligned(2);

struct board_key {
	u8 bytes[80];
};

struct board_span {
	void *start;
	size_t length;
};

/* Turns down a @low above @high with -EDOM, and a @count of 13 with 1, which is no errno. */
struct board {
	struct kobjrt_object obj;
	bool fast_mode;
	u8 lanes;
	s8 trim;
	u16 ring_size;
	s32 offset;
	u32 count;
	u64 rate;
	s64 drift;
	u32 low;
	u32 high;
	u32 serial;
	const char *label;
	char *buffer;
	struct board_mac mac;
	struct board_key key;
	struct board_span span;
	void *regs;
	id peer;
};

KOBJRT_DECLARE_CLASS(board, NSObject);
KOBJRT_PROPERTY(board, fast_mode, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, lanes, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, trim, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, ring_size, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, offset, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, count, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, rate, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, drift, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, low, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, high, KOBJRT_ASSIGN);
KOBJRT_PROPERTY_RO(board, serial, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, label, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, buffer, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, mac, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, key, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, span, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, regs, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(board, peer, KOBJRT_STRONG);

static inline struct board *test_board(struct kunit *test)
{
	return (struct board *)test_instance(test, kobjrt_class(board));
}

#endif /* _KOBJRT_TEST_BOARD_H */
