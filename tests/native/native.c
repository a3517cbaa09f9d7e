// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time the modules' own machine code on this CPU, in user space. The program is
 * linked with kobjrt.ko and kobjrt-bench.ko as they were built for Debian's
 * kernel, and patches them as that kernel would, with retpolines or without.
 */

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "../bench/mix.h"
#include "libobjc.h"

constexpr unsigned long COUNT = 131072;
constexpr int RUNS = 100;
constexpr int THUNK_SIZE = 32;

struct jump_entry {
	int32_t code, target;
	int64_t key;
};

/* The lists that objtool and the compiler leave for the module loader. */
extern int32_t __start_retpoline_sites[], __stop_retpoline_sites[];
extern int32_t __start_return_sites[], __stop_return_sites[];
extern uint8_t *__start___mcount_loc[], *__stop___mcount_loc[];
extern struct jump_entry __start___jump_table[], __stop___jump_table[];
extern uint8_t user_thunks[], kobjrt_direct_calls[];
extern uint8_t __executable_start[], etext[];

static uint8_t *relative(void *field, int64_t offset)
{
	return (uint8_t *)field + offset;
}

static void write_jump(uint8_t *site, uint8_t *target)
{
	int32_t distance = target - (site + 5);

	memcpy(site + 1, &distance, sizeof(distance));
}

/* A static branch's no-op, short or not, becomes a jump. */
static void take_branch(uint8_t *site, uint8_t *target)
{
	if (*site == 0x66) {
		site[0] = 0xeb;
		site[1] = target - (site + 2);
	} else {
		site[0] = 0xe9;
		write_jump(site, target);
	}
}

/* "call thunk" or "jmp thunk" becomes "call *%reg" or "jmp *%reg". */
static void remove_thunk(uint8_t *site)
{
	uint8_t *opcode = site + (*site == 0x2e), *end = opcode + 5;
	bool is_call = *opcode == 0xe8;
	int32_t distance;
	long reg;

	if (!is_call && *opcode != 0xe9)
		errx(1, "a retpoline site has the opcode %#x", *opcode);
	memcpy(&distance, opcode + 1, sizeof(distance));
	reg = (end + distance - user_thunks) / THUNK_SIZE;

	if (reg >= 8)
		*site++ = 0x41;
	*site++ = 0xff;
	*site++ = (is_call ? 0xd0 : 0xe0) | reg % 8;
	if (is_call)
		memcpy(site, "\x0f\x1f\x00", end - site);
	else
		memset(site, 0xcc, end - site);
}

static void patch_like_the_kernel(bool retpolines)
{
	if (mprotect(__executable_start, etext - __executable_start,
		     PROT_READ | PROT_WRITE | PROT_EXEC))
		err(1, "cannot make the code writable");

	for (uint8_t **site = __start___mcount_loc; site < __stop___mcount_loc; site++)
		memcpy(*site, "\x0f\x1f\x44\x00\x00", 5);
	for (int32_t *site = __start_return_sites; site < __stop_return_sites; site++)
		memcpy(relative(site, *site), "\xc3\xcc\xcc\xcc\xcc", 5);

	if (!retpolines) {
		for (int32_t *site = __start_retpoline_sites; site < __stop_retpoline_sites; site++)
			remove_thunk(relative(site, *site));
		return;
	}
	for (struct jump_entry *e = __start___jump_table; e < __stop___jump_table; e++)
		if (relative(&e->key, e->key & ~3) == kobjrt_direct_calls)
			take_branch(relative(&e->code, e->code), relative(&e->target, e->target));
}

static void bind_slots(const struct mix_native_case *c)
{
	for (int i = 0; i < MIX_SLOTS && c->jumps[i]; i++)
		write_jump(c->jumps[i], c->targets[i]);
}

static void time_run(void (*run)(unsigned long count), double *best)
{
	struct timespec start, end;
	double ns;

	clock_gettime(CLOCK_MONOTONIC, &start);
	run(COUNT);
	clock_gettime(CLOCK_MONOTONIC, &end);
	ns = ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / COUNT;
	if (!*best || ns < *best)
		*best = ns;
}

/* The two take turns, so that they meet the same clock speeds and neighbours. */
static void compare(const char *name, void (*send)(unsigned long count),
		    const char *baseline_name, void (*baseline)(unsigned long count))
{
	double send_ns = 0, baseline_ns = 0;

	for (int i = 0; i < RUNS; i++) {
		unsigned long before = mix_calls();

		time_run(send, &send_ns);
		if (mix_calls() - before != COUNT)
			errx(1, "%s did not reach its methods", name);
		time_run(baseline, &baseline_ns);
	}
	printf("%s\t%.2f\t%s\t%.2f\n", name, send_ns, baseline_name, baseline_ns);
}

int main(int argc, char **argv)
{
	bool retpolines = argc == 2 && !strcmp(argv[1], "retpoline");
	struct mix_native_case c;
	char name[64];

	if (!retpolines && (argc != 2 || strcmp(argv[1], "no thunks")))
		errx(2, "usage: native retpoline|'no thunks'");

	patch_like_the_kernel(retpolines);
	libobjc_set_up();
	for (unsigned int i = 0; mix_native_prepare(i, retpolines, &c); i++) {
		bind_slots(&c);
		snprintf(name, sizeof(name), "%s%s", strcmp(c.name, "typed-1") || retpolines ?
			 c.name : "typed", retpolines ? "" : "-plain");
		if (!strcmp(name, "raw-plain"))
			compare(name, c.send, "gcc-libobjc", libobjc_send);
		else
			compare(name, c.send, "ops-table", c.ops_table);
	}
	return 0;
}
