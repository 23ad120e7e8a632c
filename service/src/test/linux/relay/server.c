/* The guest's half of the relay: `relay CALLS MADS` serves one manager on two serial ports, and ends with it. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include "relay.h"

static int mads, device;

static void *pass_on_mads(void *unused)
{
	static char mad[1 << 20];

	for (;;) {
		int length = sizeof(mad) - HEADER;

		if (umad_recv(device, mad, &length, -1) < 0)
			err(1, "umad_recv");
		give(mads, &length, sizeof(length), mad, HEADER + length);
	}
	return NULL;
}

static int perform(const struct call *call, char *data)
{
	const int *argument = call->arguments;
	char text[256];
	pthread_t thread;

	switch (call->function) {
	case GET_NAMES:
		return umad_get_cas_names((void *)data, call->size / UMAD_CA_NAME_LEN);
	case GET_PORT:
		return umad_get_port(strcpy(text, data), 1, (void *)data);
	case OPEN_PORT:
		return (device = umad_open_port(data, 1)) < 0 ? device : pthread_create(&thread, NULL, pass_on_mads, NULL);
	case OPEN_ISSM:
		return umad_get_issm_path(data, 1, text, sizeof(text)) < 0 ? -1 : open(text, O_RDWR | O_NONBLOCK);
	case REGISTER:
		return umad_register(device, argument[0], argument[1], argument[2], (long *)data);
	case SEND:
		if (umad_send(device, argument[0], data, call->size - HEADER, argument[1], argument[2]) >= 0)
			return 0;
		warn("the kernel refused class %#x, method %#x", data[HEADER + 1] & 255, data[HEADER + 3] & 255);
	}
	return -1;
}

int main(int count, char **word)
{
	static char data[20 << 20];
	struct call call;
	int calls;

	if (count != 3)
		errx(2, "CALLS MADS");
	if ((calls = open(word[1], O_RDWR)) < 0 || (mads = open(word[2], O_RDWR)) < 0)
		err(1, "open");
	/* A write waits until the host has connected, where a read would find the end of the file. */
	give(calls, "", 1, "", 0);
	give(mads, "", 1, "", 0);
	while (take(calls, &call, sizeof(call)) && call.size <= sizeof(data) && take(calls, data, call.size)) {
		struct reply reply = { perform(&call, data) };

		reply.error = errno;
		give(calls, &reply, sizeof(reply), data, reply_size(&call));
	}
	return 0;
}
