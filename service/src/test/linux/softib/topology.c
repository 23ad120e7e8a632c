// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The nodes and their cables. There is no unloading, since the guest is thrown away.
 *
 *                    spine
 *               1  2       3  4
 *              17 18       17 18
 *              leaf0       leaf1
 *             1  2  3     1  2  3
 *       host  0  1  2     3  4  5
 */
#include <linux/module.h>
#include "softib.h"

#define CAPABILITIES \
	(IB_PORT_TRAP_SUP | IB_PORT_SL_MAP_SUP | IB_PORT_SYS_IMAGE_GUID_SUP | IB_PORT_EXTENDED_SPEEDS_SUP)

struct node nodes[NODES];
static DEFINE_SPINLOCK(fabric_lock);

unsigned long lock_fabric(void)
{
	unsigned long flags;

	spin_lock_irqsave(&fabric_lock, flags);
	return flags;
}

int unlock_fabric(unsigned long flags, int result)
{
	spin_unlock_irqrestore(&fabric_lock, flags);
	return result;
}

static void make_node(int index)
{
	static const char *const switches[] = { "leaf0", "leaf1", "spine" };
	struct node *node = &nodes[index];
	int i;

	node->guid = 0x0200000000001000ull + 0x10 * index;
	for (i = 0; i <= PORTS; i++)
		node->ports[i] = (struct port){ .node = node, .number = i };
	if (index < ADAPTERS) {
		snprintf(node->name, sizeof(node->name), "host%d", index);
		power_on(&node->ports[1], CAPABILITIES | IB_PORT_CLIENT_REG_SUP | IB_PORT_CAP_MASK_NOTICE_SUP);
		return;
	}
	strscpy(node->name, switches[index - ADAPTERS], sizeof(node->name));
	for (i = 0; i <= PORTS; i++)
		power_on(&node->ports[i], i ? 0 : CAPABILITIES);
	set_state(node->ports, IB_PORT_ACTIVE);
	memset(node->lft, 0xff, LIDS);
	put16(LIDS, node->switch_info + LFT_CAP);
	put16(MLIDS, node->switch_info + MFT_CAP);
	put16(PKEYS, node->switch_info + ENFORCEMENT_CAP);
	node->switch_info[ENFORCEMENT_KINDS] = 0xc0;
}

static void cable(struct port *a, struct port *b)
{
	a->peer = b;
	b->peer = a;
	set_link(a, IB_PORT_INIT);
}

static int __init softib_init(void)
{
	struct node *leaves = &nodes[ADAPTERS], *spine = &nodes[NODES - 1];
	struct device *parent = root_device_register("softib");
	int i, error = PTR_ERR_OR_ZERO(parent);

	if (error)
		return error;
	for (i = 0; i < NODES; i++)
		make_node(i);
	for (i = 0; i < ADAPTERS; i++)
		cable(&nodes[i].ports[1], &leaves[i / 3].ports[1 + i % 3]);
	for (i = 0; i < 4; i++)
		cable(&leaves[i / 2].ports[PORTS - 1 + i % 2], &spine->ports[1 + i]);
	/* An error would free the module under the adapters that are registered. */
	for (i = 0; i < ADAPTERS; i++)
		WARN_ON(register_adapter(&nodes[i], parent));
	return 0;
}
module_init(softib_init);
MODULE_LICENSE("Dual MIT/GPL");
