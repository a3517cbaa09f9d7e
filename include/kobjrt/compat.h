/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code, tests and samples are written for the newest kernel, and this gives the older
 * ones its names. No other public header includes it, so clients get none of them unasked.
 */
#ifndef _KOBJRT_COMPAT_H
#define _KOBJRT_COMPAT_H

#include <linux/objtool.h>
#include <linux/version.h>

#define KOBJRT_LINUX_BEFORE(major, minor) (LINUX_VERSION_CODE < KERNEL_VERSION(major, minor, 0))

/* On x86, what must follow SYM_FUNC_START() for an indirect branch to land there. */
#if KOBJRT_LINUX_BEFORE(6, 15)
#define KOBJRT_LANDING_PAD
#else
#define KOBJRT_LANDING_PAD ENDBR
#endif

#if !defined(ANNOTATE_NOCFI_SYM) && defined(__ASSEMBLY__)
#define ANNOTATE_NOCFI_SYM
#elif !defined(ANNOTATE_NOCFI_SYM)
#define ANNOTATE_NOCFI_SYM(sym) static_assert(1)
#endif

#ifndef __ASSEMBLY__

#include <linux/hrtimer.h>
#include <linux/string.h>
#include <linux/workqueue.h>

/* In place of __assign_str(), whose arguments have changed. */
#define kobjrt_assign_str(field, text) \
	strscpy(__get_str(field), text, __get_dynamic_array_len(field))

#if KOBJRT_LINUX_BEFORE(6, 17)
#define system_dfl_wq system_unbound_wq
#endif

#if KOBJRT_LINUX_BEFORE(6, 13)
#define hrtimer_setup(timer, callback, clock, mode) \
	(hrtimer_init(timer, clock, mode), (timer)->function = (callback))
#define hrtimer_setup_on_stack(timer, callback, clock, mode) \
	(hrtimer_init_on_stack(timer, clock, mode), (timer)->function = (callback))
#endif

#if KOBJRT_LINUX_BEFORE(6, 12)
#include <linux/pci.h>
#include <asm/unaligned.h>

#define pcim_iomap_region(pdev, bar, name) ({					\
	int __err = pcim_iomap_regions(pdev, BIT(bar), name);			\
										\
	__err ? IOMEM_ERR_PTR(__err) : pcim_iomap_table(pdev)[bar];		\
})
#else
#include <linux/unaligned.h>
#endif

/* Older kernels do not record the size of netdev_priv(). */
#if KOBJRT_LINUX_BEFORE(6, 11)
#define kobjrt_netdev_priv_size(ndev, presumed) (presumed)
#else
#define kobjrt_netdev_priv_size(ndev, presumed) ((ndev)->priv_len)
#endif

#if KOBJRT_LINUX_BEFORE(6, 9)
#include <linux/slab.h>

DEFINE_FREE(kvfree, void *, if (!IS_ERR_OR_NULL(_T)) kvfree(_T))

#define __kobjrt_strscpy(to, from, size, ...) (strscpy)(to, from, size)
#define strscpy(to, from...) __kobjrt_strscpy(to, from, sizeof(to))
#endif

#if KOBJRT_LINUX_BEFORE(6, 8)
#include <linux/trace.h>

#define trace_array_get_by_name(name, systems) trace_array_get_by_name(name)
#endif

#if KOBJRT_LINUX_BEFORE(6, 6)
#define __apic_send_IPI_mask(mask, vector) apic->send_IPI_mask(mask, vector)
#else
#include <linux/hex.h>
#endif

#endif /* __ASSEMBLY__ */
#endif /* _KOBJRT_COMPAT_H */
