// SPDX-License-Identifier: GPL-2.0-only
/* Structs whose size or calling convention does not follow from their encoded members. */

#include <kobjrt/hook.h>
#include <kobjrt/keyvalue.h>

#include "support.h"

struct misaligned { u8 tag; u32 value; } __packed;
/* Unpacked, this would have 24 bytes. */
struct shrunk { u8 tag; u64 value; u8 tail; } __packed;
struct padded { u8 tag; u8 value __aligned(8); u8 tail __aligned(8); };
struct natural { u8 tag; u32 value; };
typedef struct __packed { u16 tag; u64 value; } anonymous_t;

@protocol PackedSource
- (struct misaligned)entryWithValue:(u32)value;
@end

@interface PackedTable : NSObject <PackedSource>
@property(nonatomic) struct misaligned entry;
@end

@implementation PackedTable
- (struct misaligned)entryWithValue:(u32)value { return (struct misaligned){ 9, value }; }
- (struct shrunk)echoShrunk:(struct shrunk)value { return value; }
- (struct padded)echoPadded:(struct padded)value { return value; }
- (anonymous_t)echoAnonymous:(anonymous_t)value { return value; }
- (u64)sum:(struct natural)a :(struct misaligned)b :(long)c { return a.value + b.value + c; }
@end

@interface PackedProxy : NSProxy
@property(assign) id target;
@end

@implementation PackedProxy
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	return [_target methodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:_target]; }
@end

static void expect_intact_values(struct kunit *test, PackedTable *table)
{
	struct shrunk shrunk = [table echoShrunk:(struct shrunk){ 1, 0x123456789a, 3 }];
	struct padded padded = [table echoPadded:(struct padded){ 1, 2, 3 }];
	anonymous_t anonymous = [table echoAnonymous:(anonymous_t){ 1, 0x123456789a }];
	struct misaligned entry = [table entryWithValue:0x20];

	CHECK(shrunk.tag == 1 && shrunk.value == 0x123456789a && shrunk.tail == 3);
	CHECK(padded.tag == 1 && padded.value == 2 && padded.tail == 3);
	CHECK(anonymous.tag == 1 && anonymous.value == 0x123456789a);
	CHECK(entry.tag == 9 && entry.value == 0x20);
	CHECK([table sum:(struct natural){ 1, 0x1 } :entry :0x300] == 0x321);
}

static void call_next(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
}

static void values_pass_a_hook(struct kunit *test)
{
	PackedTable *table = [PackedTable new];
	struct kobjrt_hook_spec spec = { .object = table, .handler = call_next };
	struct kobjrt_hook *hook = kobjrt_hook_add(&spec);

	CHECK(!IS_ERR(hook));
	expect_intact_values(test, table);
	kobjrt_hook_remove(hook);
	[table release];
}

static void values_pass_an_invocation(struct kunit *test)
{
	PackedProxy *proxy = [PackedProxy alloc];

	proxy.target = [PackedTable new];
	expect_intact_values(test, (id)proxy);
	[proxy.target release];
	[proxy release];
}

static void property_is_accessible_by_name(struct kunit *test)
{
	struct misaligned entry = { 1, 0x12345678 }, result = {};
	PackedTable *table = [PackedTable new];

	CHECK(!kobjrt_set(table, "entry", entry));
	CHECK(table.entry.value == 0x12345678);
	CHECK(!kobjrt_get(table, "entry", &result));
	CHECK(result.value == 0x12345678);
	[table release];
}

static void only_irregular_structs_get_a_suffix(struct kunit *test)
{
	NSMethodSignature *sig = [PackedTable instanceMethodSignatureForSelector:@selector(sum:::)];

	CHECK_TEXT([sig getArgumentTypeAtIndex:2], @encode(struct natural));
	CHECK_TEXT([sig getArgumentTypeAtIndex:3],
		   IS_ENABLED(CONFIG_X86_64) ? "{misaligned!/5=CI}" : "{misaligned/5=CI}");
}

SUITE("packed", values_pass_a_hook, values_pass_an_invocation, property_is_accessible_by_name,
      only_irregular_structs_get_a_suffix);
