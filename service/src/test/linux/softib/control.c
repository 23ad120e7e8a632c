// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The files in /sys/module/softib/parameters, by which a test causes faults and sees what happened. */
#include <linux/module.h>
#include <linux/prandom.h>
#include "softib.h"

struct counters counters;

static uint lose_mads;
module_param(lose_mads, uint, 0644);
MODULE_PARM_DESC(lose_mads, "Loses one in this many of the MADs that adapters send");

static bool lose_traps;
module_param(lose_traps, bool, 0644);

/* Also logs every packet to QP1: its LIDs, P_Key and MAD header, and from the SA's component mask on. */
bool is_lost(struct packet *packet)
{
	static struct rnd_state dice = { 0x12345678, 0x23456789, 0x3456789a, 0x456789ab };
	struct ib_mad_hdr *mad = (void *)packet->data;
	bool lost;

	if (packet->to_qp > 1)
		return false;
	if (mad->method == IB_MGMT_METHOD_TRAP)
		return lose_traps;
	lost = lose_mads && prandom_u32_state(&dice) % lose_mads == 0;
	*(packet->to_qp ? &counters.lost_gmps : &counters.lost_smps) += lost;
	if (packet->to_qp)
		pr_info("%u>%u %04x%s %24phN %64phN\n", packet->slid, packet->dlid, packet->pkey, lost ? " lost" : "",
			packet->data, packet->data + 48);
	return lost;
}

/* Takes a cable by one of its ends, such as leaf0[17]. */
static int set_cable(const char *text, const struct kernel_param *parameter)
{
	struct node *node;
	char name[8];
	uint number;

	if (sscanf(text, "%7[^[][%u]", name, &number) != 2 || number > PORTS)
		return -EINVAL;
	for (node = nodes; node < nodes + NODES; node++)
		if (!strcmp(node->name, name) && node->ports[number].peer) {
			unsigned long flags = lock_fabric();

			set_link(&node->ports[number], (long)parameter->arg);
			return unlock_fabric(flags, 0);
		}
	return -EINVAL;
}
module_param_call(pull, set_cable, NULL, (void *)IB_PORT_DOWN, 0200);
module_param_call(plug, set_cable, NULL, (void *)IB_PORT_INIT, 0200);

#define LINE(...) (length += scnprintf(text + length, PAGE_SIZE - length, __VA_ARGS__))

/* Each line is a name and a number. */
static int get_status(char *text, const struct kernel_param *parameter)
{
	unsigned long flags = lock_fabric();
	int from, to, kind, pending = 0, length = 0;
	struct node *node;
	struct port *port;

	for (node = nodes; node < nodes + NODES; node++) {
		for (kind = 0; kind < TRAP_KINDS; kind++)
			pending += !!node->traps[kind].tid;
		for (port = node->ports; port <= node->ports + PORTS; port++)
			if (port->peer) {
				LINE("state %s[%d] %d\n", node->name, port->number, state_of(port));
				LINE("data %s[%d] %u\n", node->name, port->number, port->data_sent + port->peer->data_sent);
			}
	}
	for (from = 0; from < ADAPTERS; from++)
		for (to = 0; to < ADAPTERS; to++)
			LINE("received %d>%d %u\n", from, to, counters.data_received[from][to]);
	LINE("looped %u\nbad M_Keys %u\n", counters.looped, counters.bad_m_keys);
	LINE("lost SMPs %u\nlost GMPs %u\n", counters.lost_smps, counters.lost_gmps);
	LINE("traps pending %d\ntraps repeated %u\n", pending, counters.traps_repeated);
	LINE("traps repressed %u\n", counters.traps_repressed);
	return unlock_fabric(flags, length);
}
module_param_call(status, NULL, get_status, NULL, 0400);
