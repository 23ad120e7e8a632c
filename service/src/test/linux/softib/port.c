// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The state of a port, and the events by which an adapter tells the kernel of its changes. */
#include "softib.h"

/* A 4X EDR port with 8 VLs and an MTU of 4,096, down. */
void power_on(struct port *port, u32 capabilities)
{
	static const u8 info[64] = {
		[PREFIX] = 0xfe, 0x80, [29] = 3, 3, 2, [STATE] = 0x71, [PHYS] = 0x22, [35] = 0x47, [MTU_SM_SL] = 0x50, 0x40,
		[39] = 8, 8, 5, [VLS_ENFORCE] = 0x40, [50] = 1, [REREGISTER_TIMEOUT] = 18, 16, [62] = 0x23, 3,
	};

	memcpy(port->info, info, sizeof(info));
	put32(capabilities, port->info + CAPS);
	put16(IB_DEFAULT_PKEY_FULL, port->pkeys);
}

void announce(struct port *port, enum ib_event_type type)
{
	struct adapter *adapter = port->node->adapter;

	if (adapter)
		ib_dispatch_event(&(struct ib_event){ .device = &adapter->ib, .element.port_num = 1, .event = type });
}

void set_state(struct port *port, int state)
{
	int old = state_of(port);

	port->info[STATE] = (port->info[STATE] & 0xf0) | state;
	port->info[PHYS] = (port->info[PHYS] & 15) |
			   (state == IB_PORT_DOWN ? IB_PORT_PHYS_STATE_POLLING : IB_PORT_PHYS_STATE_LINK_UP) << 4;
	if (old != state && (old == IB_PORT_ACTIVE || state == IB_PORT_ACTIVE))
		announce(port, state == IB_PORT_ACTIVE ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR);
}

static void set_link_end(struct port *port, int state)
{
	set_state(port, state);
	if (!port->node->adapter) {
		port->node->switch_info[LIFE_STATE_CHANGE] |= PORT_STATE_CHANGE;
		raise_trap(port->node, LINK_STATE_TRAP);
	}
}

/* A link goes down, or trains at once. */
void set_link(struct port *port, int state)
{
	if (port->peer) {
		set_link_end(port, state);
		set_link_end(port->peer, state);
	}
}

static bool may_enter(struct port *port, int state)
{
	if (state == IB_PORT_ARMED || state == IB_PORT_ACTIVE)
		return state == state_of(port) || state == state_of(port) + 1;
	return state == IB_PORT_NOP || state == IB_PORT_DOWN;
}

/* Returns false for a Set that is refused. */
bool set_port_info(struct port *port, const u8 *wanted)
{
	static const u8 writable[64] = {
		[M_KEY ... SM_LID + 1] = 0xff, [26 ... 27] = 0xff, [PROTECT_LMC] = 0xc7, [MTU_SM_SL] = 0xff, [38] = 0xff,
		[41] = 0xf0, [42] = 0xff, [VLS_ENFORCE] = 0x0f, [BAD_M_KEYS ... BAD_Q_KEYS + 1] = 0xff,
		[REREGISTER_TIMEOUT] = 0x1f, [53] = 0xff,
	};
	int i, state = wanted[STATE] & 15;
	u8 old[64], *info = port->info;

	if (!may_enter(port, state))
		return false;
	memcpy(old, info, sizeof(old));
	for (i = 0; i < sizeof(old); i++)
		info[i] = (old[i] & ~writable[i]) | (wanted[i] & writable[i]);
	if (wanted[VLS_ENFORCE] >> 4)
		info[VLS_ENFORCE] = wanted[VLS_ENFORCE];
	if (get64(old + PREFIX) != get64(info + PREFIX))
		announce(port, IB_EVENT_GID_CHANGE);
	if (get16(old + LID) != lid_of(port) || ((old[PROTECT_LMC] ^ info[PROTECT_LMC]) & 7))
		announce(port, IB_EVENT_LID_CHANGE);
	if (get16(old + SM_LID) != get16(info + SM_LID) || ((old[MTU_SM_SL] ^ info[MTU_SM_SL]) & 15))
		announce(port, IB_EVENT_SM_CHANGE);
	if (wanted[REREGISTER_TIMEOUT] & 0x80)
		announce(port, IB_EVENT_CLIENT_REREGISTER);
	if (state == IB_PORT_DOWN && state_of(port) != IB_PORT_DOWN)
		set_link(port, IB_PORT_INIT);
	else if (state)
		set_state(port, state);
	return true;
}

/* The first index whose key admits a packet with this one, or -1. */
int matching_key(struct port *port, u16 pkey)
{
	int i;

	for (i = 0; i < PKEYS; i++)
		if (keys_match(pkey_at(port, i), pkey))
			return i;
	return -1;
}

void count_violation(struct port *port, int offset)
{
	put16(min(get16(port->info + offset) + 1, U16_MAX), port->info + offset);
}
