/* The host's half of the relay, which stands in for libibumad.so.3. Its sockets are $RELAY.calls and $RELAY.mads. */
#include <pthread.h>
#include <sys/socket.h>
#include <sys/un.h>
#include "relay.h"

static int calls = -1, mads = -1;

static int dial(const char *channel)
{
	struct sockaddr_un to = { AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	char greeting;

	snprintf(to.sun_path, sizeof(to.sun_path), "%s.%s", getenv("RELAY"), channel);
	return connect(fd, (void *)&to, sizeof(to)) || !take(fd, &greeting, 1) ? -1 : fd;
}

static int call(struct call call, const void *data)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct reply reply;

	pthread_mutex_lock(&lock);
	if (!give(calls, &call, sizeof(call), data, call.size) || !take(calls, &reply, sizeof(reply)) ||
	    !take(calls, (void *)data, reply_size(&call)))
		reply = (struct reply){ -1, EIO };
	pthread_mutex_unlock(&lock);
	errno = reply.error;
	return reply.result;
}

int umad_init(void)
{
	return mads >= 0 || ((calls = dial("calls")) >= 0 && (mads = dial("mads")) >= 0) ? 0 : -1;
}

size_t umad_size(void)
{
	return HEADER;
}

int umad_get_cas_names(char names[][UMAD_CA_NAME_LEN], int most)
{
	return call((struct call){ GET_NAMES, most * UMAD_CA_NAME_LEN }, names);
}

int umad_get_ca(const char *name, umad_ca_t *ca)
{
	*ca = (umad_ca_t){ .numports = 1, .ports[1] = calloc(1, sizeof(umad_port_t)) };
	strcpy(ca->ports[1]->ca_name, name);
	return call((struct call){ GET_PORT, sizeof(umad_port_t) }, ca->ports[1]);
}

int umad_release_ca(umad_ca_t *ca)
{
	free(ca->ports[1]);
	return 0;
}

int umad_open_port(const char *name, int port)
{
	return call((struct call){ OPEN_PORT, strlen(name) + 1 }, name) ? -EIO : mads;
}

int umad_close_port(int fd)
{
	int result = close(calls) | close(mads);

	calls = mads = -1;
	return result;
}

/* The guest holds issm from now until the connection ends. */
int umad_get_issm_path(const char *name, int port, char path[], int most)
{
	snprintf(path, most, "/dev/null");
	return call((struct call){ OPEN_ISSM, strlen(name) + 1 }, name) < 0 ? -1 : 0;
}

int umad_register(int fd, int class, int version, uint8_t rmpp, long methods[16 / sizeof(long)])
{
	return call((struct call){ REGISTER, 16, { class, version, rmpp } }, methods);
}

int umad_send(int fd, int agent, void *umad, int length, int timeout, int retries)
{
	return call((struct call){ SEND, HEADER + length, { agent, timeout, retries } }, umad);
}

int umad_recv(int fd, void *umad, int *length, int timeout)
{
	/* The length of a MAD that is still unread, because it did not fit. */
	static int next;
	int room = *length;

	if (!next && !take(mads, &next, sizeof(next)))
		return -(errno = EIO);
	if ((*length = next) > room)
		return -(errno = ENOSPC);
	next = 0;
	return take(mads, umad, HEADER + *length) ? (int)((ib_user_mad_t *)umad)->agent_id : -(errno = EIO);
}
