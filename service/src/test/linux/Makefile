# `boot` runs this in a copy of the folder. KERNEL is where .ci/linux-guest has unpacked Debian's packages.
CFLAGS := -O -Wall -Werror
HEADERS := $(KERNEL)/usr/src/linux-headers-$(file <$(KERNEL)/version)

all: softib/softib.ko guest/cmprobe guest/relay guest/verbs.so libibumad.so.3

# The Makefile of the -amd64 headers includes an absolute path, so the common one is called directly.
softib/softib.ko: $(filter-out %.mod.c,$(wildcard softib/*.[ch])) softib/Kbuild $(KERNEL)/version
	$(MAKE) -C $(HEADERS) -f $(HEADERS:amd64=common)/Makefile M=$(CURDIR)/softib \
		CONFIG_DEBUG_INFO= CONFIG_DEBUG_INFO_BTF_MODULES= modules

guest/relay: relay/server.c relay/relay.h
	$(CC) $(CFLAGS) $< -o $@ -libumad

guest/verbs.so: guest/verbs.c
	$(CC) $(CFLAGS) -shared -fPIC $< -o $@ -libumad

libibumad.so.3: relay/libibumad.c relay/relay.h
	$(CC) $(CFLAGS) -shared -fPIC -Wl,-soname,$@ $< -o $@
