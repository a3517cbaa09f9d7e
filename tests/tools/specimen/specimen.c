// SPDX-License-Identifier: GPL-2.0-only
/* Objects in every state for gdb to look at, made in a way that causes every trace event. */

#include <kobjrt/embed.h>
#include <kobjrt/hook.h>
#include <kobjrt/kobjrt.h>

struct animal {
	struct kobjrt_object obj;
	int legs;
};

struct newt {
	struct animal animal;
	bool wet;
	u64 spots;
	const char *name;
	id friend;
	Class kind;
	SEL trick;
	u8 tag[3];
};

KOBJRT_DECLARE_CLASS(animal, NSObject);
KOBJRT_DECLARE_CLASS(newt, animal);
KOBJRT_PROPERTY(animal, legs, KOBJRT_ASSIGN);
KOBJRT_SELECTOR_ERRNO(NSObject, walk, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_ERRNO(animal, swim, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_ERRNO(animal, learn, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_ERRNO(animal, fly, KOBJRT_ATOMIC);
KOBJRT_DECLARE_PROTOCOL(walker, KOBJRT_SELECTORS(walk));

KOBJRT_METHOD(NSObject, walk)
{
	return 0;
}

KOBJRT_METHOD(newt, swim)
{
	return 0;
}

static int learnt(id self, SEL _cmd)
{
	return 0;
}

KOBJRT_CLASS_METHOD(newt, kobjrt_resolve_instance_method, SEL, sel)
{
	return sel == kobjrt_sel(learn) && class_addMethod(self, sel, learnt, NULL);
}

KOBJRT_METHOD(newt, kobjrt_forwarding_target, SEL, sel)
{
	return (void *)self->friend;
}

KOBJRT_METHOD(animal, kobjrt_forward_invocation, struct kobjrt_invocation *, invocation)
{
	kobjrt_super(kobjrt_forward_invocation, invocation);
}

KOBJRT_HOOK(splash, newt, swim)
{
	return kobjrt_next();
}

KOBJRT_DEFINE_CLASS(animal, KOBJRT_PROPERTIES(legs), KOBJRT_METHODS(kobjrt_forward_invocation));
KOBJRT_DEFINE_CLASS(newt, KOBJRT_IVARS(wet, spots, name, friend, kind, trick, tag),
		    KOBJRT_METHODS(swim, kobjrt_forwarding_target),
		    KOBJRT_CLASS_METHODS(kobjrt_resolve_instance_method));
KOBJRT_MODULE_CLASSES(animal, newt);
KOBJRT_DEFINE_CATEGORY(NSObject, walking, KOBJRT_METHODS(walk), KOBJRT_PROTOCOLS(walker));
KOBJRT_MODULE_CATEGORIES(walking);

static struct newt *plain, *hooked, husk;
static struct animal *friend;

static void furnish(struct newt *newt)
{
	newt->animal.legs = -4;
	newt->wet = true;
	newt->spots = U64_MAX;
	newt->name = "Isaac";
	newt->friend = kobjrt_id(friend);
	newt->kind = kobjrt_class(animal);
	newt->trick = kobjrt_sel(swim);
	newt->tag[1] = 0xab;
}

static void change_methods(void)
{
	Class cls = kobjrt_class(newt);
	SEL odd = sel_registerName("odd\nname");

	class_addMethod(cls, odd, learnt, "i@:");
	class_replaceMethod(cls, odd, learnt, NULL);
	method_exchangeImplementations(class_getInstanceMethod(cls, odd),
				       class_getInstanceMethod(cls, kobjrt_sel(learn)));
}

static void specimen_exit(void)
{
	kobjrt_destroy(&husk);
	kobjrt_release(plain);
	kobjrt_release(plain);
	kobjrt_release(hooked);
	kobjrt_release(friend);
}
module_exit(specimen_exit);

static int __init specimen_init(void)
{
	plain = kobjrt_retain(kobjrt_new(newt, GFP_KERNEL));
	hooked = kobjrt_new(newt, GFP_KERNEL);
	friend = kobjrt_new(animal, GFP_KERNEL);
	if (IS_ERR_OR_NULL(plain) || IS_ERR(hooked) || IS_ERR(friend)) {
		specimen_exit();
		return -ENOMEM;
	}
	furnish(plain);
	swim(&plain->animal);
	learn(&plain->animal);
	fly(&plain->animal);
	change_methods();

	kobjrt_hook_object(hooked, splash, NULL);
	swim(&hooked->animal);

	kobjrt_embed_revocable(newt, kobjrt_class(newt), &husk, sizeof(husk), GFP_KERNEL);
	kobjrt_revoke(&husk);
	return 0;
}
module_init(specimen_init);

MODULE_DESCRIPTION("kobjrt test: something to inspect");
MODULE_LICENSE("GPL");
