/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of the kernel's headers as <kobjrt/abi.h> needs in user space. */
#ifndef _SHIM_LINUX_MODULE_H
#define _SHIM_LINUX_MODULE_H

#include <stddef.h>
#include <linux/types.h>

typedef __u8 u8;
typedef __u32 u32;

#define BIT(n)		(1UL << (n))
#define MAX_ERRNO	4095
#define READ_ONCE(x)	(x)
#define unlikely(x)	(x)

struct kernel_param_ops {
	unsigned int flags;
	void *set, *get, *free;
};

struct kernel_param {
	const char *name;
	struct module *mod;
	const struct kernel_param_ops *ops;
	__u16 perm;
	__s8 level;
	__u8 flags;
	void *arg;
};

#endif /* _SHIM_LINUX_MODULE_H */
