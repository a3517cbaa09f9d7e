// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mocks. Each is the one instance of a class of its own, whose methods are there only to
 * be found. A hook on the class, which comes after every stub, takes the calls to them.
 */

#include <kunit/resource.h>

#include "tap.h"

#define LISTED_CALLS	4
#define CALL_SIZE	192

struct mock {
	struct kobjrt_test_site site;
	Class cls;
	struct tap instance_tap, class_tap;
	bool initialised;
	atomic_t unexpected;
	char calls[LISTED_CALLS][CALL_SIZE];	/* each written by one sender */
	char list[LISTED_CALLS * CALL_SIZE];
};

/* The IMP of every method, whatever its signature, so it cannot look at its arguments. */
static long placeholder(id self, SEL _cmd)
{
	pr_err_ratelimited("a mock was called through an IMP, or after its test\n");
	return -EOPNOTSUPP;
}

/* The superclass's init and dealloc run when no stub can be there. */
static bool is_ready(struct mock *mock, id receiver)
{
	if (!READ_ONCE(mock->initialised) || !objc_tryRetain(receiver))
		return false;
	objc_release(receiver);
	return true;
}

/* The arguments are those of @send if that is a send of @sel. */
static void note_unexpected(struct mock *mock, const struct kobjrt_invocation *send, SEL sel)
{
	id receiver = kobjrt_invocation_target(send);
	struct seq_buf text;
	unsigned int nth;

	if (!is_ready(mock, receiver))
		return;
	nth = atomic_fetch_inc(&mock->unexpected);
	if (nth >= LISTED_CALLS)
		return;

	/* The last byte stays a NUL. */
	seq_buf_init(&text, mock->calls[nth], sizeof(mock->calls[nth]) - 1);
	seq_buf_printf(&text, NEXT_LINE "    " METHOD_FMT,
		       METHOD_ARGS(object_getClass(receiver), sel));
	if (sel != kobjrt_invocation_selector(send))
		return;
	seq_buf_printf(&text, "(");
	kobjrt_describe_arguments(&text, send);
	seq_buf_printf(&text, ")");
}

static bool is_placeholder(Class cls, SEL sel)
{
	return class_respondsToSelector(cls, sel) &&
	       !class_respondsToSelector(class_getSuperclass(cls), sel);
}

/* A send without a method is forwarded as ever, and comes back unless it is optional. */
static void catch_unexpected(void *mock, struct kobjrt_invocation *send)
{
	SEL sel = kobjrt_invocation_selector(send);

	if (sel == kobjrt_sel(kobjrt_does_not_recognize))
		note_unexpected(mock, send, *(const SEL *)kobjrt_invocation_argument(send, 2));
	else if (is_placeholder(kobjrt_hook_start(send), sel))
		note_unexpected(mock, send, sel);
	else
		kobjrt_hook_next(send);
}

static const char *list_calls(struct mock *mock)
{
	for (unsigned int i = 0; i < LISTED_CALLS; i++)
		strlcat(mock->list, mock->calls[i], sizeof(mock->list));
	return mock->list;
}

static void finish(struct kunit_resource *resource)
{
	struct mock *mock = resource->data;
	unsigned int unexpected;

	kobjrt_flush_deallocs();
	tap_stop(&mock->instance_tap);
	tap_stop(&mock->class_tap);

	unexpected = atomic_read(&mock->unexpected);
	if (unexpected)
		site_fail(mock->site,
			  "Expected a stub for each call of this mock, but %u had none%s",
			  unexpected, list_calls(mock));
	if (mock->cls && objc_disposeClassPair(mock->cls))
		site_fail(mock->site,
			  "Expected this mock to end with the test, but %s is still in use",
			  kobjrt_label_of_class(mock->cls));
	kfree(mock);
}

static struct mock *new_mock(struct kobjrt_test_site site)
{
	struct mock *mock = kzalloc(sizeof(*mock), GFP_KERNEL);
	struct kunit_resource *resource = NULL;

	if (mock)
		resource = kunit_alloc_and_get_resource(site.test, NULL, finish, GFP_KERNEL, mock);
	if (!resource) {
		kfree(mock);
		site_abort(site, "Out of memory");
	}
	mock->site = site;

	/* What the test made earlier may come to retain the mock, so its class goes last. */
	scoped_guard(spinlock_irqsave, &site.test->lock)
		list_move(&resource->node, &site.test->resources);
	kunit_put_resource(resource);
	return mock;
}

static bool add_method(Class cls, SEL sel, const char *types)
{
	return class_respondsToSelector(cls, sel) || class_addMethod(cls, sel, placeholder, types);
}

static bool add_required(Class cls, Protocol *protocol)
{
	struct objc_method_description *methods;
	unsigned int count;
	bool ok = true;

	methods = protocol_copyMethodDescriptionList(protocol, YES, !class_isMetaClass(cls),
						     &count);
	for (unsigned int i = 0; ok && i < count; i++)
		ok = add_method(cls, methods[i].name, methods[i].types);
	kvfree(methods);
	return ok;
}

/* Asking every protocol visits each ancestor once, however many ways lead to it. */
static bool adopt(Class cls, Protocol *protocol)
{
	Protocol **all = objc_copyProtocolList(NULL);
	bool ok = all && class_addProtocol(cls, protocol);

	for (Protocol **each = all; ok && *each; each++)
		if (protocol_conformsToProtocol(protocol, *each))
			ok = add_required(cls, *each) &&
			     add_required(object_getClass((id)cls), *each);
	kvfree(all);
	return ok;
}

static void guard_side(struct mock *mock, struct tap *tap, Class side)
{
	/* The runtime sends this only to a class that overrides it. */
	if (!class_addMethod(side, kobjrt_sel(kobjrt_does_not_recognize), placeholder, NULL))
		site_abort(mock->site, "Out of memory");
	tap->spec = (struct kobjrt_hook_spec){
		.cls = side,
		.handler = catch_unexpected,
		.data = mock,
		.priority = KOBJRT_HOOK_REPLACES,
	};
	tap_start(mock->site, tap);
}

static void release(void *obj)
{
	kobjrt_release_sync((id)obj);
}

id __kobjrt_mock(struct kobjrt_test_site site, Class superclass, Protocol *protocol)
{
	static atomic_t made;
	struct mock *mock;
	char name[64];
	id obj;

	if (!kobjrt_is_kind_of((id)superclass, kobjrt_class(NSObject)))
		site_abort(site, "Expected a kind of NSObject to mock, but it is %s",
			   kobjrt_label_of_class(superclass));
	snprintf(name, sizeof(name), "mock%u_%s", atomic_inc_return(&made),
		 protocol ? protocol_getName(protocol) : class_getName(superclass));
	mock = new_mock(site);
	mock->cls = objc_allocateClassPair(superclass, name, 0);
	if (!mock->cls)
		site_abort(site, "Cannot make a subclass of %s", kobjrt_label_of_class(superclass));
	objc_registerClassPair(mock->cls);
	if (protocol && !adopt(mock->cls, protocol))
		site_abort(site, "%s cannot adopt its protocol", kobjrt_label_of_class(mock->cls));
	guard_side(mock, &mock->instance_tap, mock->cls);
	guard_side(mock, &mock->class_tap, object_getClass((id)mock->cls));

	obj = (id)kobjrt_new_subclass(NSObject, mock->cls, GFP_KERNEL);
	if (IS_ERR(obj))
		site_abort(site, "Cannot make a %s: %pe", kobjrt_label_of_class(mock->cls), obj);
	site_defer(site, release, obj);
	WRITE_ONCE(mock->initialised, true);
	return obj;
}
EXPORT_SYMBOL_GPL(__kobjrt_mock);

static bool is_mock(id obj)
{
	IMP imp = class_getMethodImplementation(object_getClass(obj),
						kobjrt_sel(kobjrt_does_not_recognize));

	kobjrt_imp_put(imp);
	return imp == placeholder;
}

void __kobjrt_mock_method(struct kobjrt_test_site site, id mock, SEL sel, const char *types)
{
	Class cls = object_getClass(mock);

	if (!is_mock(mock))
		site_abort(site, "Expected a mock, but it is a %s", kobjrt_label_of_class(cls));
	if (!add_method(cls, sel, types))
		site_abort(site, "Cannot add " METHOD_FMT, METHOD_ARGS(cls, sel));
}
EXPORT_SYMBOL_GPL(__kobjrt_mock_method);
