// SPDX-License-Identifier: GPL-2.0-only
/*
 * The decoder's log of what it has changed: every reference, and every value of a root
 * that is the caller's. Playing it backwards gives that root its state back, and takes
 * the new objects apart, so that each dies alone whatever cycles it was in.
 */

#include "decode.h"

struct archive_undo {
	struct archive_undo *earlier;
	struct archive_node *node;
	enum { UNDO_MEMBER, UNDO_SLOT, UNDO_BYTES, UNDO_ACTION } kind;
	u32 size;
	union {
		struct archive_member *member;
		void *address;
		void (*action)(void *data);
	};
	u64 old[];	/* the start of a union kobjrt_datum, or @size bytes */
};

static struct archive_undo *push(struct kobjrt_decoder *decoder, int kind, const void *old,
				 size_t size)
{
	struct archive_undo *undo = kvmalloc(size_add(sizeof(*undo), size), GFP_KERNEL);

	if (!undo) {
		archive_no_memory(&decoder->coder);
		return NULL;
	}
	undo->earlier = decoder->undo;
	undo->node = decoder->node;
	undo->kind = kind;
	undo->size = size;
	memcpy(undo->old, old, size);
	decoder->undo = undo;
	return undo;
}

/* On success, takes over @old from archive_member_get(). */
int archive_log_member(struct kobjrt_decoder *decoder, struct archive_member *member,
		       const union kobjrt_datum *old)
{
	struct archive_undo *undo = push(decoder, UNDO_MEMBER, old, archive_member_size(member));

	if (!undo)
		return -ENOMEM;
	undo->member = member;
	return 0;
}

int archive_log_slot(struct kobjrt_decoder *decoder, id *slot)
{
	id old = kobjrt_strong_load(slot, true);
	struct archive_undo *undo = push(decoder, UNDO_SLOT, &old, sizeof(old));

	if (!undo) {
		objc_release(old);
		return -ENOMEM;
	}
	undo->address = slot;
	return 0;
}

/**
 * kobjrt_decoder_preserve() - have memory put back as it is now if the archive fails
 * @decoder: the argument of kobjrt_decode()
 * @bytes: what the method is about to change; it must last until all is decoded
 * @size: its size
 *
 * Only a root that existed before needs this, so for other objects it does nothing.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: 0, or an errno, after which the memory must be left alone.
 */
int kobjrt_decoder_preserve(struct kobjrt_decoder *decoder, void *bytes, size_t size)
{
	struct archive_undo *undo;

	might_sleep();
	if (!decoder)
		return -EINVAL;
	if (!bytes || size > INT_MAX / 2)
		return archive_fail(&decoder->coder, -EINVAL, NULL,
				    "the memory to preserve is NULL or too large");
	if (decoder->node != decoder->existing)
		return 0;

	undo = push(decoder, UNDO_BYTES, bytes, size);
	if (!undo)
		return -ENOMEM;
	undo->address = bytes;
	return 0;
}
EXPORT_SYMBOL_GPL(kobjrt_decoder_preserve);

/**
 * kobjrt_decoder_on_failure() - say how to undo what kobjrt_decode() has just done
 * @decoder: the argument of kobjrt_decode()
 * @action: called if the archive fails or nothing keeps the object, the latest first
 * @data: its argument
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: 0; or an errno, and then @action has been called.
 */
int kobjrt_decoder_on_failure(struct kobjrt_decoder *decoder, void (*action)(void *data),
			      void *data)
{
	struct archive_undo *undo;

	might_sleep();
	if (!action)
		return -EINVAL;
	undo = decoder ? push(decoder, UNDO_ACTION, &data, sizeof(data)) : NULL;
	if (!undo) {
		action(data);
		return decoder ? -ENOMEM : -EINVAL;
	}
	undo->action = action;
	return 0;
}
EXPORT_SYMBOL_GPL(kobjrt_decoder_on_failure);

static void revert(struct archive_undo *undo, const union kobjrt_datum *old)
{
	switch (undo->kind) {
	case UNDO_MEMBER:
		archive_member_set(undo->node->obj, undo->member, old);
		/* A setter may ignore that, but a cycle has to go. */
		if (undo->member->role == ROLE_OWNER && undo->member->offset)
			kobjrt_strong_store((void *)undo->node->obj + undo->member->offset,
					    old->object, true);
		break;
	case UNDO_SLOT:
		kobjrt_strong_store(undo->address, old->object, true);
		break;
	case UNDO_BYTES:
		memcpy(undo->address, undo->old, undo->size);
		break;
	case UNDO_ACTION:
		undo->action(old->pointer);
		break;
	}
}

/* Revert everything after an error, and otherwise the objects that nothing has kept. */
void archive_log_finish(struct kobjrt_decoder *decoder)
{
	struct archive_undo *undo;
	union kobjrt_datum old;

	while ((undo = decoder->undo)) {
		if (undo->kind != UNDO_BYTES)
			memcpy(&old, undo->old, undo->size);
		if (decoder->coder.err || !undo->node->kept)
			revert(undo, &old);

		if (undo->kind == UNDO_MEMBER)
			archive_member_put(undo->member, &old);
		else if (undo->kind == UNDO_SLOT)
			objc_release(old.object);
		decoder->undo = undo->earlier;
		kvfree(undo);
		cond_resched();
	}
}
