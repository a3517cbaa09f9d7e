/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sending a message by hand. <kobjrt/selector.h> does it with type checks.
 *
 * A send itself never sleeps or panics, in any context up to NMI. It allocates only the
 * invocation for a -forwardInvocation: in a module that has Objective-C.
 */
#ifndef _KOBJRT_MESSAGE_H
#define _KOBJRT_MESSAGE_H

#include <kobjrt/types.h>

/**
 * struct objc_super - where a super send starts
 * @receiver: the object that the method gets as self
 * @super_class: for objc_msgSendSuper(), the class to start at; for
 *	objc_msgSendSuper2(), the class whose superclass to start at
 */
struct objc_super {
	__kobjrt_unretained id receiver;
	Class super_class;
};

/**
 * KOBJRT_ALIAS() - give one of the send functions a prototype
 * @function: objc_msgSend or one of its relatives
 *
 * The send functions take whatever the method takes. Casting one draws a
 * warning from GCC, so declare it under a name of your own::
 *
 *	int send_int(id self, SEL sel, int arg) KOBJRT_ALIAS(objc_msgSend);
 */
#define KOBJRT_ALIAS(function) __asm__(#function)

/**
 * objc_msgSend() - send a message
 *
 * Takes the receiver, the selector and the method's arguments.
 *
 * Context: Any context that the method allows.
 * Return: The method's result; zero if the receiver is nil or an ERR_PTR().
 */
void objc_msgSend(void);

/**
 * objc_msgSendSuper() - send a message, starting the search at a given class
 *
 * Takes a &struct objc_super pointer, the selector and the method's arguments.
 *
 * Context: Any context that the method allows.
 * Return: As objc_msgSend().
 */
void objc_msgSendSuper(void);

/**
 * objc_msgSendSuper2() - send a message, starting above a given class
 *
 * Takes a &struct objc_super pointer, the selector and the method's arguments.
 *
 * Context: Any context that the method allows.
 * Return: As objc_msgSend().
 */
void objc_msgSendSuper2(void);

/**
 * _objc_msgForward() - the IMP that forwards its message
 *
 * Takes the receiver, the selector and the message's arguments. It has no
 * kCFI type, so a call through a pointer must come from a __nocfi function.
 *
 * Context: Any context that the forwarding methods allow.
 * Return: Whatever the receiver makes of a message that it has no method for.
 */
void _objc_msgForward(void);

/*
 * For results of more than 16 bytes. A send to nil leaves the result as it
 * was. On arm64 these are other names for the functions above.
 */
void objc_msgSend_stret(void);
void objc_msgSendSuper_stret(void);
void objc_msgSendSuper2_stret(void);
void _objc_msgForward_stret(void);

#endif /* _KOBJRT_MESSAGE_H */
