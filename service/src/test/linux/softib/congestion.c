// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The congestion-control agent. It knows no field: it keeps the bytes of each Set, and answers a Get with them. */
#include <linux/module.h>
#include "softib.h"

enum { INFO = 0x11, SWITCH_SETTING = 0x14, CA_SETTING = 0x16, TABLE = 0x17 };
enum { TABLE_BLOCKS = 2, ATTRIBUTE = 64, TABLE_CAP = ATTRIBUTE + 2 };

/* By node, the last Set of its setting and of each block of its table. */
static u8 sets[NODES][1 + TABLE_BLOCKS][sizeof(struct ib_mad)];

u16 answer_congestion(struct node *node, struct ib_mad_hdr *header)
{
	u32 attribute = be16_to_cpu(header->attr_id), block = be32_to_cpu(header->attr_mod);
	u8 *mad = (u8 *)header, *kept;

	if (attribute == INFO && header->method == IB_MGMT_METHOD_GET) {
		mad[TABLE_CAP] = node->adapter ? TABLE_BLOCKS : 0;
		return 0;
	}
	if (attribute == (node->adapter ? CA_SETTING : SWITCH_SETTING))
		kept = sets[node - nodes][0];
	else if (attribute != TABLE || !node->adapter)
		return IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
	else if (block >= TABLE_BLOCKS)
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;
	else
		kept = sets[node - nodes][1 + block];
	if (header->method == IB_MGMT_METHOD_SET) {
		memcpy(kept, mad, sizeof(struct ib_mad));
		((struct ib_mad_hdr *)kept)->tid = 0;
	}
	memcpy(mad + ATTRIBUTE, kept + ATTRIBUTE, sizeof(struct ib_mad) - ATTRIBUTE);
	return 0;
}

/* Reading gives the Sets to the last adapter and to the first switch, a line each. Writing forgets all. */
static int show_sets(char *text, const struct kernel_param *parameter)
{
	unsigned long flags = lock_fabric();
	char *end = text;
	int i;

	for (i = 0; i <= 1 + TABLE_BLOCKS; i++) {
		end = bin2hex(end, i <= TABLE_BLOCKS ? sets[ADAPTERS - 1][i] : sets[ADAPTERS][0], sizeof(struct ib_mad));
		*end++ = '\n';
	}
	return unlock_fabric(flags, end - text);
}

static int forget_sets(const char *text, const struct kernel_param *parameter)
{
	unsigned long flags = lock_fabric();

	memset(sets, 0, sizeof(sets));
	return unlock_fabric(flags, 0);
}
module_param_call(congestion, forget_sets, show_sets, NULL, 0600);
