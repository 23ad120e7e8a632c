/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A software InfiniBand fabric for test guests. Its adapters offer QP0, QP1 and UD queue pairs to the kernel.
 * A packet crosses the whole fabric within post_send, and one lock guards everything.
 */
#ifndef SOFTIB_H
#define SOFTIB_H

#include <asm/unaligned.h>
#include <rdma/ib_smi.h>
#include <rdma/ib_verbs.h>

#define ADAPTERS 6
#define NODES (ADAPTERS + 3)
/* More than 15, so that a multicast entry has two port masks. */
#define PORTS 18
#define LIDS 1024
#define MLIDS 1024
#define PKEYS 32

#define get16 get_unaligned_be16
#define get32 get_unaligned_be32
#define get64 get_unaligned_be64
#define put16 put_unaligned_be16
#define put32 put_unaligned_be32
#define put64 put_unaligned_be64

/* Byte offsets in PortInfo. */
enum {
	M_KEY = 0, PREFIX = 8, LID = 16, SM_LID = 18, CAPS = 20, LOCAL_PORT = 28, STATE = 32, PHYS = 33, PROTECT_LMC = 34,
	MTU_SM_SL = 36, VLS_ENFORCE = 43, BAD_M_KEYS = 44, BAD_P_KEYS = 46, BAD_Q_KEYS = 48, REREGISTER_TIMEOUT = 51,
};

/* Byte offsets in SwitchInfo. */
enum { LFT_CAP = 0, MFT_CAP = 4, LFT_TOP = 6, LIFE_STATE_CHANGE = 11, ENFORCEMENT_CAP = 14, ENFORCEMENT_KINDS = 16 };
#define PORT_STATE_CHANGE 4

enum trap_kind { LINK_STATE_TRAP, LOCAL_CHANGE_TRAP, BAD_M_KEY_TRAP, TRAP_KINDS };

struct trap {
	/* 0 once the trap is repressed. */
	u64 tid;
	bool sent;
};

struct port {
	struct node *node;
	struct port *peer;
	int number;
	u8 info[64], pkeys[2 * PKEYS], sl2vl[PORTS + 1][8], vlarb[4][64];
	u32 data_sent;
};

struct node {
	char name[8];
	u64 guid;
	/* An adapter has only port 1. */
	struct port ports[PORTS + 1];
	struct trap traps[TRAP_KINDS];
	/* NULL in a switch. */
	struct adapter *adapter;
	u8 switch_info[64], lft[LIDS];
	u16 mft[MLIDS][PORTS / 16 + 1];
};

struct adapter {
	struct ib_device ib;
	struct node *node;
	struct list_head qps, attachments;
};

struct packet {
	struct node *source;
	u16 slid, dlid, pkey;
	u32 from_qp, to_qp, qkey, length;
	u8 sl;
	bool global;
	struct ib_grh grh;
	u8 data[4096] __aligned(8);
};

struct soft_ah {
	struct ib_ah ib;
	struct rdma_ah_attr attr;
};

/* What the tests read. Data is whatever is for neither QP0 nor QP1. */
struct counters {
	u32 data_received[ADAPTERS][ADAPTERS];
	u32 looped, lost_smps, lost_gmps, traps_repeated, traps_repressed, bad_m_keys;
};

static inline struct adapter *adapter_of(struct ib_device *ib) { return container_of(ib, struct adapter, ib); }
static inline struct port *end_port(struct node *node) { return &node->ports[node->adapter ? 1 : 0]; }
static inline u64 port_guid(struct node *node) { return node->guid + end_port(node)->number; }
static inline int state_of(struct port *port) { return port->info[STATE] & 15; }
static inline u16 lid_of(struct port *port) { return get16(port->info + LID); }
static inline u16 path_mask(struct port *port) { return (1 << (port->info[PROTECT_LMC] & 7)) - 1; }
static inline bool owns(struct port *port, u16 lid) { return lid && (lid & ~path_mask(port)) == lid_of(port); }
static inline u16 pkey_at(struct port *port, int index) { return get16(port->pkeys + 2 * (index % PKEYS)); }
static inline bool keys_match(u16 a, u16 b) { return (a & 0x7fff) && !((a ^ b) & 0x7fff) && ((a | b) & 0x8000); }

/* agents.c */
enum mad_outcome { MAD_ANSWERED, MAD_CONSUMED, MAD_PASSED_ON };
enum mad_outcome offer_to_agents(struct port *in, void *mad);

/* completions.c */
extern const struct ib_device_ops completion_verbs;
void add_completion(struct ib_cq *cq, struct ib_wc *wc);

/* congestion.c */
u16 answer_congestion(struct node *node, struct ib_mad_hdr *header);

/* control.c */
extern struct counters counters;
bool is_lost(struct packet *packet);

/* device.c */
int register_adapter(struct node *node, struct device *parent);

/* forwarding.c */
void transmit(struct packet *packet);

/* port.c */
void power_on(struct port *port, u32 capabilities);
void announce(struct port *port, enum ib_event_type type);
void set_state(struct port *port, int state);
void set_link(struct port *port, int state);
bool set_port_info(struct port *port, const u8 *wanted);
int matching_key(struct port *port, u16 pkey);
void count_violation(struct port *port, int offset);

/* queue_pairs.c */
extern const struct ib_device_ops queue_verbs;
void deliver(struct adapter *adapter, struct packet *packet);

/* sma.c */
bool m_key_admits(struct node *node, struct ib_smp *smp);
u16 answer_smp(struct port *in, struct ib_smp *smp);

/* topology.c. The adapters come first. */
extern struct node nodes[NODES];
unsigned long lock_fabric(void);
int unlock_fabric(unsigned long flags, int result);

/* traps.c */
void raise_trap(struct node *node, enum trap_kind kind);
void repress_trap(struct node *node, struct ib_smp *repress);

#endif
