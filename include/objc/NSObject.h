/* SPDX-License-Identifier: GPL-2.0-only */
/* The runtime's own classes, for Objective-C. */
#ifndef _OBJC_NSOBJECT_H
#define _OBJC_NSOBJECT_H

#include <objc/runtime.h>

#ifdef __OBJC__

#define NS_ROOT_CLASS			__attribute__((objc_root_class))
#define OBJC_ROOT_CLASS			NS_ROOT_CLASS
#define NS_DESIGNATED_INITIALIZER	__attribute__((objc_designated_initializer))
#define NS_REQUIRES_SUPER		__attribute__((objc_requires_super))
#define NS_RETURNS_RETAINED		__attribute__((ns_returns_retained))
#define NS_RETURNS_NOT_RETAINED		__attribute__((ns_returns_not_retained))
#define NS_UNAVAILABLE			__attribute__((unavailable))

typedef struct kobjrt_zone NSZone;

@class NSInvocation, NSMethodSignature;

/* kobjrt/objc/protocols.c has the same list. */
@protocol NSObject
- (Class)class;
- (Class)superclass;
- (instancetype)self;
- (BOOL)isEqual:(id)other;
- (NSUInteger)hash;
- (BOOL)isProxy;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
- (BOOL)respondsToSelector:(SEL)sel;
- (id)performSelector:(SEL)sel;
- (id)performSelector:(SEL)sel withObject:(id)first;
- (id)performSelector:(SEL)sel withObject:(id)first withObject:(id)second;
- (instancetype)retain;
- (oneway void)release;
- (instancetype)autorelease;
- (NSUInteger)retainCount;
@end

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

/* The compiler counts on these ivars' size, which is that of a struct kobjrt_object. */
NS_ROOT_CLASS
@interface NSObject <NSObject> {
@private
	Class isa;
	u32 _refs, _size;
}
+ (void)initialize;
+ (instancetype)alloc;
+ (instancetype)allocWithZone:(NSZone *)zone;
+ (instancetype)new;
+ (Class)class;
+ (Class)superclass;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)sel;
+ (BOOL)resolveInstanceMethod:(SEL)sel;
+ (BOOL)resolveClassMethod:(SEL)sel;
+ (IMP)instanceMethodForSelector:(SEL)sel;
+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)sel;
- (instancetype)init;
- (void)dealloc;
- (id)copy;
- (IMP)methodForSelector:(SEL)sel;
- (id)forwardingTargetForSelector:(SEL)sel;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel;
- (void)forwardInvocation:(NSInvocation *)invocation;
- (void)doesNotRecognizeSelector:(SEL)sel;
- (int)kobjrt_validate_value:(const struct kobjrt_property_info *)property
			    :(const union kobjrt_datum *)value;
@end

NS_ROOT_CLASS
@interface NSProxy <NSObject> {
@private
	Class isa;
	u32 _refs, _size;
}
+ (instancetype)alloc;
+ (instancetype)allocWithZone:(NSZone *)zone;
+ (instancetype)new;
+ (Class)class;
- (instancetype)init;
- (void)dealloc;
- (IMP)methodForSelector:(SEL)sel;
- (id)forwardingTargetForSelector:(SEL)sel;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel;
- (void)forwardInvocation:(NSInvocation *)invocation;
@end

@interface Protocol : NSObject
@end

@interface NSMethodSignature : NSObject
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;
- (NSUInteger)numberOfArguments;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index;
- (const char *)methodReturnType;
- (NSUInteger)methodReturnLength;
@end

@interface NSInvocation : NSObject
+ (instancetype)newWithMethodSignature:(NSMethodSignature *)signature;
@property(readonly) NSMethodSignature *methodSignature;
@property(assign) id target;
@property SEL selector;
- (void)getArgument:(void *)value atIndex:(NSInteger)index;
- (void)setArgument:(const void *)value atIndex:(NSInteger)index;
- (void)getReturnValue:(void *)value;
- (void)setReturnValue:(const void *)value;
- (void)retainArguments;
- (void)invoke;
- (void)invokeWithTarget:(id)target;
@end

/* The class of @"...". Equal strings are one object, whichever modules they are from. */
@interface NSString : NSObject <NSCopying>
- (const char *)UTF8String;
/* In bytes. */
- (NSUInteger)length;
- (BOOL)isEqualToString:(NSString *)other;
@end

#endif /* __OBJC__ */
#endif /* _OBJC_NSOBJECT_H */
