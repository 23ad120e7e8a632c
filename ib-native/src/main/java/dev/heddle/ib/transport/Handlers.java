package dev.heddle.ib.transport;

import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.transport.TransportCounters.Counter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The code that the transport calls for others, kept from ending the receive loop. */
final class Handlers {
    private static final Logger LOG = System.getLogger(Handlers.class.getName());

    private final Map<ManagementClass, Consumer<Incoming>> byClass = new ConcurrentHashMap<>();
    private final TransportCounters counters;

    Handlers(TransportCounters counters) {
        this.counters = counters;
    }

    void register(ManagementClass managementClass, Consumer<Incoming> handler) {
        if (byClass.putIfAbsent(managementClass, handler) != null) {
            throw new IllegalStateException(managementClass + " already has a handler");
        }
    }

    void dispatch(Incoming request) {
        Consumer<Incoming> handler = byClass.get(request.mad().managementClass());
        if (!request.mad().isComplete()) {
            counters.count(Counter.MALFORMED);
        } else if (handler == null) {
            counters.count(Counter.UNEXPECTED);
        } else {
            call(handler, request);
        }
    }

    <T> void call(Consumer<T> code, T argument) {
        try {
            code.accept(argument);
        } catch (MalformedMadException e) {
            counters.count(Counter.MALFORMED);
        } catch (RuntimeException e) {
            counters.count(Counter.HANDLER_FAILED);
            // A fault that a peer can repeat at will must not fill the log: report the 1st, 2nd, 4th and so on.
            long failures = counters.get(Counter.HANDLER_FAILED);
            if (Long.bitCount(failures) == 1) {
                LOG.log(Level.ERROR, "Handling a MAD failed (" + failures + " failures so far)", e);
            }
        }
    }
}
