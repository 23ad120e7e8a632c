# ibsim and the diagnostic tools. Its clients must share its network namespace, where its sockets are.
ARG BASE=debian:bookworm-slim

FROM $BASE
RUN apt-get update \
    && apt-get install -y --no-install-recommends ibsim-utils libumad2sim0 infiniband-diags \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY fabric.topo /etc/ibsim/
RUN chmod -R a+rX /etc/ibsim

USER 10001:10001
WORKDIR /tmp
HEALTHCHECK --interval=2s --start-period=1m CMD grep -q "@${IBSIM_SOCKNAME:-sim}:ctl" /proc/net/unix
# The console reads the pipe /tmp/console. ibsim has no signal handlers, which as a container's first process it needs.
STOPSIGNAL SIGKILL
CMD ["sh", "-c", "rm -f console && mkfifo console && exec stdbuf -oL ibsim -s -N 16384 -S 2048 -P 131072 -L 49152 /etc/ibsim/fabric.topo <>console"]
