// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An adapter as the kernel sees it: every verb but those of queue pairs and completion queues. */
#include "softib.h"

struct soft_pd {
	struct ib_pd ib;
};

static struct port *port_of(struct ib_device *ib)
{
	return end_port(adapter_of(ib)->node);
}

/* Only a MAD that is passed on with plain success reaches a manager. */
static int process_mad(struct ib_device *ib, int how, u32 number, const struct ib_wc *wc, const struct ib_grh *grh,
		       const struct ib_mad *in, struct ib_mad *out, size_t *size, u16 *pkey_index)
{
	static const int results[] = { [MAD_ANSWERED] = IB_MAD_RESULT_REPLY, [MAD_CONSUMED] = IB_MAD_RESULT_CONSUMED,
				       [MAD_PASSED_ON] = 0 };
	unsigned long flags = lock_fabric();

	*out = *in;
	return unlock_fabric(flags, IB_MAD_RESULT_SUCCESS | results[offer_to_agents(port_of(ib), out)]);
}

static int query_device(struct ib_device *ib, struct ib_device_attr *attr, struct ib_udata *user)
{
	*attr = (struct ib_device_attr){
		.sys_image_guid = ib->node_guid, .kernel_cap_flags = IBK_LOCAL_DMA_LKEY, .max_qp = 1024, .max_qp_wr = 4096,
		.max_send_sge = 32, .max_recv_sge = 2, .max_cq = 1024, .max_cqe = 65536, .max_pd = 1024, .max_ah = 65536,
		.max_mcast_grp = 4096, .max_pkeys = PKEYS,
	};
	return 0;
}

static int query_port(struct ib_device *ib, u32 number, struct ib_port_attr *attr)
{
	unsigned long flags = lock_fabric();
	struct port *port = port_of(ib);
	u8 *info = port->info;

	*attr = (struct ib_port_attr){
		.subnet_prefix = get64(info + PREFIX), .state = state_of(port), .phys_state = info[PHYS] >> 4,
		.max_mtu = IB_MTU_4096, .active_mtu = info[MTU_SM_SL] >> 4, .gid_tbl_len = 1, .pkey_tbl_len = PKEYS,
		.port_cap_flags = get32(info + CAPS), .max_msg_sz = 4096, .lid = lid_of(port), .lmc = info[PROTECT_LMC] & 7,
		.sm_lid = get16(info + SM_LID), .sm_sl = info[MTU_SM_SL] & 15, .max_vl_num = 4,
		.subnet_timeout = info[REREGISTER_TIMEOUT] & 31, .active_width = IB_WIDTH_4X, .active_speed = IB_SPEED_EDR,
	};
	return unlock_fabric(flags, 0);
}

static int modify_port(struct ib_device *ib, u32 number, int mask, struct ib_port_modify *change)
{
	unsigned long flags = lock_fabric();
	struct port *port = port_of(ib);
	u32 old = get32(port->info + CAPS), capabilities = (old | change->set_port_cap_mask) & ~change->clr_port_cap_mask;

	put32(capabilities, port->info + CAPS);
	if (capabilities != old)
		raise_trap(port->node, LOCAL_CHANGE_TRAP);
	return unlock_fabric(flags, 0);
}

static int get_port_immutable(struct ib_device *ib, u32 number, struct ib_port_immutable *fixed)
{
	*fixed = (struct ib_port_immutable){
		.pkey_tbl_len = PKEYS, .gid_tbl_len = 1, .core_cap_flags = RDMA_CORE_PORT_IBA_IB,
		.max_mad_size = IB_MGMT_MAD_SIZE,
	};
	return 0;
}

static int query_gid(struct ib_device *ib, u32 number, int index, union ib_gid *gid)
{
	memcpy(gid->raw, port_of(ib)->info + PREFIX, 8);
	put64(port_guid(adapter_of(ib)->node), gid->raw + 8);
	return 0;
}

static int query_pkey(struct ib_device *ib, u32 number, u16 index, u16 *pkey)
{
	*pkey = pkey_at(port_of(ib), index);
	return 0;
}

static int create_ah(struct ib_ah *ib, struct rdma_ah_init_attr *init, struct ib_udata *user)
{
	container_of(ib, struct soft_ah, ib)->attr = *init->ah_attr;
	return 0;
}

static int query_ah(struct ib_ah *ib, struct rdma_ah_attr *attr)
{
	*attr = container_of(ib, struct soft_ah, ib)->attr;
	attr->grh.sgid_attr = NULL;
	return 0;
}

/* The kernel's clients use only devices that have these. */
static int destroy_ah(struct ib_ah *ah, u32 flags) { return 0; }
static int accept_pd(struct ib_pd *pd, struct ib_udata *user) { return 0; }
static int dereg_mr(struct ib_mr *mr, struct ib_udata *user) { return 0; }
static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access) { return ERR_PTR(-EOPNOTSUPP); }

static struct ib_mr *reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 address, int access, struct ib_udata *user)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static const struct ib_device_ops device_verbs = {
	.owner = THIS_MODULE, .driver_id = RDMA_DRIVER_UNKNOWN, .process_mad = process_mad,
	.query_device = query_device, .query_port = query_port, .modify_port = modify_port, .query_gid = query_gid,
	.query_pkey = query_pkey, .get_port_immutable = get_port_immutable,
	.alloc_pd = accept_pd, .dealloc_pd = accept_pd, .get_dma_mr = get_dma_mr, .reg_user_mr = reg_user_mr,
	.dereg_mr = dereg_mr, .create_ah = create_ah, .query_ah = query_ah, .destroy_ah = destroy_ah,
	INIT_RDMA_OBJ_SIZE(ib_pd, soft_pd, ib), INIT_RDMA_OBJ_SIZE(ib_ah, soft_ah, ib),
};

int register_adapter(struct node *node, struct device *parent)
{
	struct adapter *adapter = ib_alloc_device(adapter, ib);

	if (!adapter)
		return -ENOMEM;
	adapter->node = node;
	INIT_LIST_HEAD(&adapter->qps);
	INIT_LIST_HEAD(&adapter->attachments);
	adapter->ib.node_type = RDMA_NODE_IB_CA;
	adapter->ib.node_guid = cpu_to_be64(node->guid);
	adapter->ib.phys_port_cnt = adapter->ib.num_comp_vectors = 1;
	adapter->ib.dev.parent = parent;
	ib_set_device_ops(&adapter->ib, &device_verbs);
	ib_set_device_ops(&adapter->ib, &queue_verbs);
	ib_set_device_ops(&adapter->ib, &completion_verbs);
	node->adapter = adapter;
	return ib_register_device(&adapter->ib, "soft%d", NULL);
}
