// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A packet's way over links and through switches. The kernel does the adapters' share of directed routing. */
#include "softib.h"

#define PERMISSIVE_LID 0xffff
#define FIRST_MLID 0xc000
#define ENFORCE_INBOUND 8
#define ENFORCE_OUTBOUND 4
#define MOST_HOPS 8

static void enter_switch(struct port *in, struct packet *packet, int hops);

static bool passes(struct port *port, struct packet *packet, u8 enforcement)
{
	if (!packet->to_qp)
		return state_of(port) >= IB_PORT_INIT;
	if (port->node->adapter || !port->number || !(port->info[VLS_ENFORCE] & enforcement))
		return state_of(port) == IB_PORT_ACTIVE;
	return state_of(port) == IB_PORT_ACTIVE && matching_key(port, packet->pkey | 0x8000) >= 0;
}

static void leave(struct node *node, u32 number, struct packet *packet, int hops)
{
	struct port *out = &node->ports[min_t(u32, number, PORTS)], *in = out->peer;

	if (number > PORTS || !in || packet->length > 128 << (out->info[MTU_SM_SL] >> 4))
		return;
	if (!passes(out, packet, ENFORCE_OUTBOUND) || !passes(in, packet, ENFORCE_INBOUND))
		return;
	out->data_sent += packet->to_qp > 1;
	if (hops == MOST_HOPS)
		counters.looped++;
	else if (!in->node->adapter)
		enter_switch(in, packet, hops + 1);
	else if (owns(in, packet->dlid) || packet->dlid >= FIRST_MLID)
		deliver(in->node->adapter, packet);
}

static void route_directed(struct port *in, struct packet *packet)
{
	struct ib_smp *smp = (void *)packet->data;

	if (packet->to_qp || smp->mgmt_class != IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE)
		return;
	if (!smp->hop_ptr || smp->hop_ptr > smp->hop_cnt || smp->hop_cnt > MOST_HOPS)
		return;
	packet->slid = PERMISSIVE_LID;
	if (ib_get_smp_direction(smp))
		return leave(in->node, smp->return_path[--smp->hop_ptr], packet, 0);
	smp->return_path[smp->hop_ptr] = in->number;
	if (smp->hop_ptr < smp->hop_cnt)
		leave(in->node, smp->initial_path[++smp->hop_ptr], packet, 0);
	else if (offer_to_agents(in, smp) == MAD_ANSWERED)
		leave(in->node, in->number, packet, 0);
}

static void route_multicast(struct port *in, struct packet *packet, int hops)
{
	u32 out, group = packet->dlid - FIRST_MLID;

	for (out = 1; group < MLIDS && out <= PORTS; out++)
		if (out != in->number && (in->node->mft[group][out / 16] >> out % 16 & 1))
			leave(in->node, out, packet, hops);
}

static void route_unicast(struct port *in, struct packet *packet, int hops)
{
	struct node *node = in->node;

	if (packet->dlid >= LIDS || packet->dlid > get16(node->switch_info + LFT_TOP))
		return;
	if (node->lft[packet->dlid])
		return leave(node, node->lft[packet->dlid], packet, hops);
	if (packet->to_qp <= 1 && owns(node->ports, packet->dlid) && offer_to_agents(in, packet->data) == MAD_ANSWERED) {
		swap(packet->slid, packet->dlid);
		swap(packet->from_qp, packet->to_qp);
		route_unicast(node->ports, packet, 0);
	}
}

static void enter_switch(struct port *in, struct packet *packet, int hops)
{
	if (packet->dlid == PERMISSIVE_LID)
		route_directed(in, packet);
	else if (packet->dlid >= FIRST_MLID)
		route_multicast(in, packet, hops);
	else
		route_unicast(in, packet, hops);
}

/* A switch's agent turns the packet into its answer, so the caller must not use it again. */
void transmit(struct packet *packet)
{
	struct node *node = packet->source;

	if (is_lost(packet))
		return;
	if (!node->adapter)
		enter_switch(node->ports, packet, 0);
	else if (!owns(end_port(node), packet->dlid))
		leave(node, 1, packet, 0);
	else if (passes(end_port(node), packet, 0))
		deliver(node->adapter, packet);
}
