// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A node repeats a trap until it is repressed, or replaced by another of its kind. */
#include <linux/workqueue.h>
#include "softib.h"

#define REPEAT_AFTER HZ

static void send_traps(struct work_struct *work);
static DECLARE_DELAYED_WORK(sender, send_traps);

static void write_notice(struct node *node, enum trap_kind kind, struct ib_mad_notice_attr *notice)
{
	static const struct { u8 type; u16 number; } kinds[] = {
		[LINK_STATE_TRAP] = { IB_NOTICE_TYPE_URGENT, 128 },
		[LOCAL_CHANGE_TRAP] = { IB_NOTICE_TYPE_INFO, 144 },
		[BAD_M_KEY_TRAP] = { IB_NOTICE_TYPE_SECURITY, 256 },
	};
	struct port *port = end_port(node);

	notice->generic_type = kinds[kind].type;
	notice->prod_type_lsb = node->adapter ? IB_NOTICE_PROD_CA : IB_NOTICE_PROD_SWITCH;
	notice->trap_num = cpu_to_be16(kinds[kind].number);
	notice->issuer_lid = cpu_to_be16(lid_of(port));
	put16(lid_of(port), notice->details.raw_data.details + (kind == LINK_STATE_TRAP ? 0 : 2));
	if (kind == LOCAL_CHANGE_TRAP)
		notice->details.ntc_144.new_cap_mask = cpu_to_be32(get32(port->info + CAPS));
}

static void send_trap(struct node *node, enum trap_kind kind)
{
	static struct packet packet;
	struct ib_smp *smp = (void *)packet.data;
	struct trap *trap = &node->traps[kind];

	memset(&packet, 0, sizeof(packet));
	packet.source = node;
	packet.slid = lid_of(end_port(node));
	packet.dlid = get16(end_port(node)->info + SM_LID);
	packet.length = sizeof(*smp);
	smp->base_version = smp->class_version = 1;
	smp->mgmt_class = IB_MGMT_CLASS_SUBN_LID_ROUTED;
	smp->method = IB_MGMT_METHOD_TRAP;
	smp->tid = cpu_to_be64(trap->tid);
	smp->attr_id = IB_SMP_ATTR_NOTICE;
	write_notice(node, kind, (void *)smp->data);
	counters.traps_repeated += trap->sent;
	trap->sent = true;
	transmit(&packet);
}

static void send_traps(struct work_struct *work)
{
	unsigned long flags = lock_fabric();
	struct node *node;
	int kind;

	for (node = nodes; node < nodes + NODES; node++)
		for (kind = 0; kind < TRAP_KINDS; kind++)
			if (node->traps[kind].tid) {
				send_trap(node, kind);
				schedule_delayed_work(&sender, REPEAT_AFTER);
			}
	unlock_fabric(flags, 0);
}

void raise_trap(struct node *node, enum trap_kind kind)
{
	/* Both halves are in use, so a repress that echoes only one is caught. */
	static u64 last_tid = 0x7777ull << 32;

	if (!get16(end_port(node)->info + SM_LID))
		return;
	node->traps[kind] = (struct trap){ .tid = ++last_tid };
	mod_delayed_work(system_wq, &sender, 0);
}

void repress_trap(struct node *node, struct ib_smp *repress)
{
	struct trap *trap;

	for (trap = node->traps; trap < node->traps + TRAP_KINDS; trap++)
		if (trap->tid && trap->tid == be64_to_cpu(repress->tid)) {
			trap->tid = 0;
			counters.traps_repressed++;
		}
}
