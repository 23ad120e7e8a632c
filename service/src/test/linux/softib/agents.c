// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which MADs a node handles itself. */
#include <rdma/ib_pma.h>
#include "softib.h"

/* Port counters are all zero. */
static u16 answer_performance(struct ib_pma_mad *mad)
{
	const int selection = 4;

	switch (mad->mad_hdr.attr_id) {
	case IB_PMA_CLASS_PORT_INFO:
		*(struct ib_class_port_info *)mad->data = (struct ib_class_port_info){
			.base_version = 1,
			.class_version = 1,
			.capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH,
			.cap_mask2_resp_time = cpu_to_be32(18),
		};
		return 0;
	case IB_PMA_PORT_COUNTERS:
	case IB_PMA_PORT_COUNTERS_EXT:
		memset(mad->data + selection, 0, sizeof(mad->data) - selection);
		return 0;
	}
	return IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
}

/* An answer replaces its request. SMInfo, traps and responses are for a manager. */
enum mad_outcome offer_to_agents(struct port *in, void *mad)
{
	struct ib_smp *smp = mad;
	bool directed = smp->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
	bool is_smp = directed || smp->mgmt_class == IB_MGMT_CLASS_SUBN_LID_ROUTED;
	bool is_congestion = smp->mgmt_class == IB_MGMT_CLASS_CONG_MGMT;

	if (is_smp && smp->method == IB_MGMT_METHOD_TRAP_REPRESS) {
		if (m_key_admits(in->node, smp))
			repress_trap(in->node, smp);
		return MAD_CONSUMED;
	}
	if (smp->method != IB_MGMT_METHOD_GET && smp->method != IB_MGMT_METHOD_SET)
		return MAD_PASSED_ON;
	if (is_smp ? smp->attr_id == IB_SMP_ATTR_SM_INFO : !is_congestion && smp->mgmt_class != IB_MGMT_CLASS_PERF_MGMT)
		return MAD_PASSED_ON;
	if (is_smp && !m_key_admits(in->node, smp))
		return MAD_CONSUMED;
	smp->status = cpu_to_be16(is_smp ? answer_smp(in, smp) :
				  is_congestion ? answer_congestion(in->node, mad) : answer_performance(mad));
	if (directed)
		smp->status |= IB_SMP_DIRECTION;
	smp->method = IB_MGMT_METHOD_GET_RESP;
	return MAD_ANSWERED;
}
