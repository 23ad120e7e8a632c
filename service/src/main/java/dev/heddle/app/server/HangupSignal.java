package dev.heddle.app.server;

import com.google.common.base.Throwables;
import com.kenai.jffi.Function;
import com.kenai.jffi.HeapInvocationBuffer;
import com.kenai.jffi.Invoker;
import com.kenai.jffi.Library;
import com.kenai.jffi.Type;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes SIGHUP, on which Java would stop. The compiler warns of sun.misc.Signal, so that is reached by reflection. */
final class HangupSignal {
    private static final Logger LOG = LoggerFactory.getLogger(HangupSignal.class);
    private static final int SIGHUP = 1;

    private HangupSignal() {}

    /** The action runs on a new thread for each signal. */
    static void handle(Runnable action) {
        try {
            if (!install(action)) {
                stopIgnoring();
                install(action);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError refused) {
            LOG.warn(
                    "SIGHUP will not reload the settings: {}",
                    Throwables.getRootCause(refused).getMessage());
        }
    }

    /** Returns false if the signal is ignored, as under nohup and the launcher. Java then installs no handler. */
    private static boolean install(Runnable action) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        MethodHandle run = MethodHandles.publicLookup()
                .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                .bindTo(action);
        Object ours = MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal));
        Object before = signal.getMethod("handle", signal, handler)
                .invoke(null, signal.getConstructor(String.class).newInstance("HUP"), ours);
        return !handler.getField("SIG_IGN").get(null).equals(before);
    }

    /** The default action would end the process before Java's handler is in place, so a harmless function stands in. */
    private static void stopIgnoring() {
        Library process = Library.getDefault();
        Function signal = new Function(process.getSymbolAddress("signal"), Type.POINTER, Type.SINT, Type.POINTER);
        HeapInvocationBuffer arguments = new HeapInvocationBuffer(signal);
        arguments.putInt(SIGHUP);
        arguments.putAddress(process.getSymbolAddress("getpid"));
        var unused = Invoker.getInstance().invokeAddress(signal, arguments);
    }
}
