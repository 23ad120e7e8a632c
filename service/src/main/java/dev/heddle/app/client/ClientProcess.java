package dev.heddle.app.client;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import io.netty.handler.codec.http2.DefaultHttp2FrameWriter;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;

/** Sets up a process that runs one client command, and so should start at once and print nothing of its own. */
public final class ClientProcess {
    /** What Netty would otherwise unpack or measure for the sake of a busy server, and picocli would search for. */
    private static final Map<String, String> PROPERTIES = Map.of(
            "io.netty.transport.noNative", "true",
            "io.netty.handler.ssl.noOpenSsl", "true",
            "io.netty.jfr.enabled", "false",
            "io.netty.leakDetection.level", "disabled",
            "io.netty.eventLoopThreads", "1",
            "io.netty.machineId", "00:00:00:00:00:01",
            "io.netty.processId", "1",
            "picocli.disable.closures", "true",
            "picocli.converters.excludes", "java.sql.*,java.time.*");

    private static @Nullable Thread warmUp;

    private ClientProcess() {}

    /** Loads the transport on another processor while picocli reads the command line. */
    public static void prepare() {
        PROPERTIES.forEach(System.getProperties()::putIfAbsent);
        warmUp = new Thread(ClientProcess::loadTransport, "warm-up");
        warmUp.setDaemon(true);
        warmUp.start();
    }

    /** Two threads that initialise the same classes in different orders can deadlock, so they take turns. */
    static void awaitWarmUp() {
        if (warmUp != null) {
            Uninterruptibles.joinUninterruptibly(warmUp);
        }
    }

    private static void loadTransport() {
        // Netty would find Logback, which loads Spring's configurator and writes to standard output.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        LogManager.getLogManager().reset();
        // A channel connects only for a call.
        NettyChannelBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .usePlaintext()
                .build()
                .shutdownNow();
        ByteBufAllocator.DEFAULT.buffer().release();
        new DefaultHttp2FrameReader().close();
        new DefaultHttp2FrameWriter().close();
        new DefaultHttp2Connection(false).numActiveStreams();
    }
}
