package dev.heddle.sweep.program;

import dev.heddle.fabric.Mirror;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.topology.PortId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a master remembers of its ports from sweep to sweep, beyond what they report. */
public final class PortMemory {
    /** A Set that a port acknowledged without showing all of it. */
    private record Unshown(PortInfo asked, PortInfo shown) {}

    private final Map<PortId, Unshown> unshown = new HashMap<>();
    private final Set<PortId> owedReregistration = new HashSet<>();

    /** Notes that the manager does not know this port's memberships and subscriptions, so it must make them again. */
    public void oweReregistration(PortId port) {
        owedReregistration.add(port);
    }

    void forgetAbsent(Mirror mirror) {
        unshown.keySet().removeIf(port -> mirror.findPort(port).isEmpty());
        owedReregistration.removeIf(port -> mirror.findPort(port).isEmpty());
    }

    /** Some ports do not report every field that they accept. Writing until they agree would never end. */
    boolean isSettled(PortId port, PortInfo present, PortInfo wanted) {
        if (PortSettings.agree(present, wanted)) {
            return true;
        }
        Unshown last = unshown.get(port);
        return last != null && PortSettings.agree(last.asked(), wanted) && PortSettings.agree(last.shown(), present);
    }

    void acknowledged(PortId port, PortInfo asked, PortInfo shown) {
        if (PortSettings.agree(asked, shown)) {
            unshown.remove(port);
        } else {
            unshown.put(port, new Unshown(asked, shown));
        }
    }

    Set<PortId> owedReregistration() {
        return owedReregistration;
    }
}
