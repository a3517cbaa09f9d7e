// SPDX-License-Identifier: GPL-2.0-only

#include "mixed.h"

KOBJRT_INIT(pump)
{
	self->pressure = 100;
	return 0;
}

KOBJRT_METHOD(pump, pump_run, u16, speed, int *, flow)
{
	*flow = self->pressure + speed;
	return speed ? 0 : -EINVAL;
}

KOBJRT_METHOD(pump, pump_twin, id, other, Class, cls)
{
	return kobjrt_is_kind_of(other, cls) ? other : nil;
}

KOBJRT_INIT(turbo_pump)
{
	self->boost = 2;
	return 0;
}

KOBJRT_METHOD(turbo_pump, pump_run, u16, speed, int *, flow)
{
	return kobjrt_super(pump_run, speed * self->boost, flow);
}

KOBJRT_DEFINE_CLASS(pump, KOBJRT_METHODS(init, pump_run, pump_twin), KOBJRT_PROPERTIES(pressure));
KOBJRT_DEFINE_CLASS(turbo_pump, KOBJRT_METHODS(init, pump_run));
KOBJRT_MODULE_CLASSES(turbo_pump, pump);

int run_from_c(Class cls, u16 speed)
{
	KOBJRT_AUTO(pump, pump, kobjrt_new_subclass(pump, cls, GFP_KERNEL));
	int flow;

	return pump_run(pump, speed, &flow) ?: flow;
}
