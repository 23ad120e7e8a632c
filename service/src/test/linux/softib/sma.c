// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The subnet management agent of every node. Its functions return a MAD status. */
#include "softib.h"

#define UNSUPPORTED IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB
#define INVALID IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE

static int protection(struct node *node)
{
	return end_port(node)->info[PROTECT_LMC] >> 6;
}

static bool has_m_key(struct node *node, struct ib_smp *smp)
{
	u64 key = get64(end_port(node)->info + M_KEY);

	return !key || key == be64_to_cpu(smp->mkey);
}

/* The lease never ends. */
bool m_key_admits(struct node *node, struct ib_smp *smp)
{
	if (has_m_key(node, smp) || (smp->method == IB_MGMT_METHOD_GET && protection(node) < 2))
		return true;
	counters.bad_m_keys++;
	count_violation(end_port(node), BAD_M_KEYS);
	raise_trap(node, BAD_M_KEY_TRAP);
	return false;
}

static struct port *port_at(struct node *node, u32 number)
{
	if (node->adapter)
		return number <= 1 ? end_port(node) : NULL;
	return number <= PORTS ? &node->ports[number] : NULL;
}

static u16 table(bool set, u8 *stored, u8 *data, int size)
{
	if (set)
		memcpy(stored, data, size);
	memset(data, 0, IB_SMP_DATA_SIZE);
	memcpy(data, stored, size);
	return 0;
}

static void node_info(struct port *in, struct ib_node_info *info)
{
	struct node *node = in->node;

	*info = (struct ib_node_info){
		.base_version = 1,
		.class_version = 1,
		.node_type = node->adapter ? RDMA_NODE_IB_CA : RDMA_NODE_IB_SWITCH,
		.num_ports = node->adapter ? 1 : PORTS,
		.sys_guid = cpu_to_be64(node->guid),
		.node_guid = cpu_to_be64(node->guid),
		.port_guid = cpu_to_be64(port_guid(node)),
		.partition_cap = cpu_to_be16(PKEYS),
		.local_port_num = in->number,
	};
}

static u16 port_info(struct port *in, struct port *port, struct ib_smp *smp)
{
	bool hides_key = protection(in->node) && !has_m_key(in->node, smp);
	bool refused = smp->method == IB_MGMT_METHOD_SET && !set_port_info(port, smp->data);

	memcpy(smp->data, port->info, IB_SMP_DATA_SIZE);
	smp->data[LOCAL_PORT] = in->number;
	if (hides_key)
		put64(0, smp->data + M_KEY);
	return refused ? INVALID : 0;
}

static u16 switch_info(struct node *node, bool set, u8 *data)
{
	u8 *info = node->switch_info, wanted = data[LIFE_STATE_CHANGE];

	if (set) {
		memcpy(info + LFT_TOP, data + LFT_TOP, LIFE_STATE_CHANGE - LFT_TOP);
		info[LIFE_STATE_CHANGE] = (wanted & 0xf8) | (info[LIFE_STATE_CHANGE] & ~wanted & PORT_STATE_CHANGE);
	}
	return table(false, info, data, IB_SMP_DATA_SIZE);
}

static u16 mft_block(struct node *node, bool set, u32 modifier, u8 *data)
{
	u32 i, block = modifier & 0x1ff, position = modifier >> 28;

	if (block >= MLIDS / 32 || position > PORTS / 16)
		return INVALID;
	for (i = 0; i < 32; i++) {
		if (set)
			node->mft[32 * block + i][position] = get16(data + 2 * i);
		put16(node->mft[32 * block + i][position], data + 2 * i);
	}
	return 0;
}

static u16 switch_attribute(struct node *node, bool set, u32 modifier, struct ib_smp *smp)
{
	switch (smp->attr_id) {
	case IB_SMP_ATTR_SWITCH_INFO:
		return switch_info(node, set, smp->data);
	case IB_SMP_ATTR_LINEAR_FORWARD_TABLE:
		return modifier < LIDS / 64 ? table(set, node->lft + 64 * modifier, smp->data, 64) : INVALID;
	case IB_SMP_ATTR_MCAST_FORWARD_TABLE:
		return mft_block(node, set, modifier, smp->data);
	}
	return UNSUPPORTED;
}

/* Answers a Get or Set in place. */
u16 answer_smp(struct port *in, struct ib_smp *smp)
{
	u32 modifier = be32_to_cpu(smp->attr_mod), high = modifier >> 16, input = modifier >> 8 & 255;
	bool set = smp->method == IB_MGMT_METHOD_SET;
	struct node *node = in->node;
	struct port *port = port_at(node, modifier & 255);
	u8 *data = smp->data;

	if (!set)
		memset(data, 0, IB_SMP_DATA_SIZE);
	switch (smp->attr_id) {
	case IB_SMP_ATTR_NODE_DESC:
		table(false, node->name, data, sizeof(node->name));
		return set ? UNSUPPORTED : 0;
	case IB_SMP_ATTR_NODE_INFO:
		node_info(in, (void *)data);
		return set ? UNSUPPORTED : 0;
	case IB_SMP_ATTR_GUID_INFO:
		memset(data, 0, IB_SMP_DATA_SIZE);
		put64(port_guid(node), data);
		return modifier ? INVALID : 0;
	case IB_SMP_ATTR_PORT_INFO:
		return port ? port_info(in, port, smp) : INVALID;
	case IB_SMP_ATTR_PKEY_TABLE:
		port = port_at(node, node->adapter ? 1 : high);
		if (!port || (modifier & 0xffff))
			return INVALID;
		if (set && memcmp(port->pkeys, data, sizeof(port->pkeys)))
			announce(port, IB_EVENT_PKEY_CHANGE);
		return table(set, port->pkeys, data, sizeof(port->pkeys));
	case IB_SMP_ATTR_SL_TO_VL_TABLE:
		return port && input <= PORTS ? table(set, port->sl2vl[node->adapter ? 0 : input], data, 8) : INVALID;
	case IB_SMP_ATTR_VL_ARB_TABLE:
		return port && high >= 1 && high <= 4 ? table(set, port->vlarb[high - 1], data, 64) : INVALID;
	}
	return node->adapter ? UNSUPPORTED : switch_attribute(node, set, modifier, smp);
}
