package dev.heddle.app.server;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.jul.LevelChangePropagator;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/**
 * The one log of the process. Logback finds this class as a service. Sweeps log before Spring starts, so Spring is kept
 * from setting logging up again, which would drop the lines written meanwhile.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    /** Messages quote text from the fabric and from callers, which must not begin a line or steer a terminal. */
    private static final String LINE =
            "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %replace(%msg){'[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]','?'}%n";

    private static final Map<String, Level> USUAL_LEVELS =
            Map.of(Logger.ROOT_LOGGER_NAME, Level.WARN, "dev.heddle", Level.INFO);

    private static final Map<String, Level> QUIETED = Map.of(
            // A failed start is told in one line by the command, and a mistyped URL is the caller's concern.
            "org.springframework.boot", Level.OFF,
            "org.springframework.web.servlet.PageNotFound", Level.ERROR,
            "org.springframework.web.servlet.mvc.support", Level.ERROR,
            // This logger prints two stack traces for each caller that leaves before its answer is out.
            "io.grpc.netty.NettyServerHandler", Level.ERROR);

    @GuardedBy("Logging.class")
    private static List<Logger> configured = List.of();

    /** Other commands print their result on standard output, so the log starts on standard error. */
    @Override
    public ExecutionStatus configure(LoggerContext context) {
        logTo(context, "System.err");
        USUAL_LEVELS.forEach((name, level) -> context.getLogger(name).setLevel(level));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Sends the whole log, that of Tomcat and gRPC included, to standard output. */
    static synchronized void startServing(Map<String, LogLevel> levels) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        if (!SLF4JBridgeHandler.isInstalled()) {
            System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
            logTo(context, "System.out");
            LevelChangePropagator toJavaLogging = new LevelChangePropagator();
            toJavaLogging.setContext(context);
            toJavaLogging.start();
            context.addListener(toJavaLogging);
            SLF4JBridgeHandler.removeHandlersForRootLogger();
            SLF4JBridgeHandler.install();
        }
        setLevels(levels);
    }

    /** Sets these levels, and takes back those that were set before. */
    static synchronized void setLevels(Map<String, LogLevel> levels) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        Map<Logger, Optional<Level>> next = new HashMap<>();
        configured.forEach(logger -> next.put(logger, Optional.empty()));
        Stream.of(USUAL_LEVELS, QUIETED)
                .forEach(
                        usual -> usual.forEach((name, level) -> next.put(context.getLogger(name), Optional.of(level))));
        levels.forEach((name, level) ->
                next.put(context.getLogger(name), Optional.of(Level.toLevel(level.name(), Level.ERROR))));
        next.forEach((logger, level) -> logger.setLevel(level.orElse(null)));
        configured = levels.keySet().stream().map(context::getLogger).toList();
    }

    private static void logTo(LoggerContext context, String target) {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern(LINE);
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setTarget(target);
        console.setEncoder(encoder);
        console.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(console);
    }
}
