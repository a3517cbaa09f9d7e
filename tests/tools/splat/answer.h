/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SPLAT_ANSWER_H
#define SPLAT_ANSWER_H

int splat_answer(void);

#endif
