/*
 * Preloaded into ibacm in place of a verbs provider, which softib lacks. It shows the one adapter $ADAPTER.
 * Queue pairs carry nothing, so ibacm cannot ask its peers for addresses. It reaches the SA by the real umad device.
 */
#include <infiniband/umad.h>
#include <infiniband/verbs.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#undef ibv_query_port
#undef ibv_reg_mr
#define NEW(type, ...) memcpy(malloc(sizeof(struct type)), &(struct type){ __VA_ARGS__ }, sizeof(struct type))

static struct ibv_device device = { .node_type = IBV_NODE_CA, .transport_type = IBV_TRANSPORT_IB };
static umad_port_t port;

struct ibv_device **ibv_get_device_list(int *count)
{
	static struct ibv_device *list[] = { &device, NULL };

	strcpy(device.name, getenv("ADAPTER"));
	*count = 1;
	return umad_get_port(device.name, 1, &port) ? NULL : list;
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad) { return 0; }
static int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad) { return 0; }
static int req_notify_cq(struct ibv_cq *cq, int solicited_only) { return 0; }

struct ibv_context *ibv_open_device(struct ibv_device *opened)
{
	int silent[2];

	return pipe(silent) ? NULL : NEW(ibv_context, .device = opened, .async_fd = silent[0],
		.ops = { .post_send = post_send, .post_recv = post_recv, .req_notify_cq = req_notify_cq });
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *attr)
{
	*attr = (struct ibv_device_attr){ .phys_port_cnt = 1 };
	return 0;
}

int ibv_query_port(struct ibv_context *context, uint8_t number, struct _compat_ibv_port_attr *room)
{
	struct ibv_port_attr attr = {
		.state = port.state, .lid = port.base_lid, .lmc = port.lmc, .sm_lid = port.sm_lid, .sm_sl = port.sm_sl,
		.gid_tbl_len = 1, .pkey_tbl_len = port.pkeys_size, .link_layer = IBV_LINK_LAYER_INFINIBAND,
		.active_mtu = IBV_MTU_4096, .active_width = 2, .active_speed = 32, .subnet_timeout = 18,
	};

	memcpy(room, &attr, offsetof(struct ibv_port_attr, flags));
	return 0;
}

int ibv_query_gid(struct ibv_context *context, uint8_t number, int index, union ibv_gid *gid)
{
	*gid = (union ibv_gid){ .global = { port.gid_prefix, port.port_guid } };
	return index ? -1 : 0;
}

int ibv_query_pkey(struct ibv_context *context, uint8_t number, int index, __be16 *pkey)
{
	if (index >= port.pkeys_size)
		return -1;
	*pkey = htobe16(port.pkeys[index]);
	return 0;
}

int ibv_get_pkey_index(struct ibv_context *context, uint8_t number, __be16 pkey)
{
	for (int index = 0; index < port.pkeys_size; index++)
		if (port.pkeys[index] == be16toh(pkey))
			return index;
	return -1;
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **cq_context)
{
	for (;;)
		pause();
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int size, void *own, struct ibv_comp_channel *channel, int vector)
{
	return NEW(ibv_cq, context);
}

__be64 ibv_get_device_guid(struct ibv_device *asked) { return port.port_guid; }
void ibv_free_device_list(struct ibv_device **list) {}
struct ibv_pd *ibv_alloc_pd(struct ibv_context *context) { return NEW(ibv_pd, context); }
struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context) { return NEW(ibv_comp_channel, context); }
struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr) { return NEW(ibv_qp, pd->context); }
struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *start, size_t size, int access) { return NEW(ibv_mr, pd->context); }
struct ibv_ah *ibv_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr) { return NEW(ibv_ah, pd->context); }
int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask) { return 0; }
int ibv_attach_mcast(struct ibv_qp *qp, const union ibv_gid *gid, uint16_t lid) { return 0; }
