package dev.heddle.app.client;

import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.util.Map;
import java.util.logging.LogManager;

/** Sets up a process that runs one client command, and so should start at once and print nothing of its own. */
public final class ClientProcess {
    /** What Netty would otherwise unpack, search or measure for the sake of a busy server. */
    private static final Map<String, String> NETTY = Map.of(
            "io.netty.transport.noNative", "true",
            "io.netty.handler.ssl.noOpenSsl", "true",
            "io.netty.jfr.enabled", "false",
            "io.netty.leakDetection.level", "disabled",
            "io.netty.eventLoopThreads", "1",
            "io.netty.machineId", "00:00:00:00:00:01",
            "io.netty.processId", "1");

    private ClientProcess() {}

    public static void prepare() {
        NETTY.forEach(System.getProperties()::putIfAbsent);
        // Netty would find Logback, which loads Spring's configurator and writes to standard output.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        LogManager.getLogManager().reset();
    }
}
