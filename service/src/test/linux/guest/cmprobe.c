/*
 * Drives the kernel's rdma_cm through its device file, since librdmacm wants a verbs provider.
 *   cmprobe connect SOURCE ADDRESS NAMESPACE   listens in the namespace, resolves a path, prints it and connects
 *   cmprobe join|send SOURCE GROUP             joins as a full or a send-only full member, and prints the group
 *   cmprobe ipoib SOURCE GROUP                 joins with the MGID, MTU and rate that IPoIB would ask for
 * The queue pairs that the two sides name do not exist. Addresses are IPv4.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <rdma/rdma_user_cm.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { ADDR_RESOLVED = 0, ROUTE_RESOLVED = 2, CONNECT_REQUEST = 4, CONNECT_RESPONSE = 5, ESTABLISHED = 9, JOINED = 12 };
enum { RC = 2, UD = 4, PORT = 4420, TIMEOUT_MS = 5000, PATIENCE_S = 30 };

static int device;
static struct rdma_ucm_event_resp event;

static void command(int code, const void *in, size_t size)
{
	struct { struct rdma_ucm_cmd_hdr head; char body[512]; } message = { { code, size, 1024 }, "" };

	memcpy(message.body, in, size);
	if (write(device, &message, sizeof(message.head) + size) < 0)
		err(1, "command %d", code);
}
#define COMMAND(code, type, ...) \
	command(RDMA_USER_CM_CMD_##code, &(struct rdma_ucm_##type){ __VA_ARGS__ }, sizeof(struct rdma_ucm_##type))

static void expect(unsigned wanted)
{
	COMMAND(GET_EVENT, get_event, .response = (uintptr_t)&event);
	if (event.event != wanted)
		errx(1, "event %u with status %d, and not event %u", event.event, (int)event.status, wanted);
}

static struct sockaddr_in6 address(const char *text, int port)
{
	union { struct sockaddr_in6 room; struct sockaddr_in v4; } both = { 0 };

	both.v4 = (struct sockaddr_in){ AF_INET, htons(port), { inet_addr(text) }, "" };
	return both.room;
}

static __u32 create_id(int port_space, int qp_type)
{
	__u32 id;

	COMMAND(CREATE_ID, create_id, .uid = 1, .response = (uintptr_t)&id, .ps = port_space, .qp_type = qp_type);
	return id;
}

static void resolve(__u32 id, const char *source, const char *destination)
{
	COMMAND(RESOLVE_IP, resolve_ip, address(source, 0), address(destination, PORT), id, TIMEOUT_MS);
	expect(ADDR_RESOLVED);
}

static void join_group(const char *source, const char *group, int port_space, int flags)
{
	__u32 id = create_id(port_space, UD), membership;
	struct rdma_ucm_join_mcast join = {
		.response = (uintptr_t)&membership, .id = id, .addr_size = sizeof(struct sockaddr_in), .join_flags = flags,
	};
	struct sockaddr_in6 to = address(group, 0);
	struct rdma_ucm_ud_param *joined = &event.param.ud;

	resolve(id, source, group);
	memcpy(&join.addr, &to, sizeof(to));
	command(RDMA_USER_CM_CMD_JOIN_MCAST, &join, sizeof(join));
	expect(JOINED);
	printf("mlid %#x qkey %#x sl %d rate %d\n", joined->ah_attr.dlid, joined->qkey, joined->ah_attr.sl,
	       joined->ah_attr.static_rate);
}

static void connect_to(const char *source, const char *destination, const char *namespace)
{
	struct rdma_ucm_conn_param client = { .qp_num = 2 * getpid(), .valid = 1 }, server = client;
	struct rdma_ucm_query_route_resp route;
	struct ib_user_path_rec *path = route.ib_route;
	__u32 id = create_id(RDMA_PS_TCP, RC), listener;

	resolve(id, source, destination);
	COMMAND(RESOLVE_ROUTE, resolve_route, id, TIMEOUT_MS);
	expect(ROUTE_RESOLVED);
	COMMAND(QUERY_ROUTE, query, .response = (uintptr_t)&route, .id = id);
	printf("lids %d>%d pkey %#x sl %d mtu %d rate %d\n", ntohs(path->slid), ntohs(path->dlid), ntohs(path->pkey),
	       path->sl, path->mtu, path->rate);

	if (setns(open(namespace, O_RDONLY), CLONE_NEWNET))
		err(1, "%s", namespace);
	listener = create_id(RDMA_PS_TCP, RC);
	COMMAND(BIND_IP, bind_ip, .addr = address(destination, PORT), .id = listener);
	COMMAND(LISTEN, listen, .id = listener, .backlog = 1);

	COMMAND(CONNECT, connect, .conn_param = client, .id = id);
	expect(CONNECT_REQUEST);
	server.qp_num++;
	COMMAND(ACCEPT, accept, .uid = 2, .conn_param = server, .id = event.id);
	expect(CONNECT_RESPONSE);
	COMMAND(ACCEPT, accept, .id = id);
	expect(ESTABLISHED);
}

int main(int count, char **word)
{
	alarm(PATIENCE_S);
	if ((device = open("/dev/infiniband/rdma_cm", O_RDWR)) < 0)
		err(1, "rdma_cm");
	if (count == 5 && !strcmp(word[1], "connect"))
		connect_to(word[2], word[3], word[4]);
	else if (count == 4 && !strcmp(word[1], "join"))
		join_group(word[2], word[3], RDMA_PS_UDP, RDMA_MC_JOIN_FLAG_FULLMEMBER);
	else if (count == 4 && !strcmp(word[1], "send"))
		join_group(word[2], word[3], RDMA_PS_UDP, RDMA_MC_JOIN_FLAG_SENDONLY_FULLMEMBER);
	else if (count == 4 && !strcmp(word[1], "ipoib"))
		join_group(word[2], word[3], RDMA_PS_IPOIB, RDMA_MC_JOIN_FLAG_FULLMEMBER);
	else
		errx(2, "connect SOURCE ADDRESS NAMESPACE | {join|send|ipoib} SOURCE GROUP");
	return 0;
}
