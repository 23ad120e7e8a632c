package dev.heddle.ib.umad;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** The library and the kernel behind it, with the failures that real ones have. Descriptor n is port n of the list. */
final class FakeUmad implements Umad {
    static final int ISSM = 100;

    record Registration(int descriptor, int managementClass, int classVersion, int rmppVersion, long methods) {}

    record Write(int descriptor, Registration agent, byte[] bytes) {}

    final List<DevicePort> ports = new ArrayList<>();
    final List<Registration> agents = new ArrayList<>();
    final List<Write> writes = new ArrayList<>();
    final Map<Integer, Queue<byte[]>> queues = new HashMap<>();
    final Set<Integer> open = new HashSet<>();
    /** By the name of a call, the errno that it fails with. */
    final Map<String, Integer> failures = new HashMap<>();

    int lastWaitMillis;

    void arrive(int descriptor, byte[] headerAndMad) {
        queues.computeIfAbsent(descriptor, any -> new ArrayDeque<>()).add(headerAndMad);
    }

    private int unlessFailing(String call, IntSupplier result) {
        return failures.containsKey(call) ? -failures.get(call) : result.getAsInt();
    }

    private int opened(int descriptor) {
        open.add(descriptor);
        return descriptor;
    }

    @Override
    public List<DevicePort> ports() {
        return ports;
    }

    @Override
    public int openPort(DevicePort port) {
        return unlessFailing("openPort", () -> opened(ports.indexOf(port)));
    }

    @Override
    public void closePort(int descriptor) {
        open.remove(descriptor);
    }

    @Override
    public int register(int descriptor, int managementClass, int classVersion, int rmppVersion, long methods) {
        agents.add(new Registration(descriptor, managementClass, classVersion, rmppVersion, methods));
        return unlessFailing("register", () -> agents.size() - 1);
    }

    @Override
    public int headerSize() {
        return open.isEmpty() ? 56 : 64;
    }

    @Override
    public int send(int descriptor, int agent, ByteBuffer buffer, int madLength, int timeoutMillis, int retries) {
        byte[] bytes = new byte[64 + madLength];
        buffer.get(0, bytes);
        writes.add(new Write(descriptor, agents.get(agent), bytes));
        return unlessFailing("send", () -> 0);
    }

    @Override
    public int poll(int[] descriptors, int timeoutMillis) {
        lastWaitMillis = timeoutMillis;
        return unlessFailing(
                "poll",
                () -> IntStream.range(0, descriptors.length)
                        .filter(i -> !queues.getOrDefault(descriptors[i], new ArrayDeque<>())
                                .isEmpty())
                        .map(i -> 1 << i)
                        .sum());
    }

    @Override
    public int receive(int descriptor, ByteBuffer buffer, int[] madLength) {
        int room = madLength[0];
        if (room < 256 || failures.containsKey("receive")) {
            madLength[0] = 0;
            return -failures.getOrDefault("receive", Errno.EINVAL);
        }
        madLength[0] = queues.get(descriptor).element().length - 64;
        if (madLength[0] > room) {
            return -Errno.ENOSPC;
        }
        buffer.put(0, queues.get(descriptor).remove());
        return 0;
    }

    @Override
    public int openIssm(DevicePort port) {
        return unlessFailing("openIssm", () -> opened(ISSM + ports.indexOf(port)));
    }

    @Override
    public void closeIssm(int descriptor) {
        open.remove(descriptor);
    }

    @Override
    public String describe(int errno) {
        return "errno " + errno;
    }
}
