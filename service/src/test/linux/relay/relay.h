/*
 * The relay lets a manager run outside the guest, at full speed, on the guest kernel's umad and issm devices.
 * Each libibumad call and its reply use one channel, and received MADs another.
 */
#include <errno.h>
#include <infiniband/umad.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER = sizeof(struct ib_user_mad) };

/* The reply to the first two returns the data of the call, changed. */
enum function { GET_NAMES, GET_PORT, OPEN_PORT, OPEN_ISSM, REGISTER, SEND };

/* It is followed by its data. */
struct call {
	enum function function;
	int size, arguments[3];
};

struct reply {
	int result, error;
};

static inline int reply_size(const struct call *call)
{
	return call->function <= GET_PORT ? call->size : 0;
}

static inline bool take(int channel, void *data, int size)
{
	for (int part; size > 0; size -= part, data += part)
		if ((part = read(channel, data, size)) <= 0)
			return false;
	return true;
}

/* Head and data go in one write, since each is a switch between guest and host. */
static inline bool give(int channel, const void *head, int head_size, const void *data, int size)
{
	char *message = malloc(head_size + size);
	int done = 0, part = 0;

	memcpy(message, head, head_size);
	memcpy(message + head_size, data, size);
	while (part >= 0 && (done += part) < head_size + size)
		part = write(channel, message + done, head_size + size - done);
	free(message);
	return part >= 0;
}
