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
import java.nio.charset.StandardCharsets;
import java.util.Map;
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

    private static final String OWN_LOGGERS = "dev.heddle";

    /** Other commands print their result on standard output, so the log starts on standard error. */
    @Override
    public ExecutionStatus configure(LoggerContext context) {
        logTo(context, "System.err");
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
        context.getLogger(OWN_LOGGERS).setLevel(Level.INFO);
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
        // A failed start is told in one line by the command, and a mistyped URL is the caller's concern.
        context.getLogger("org.springframework.boot").setLevel(Level.OFF);
        context.getLogger("org.springframework.web.servlet.PageNotFound").setLevel(Level.ERROR);
        context.getLogger("org.springframework.web.servlet.mvc.support").setLevel(Level.ERROR);
        // This logger prints two stack traces for each caller that leaves before its answer is out.
        context.getLogger("io.grpc.netty.NettyServerHandler").setLevel(Level.ERROR);
        levels.forEach((logger, level) -> context.getLogger(logger).setLevel(Level.toLevel(level.name(), Level.ERROR)));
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
