/* SPDX-License-Identifier: GPL-2.0-only */
/* The linker gives a module's sections no __start_ and __stop_ symbols. */
SECTIONS {
	.data.bench_groups 0 : {
		bench_groups_start = .;
		KEEP(*(.bench_groups))
		bench_groups_end = .;
	}
}
