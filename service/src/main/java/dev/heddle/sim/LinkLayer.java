package dev.heddle.sim;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Trains links and takes them down. */
final class LinkLayer {
    private static final List<LinkWidth> WIDTHS = List.of(LinkWidth.values());
    private static final List<LinkSpeed> SPEEDS = List.of(LinkSpeed.values());

    private final SimFabric fabric;

    LinkLayer(SimFabric fabric) {
        this.fabric = fabric;
    }

    /** Takes a link down. It comes back at Init after training, if both ends are then able to. */
    void bounce(SimPort port) {
        SimPort peer = port.peer;
        drop(port);
        if (peer != null) {
            drop(peer);
        }
        int epoch = port.linkEpoch;
        fabric.time.schedule(fabric.settings.training().toNanos(), () -> {
            if (port.linkEpoch == epoch) {
                trainNow(port);
            }
        });
    }

    void trainNow(SimPort port) {
        SimPort peer = port.peer;
        if (peer == null || port.state != PortState.DOWN || !isPolling(port) || !isPolling(peer)) {
            return;
        }
        LinkWidth width = best(WIDTHS, candidate -> offers(port, candidate) && offers(peer, candidate));
        LinkSpeed speed = best(SPEEDS, candidate -> offers(port, candidate) && offers(peer, candidate));
        if (width != null && speed != null) {
            raise(port, width, speed);
            raise(peer, width, speed);
            changed(port);
            changed(peer);
        }
    }

    record Mode(LinkWidth width, LinkSpeed speed) {
        double gbps() {
            return width.lanes() * speed.gbps();
        }
    }

    /** Of the slower modes that both ports have enabled, the nearest to a quarter of their rate. Lanes go before speed does. */
    static Optional<Mode> quarterRate(SimPort port, SimPort peer) {
        double full = new Mode(port.spec.width(), port.spec.speed()).gbps();
        return WIDTHS.stream()
                .filter(width ->
                        width.compareTo(port.spec.width()) <= 0 && enables(port, width) && enables(peer, width))
                .flatMap(width -> SPEEDS.stream()
                        .filter(speed -> enables(port, speed) && enables(peer, speed))
                        .map(speed -> new Mode(width, speed)))
                .filter(mode -> mode.gbps() < full)
                .min(Comparator.comparingDouble((Mode mode) -> Math.abs(Math.log(4 * mode.gbps() / full)))
                        .thenComparing(Mode::width));
    }

    private static boolean isPolling(SimPort port) {
        return port.node.powered && !port.cut && port.info().physicalState() == PhysicalState.POLLING;
    }

    private static <T> @Nullable T best(List<T> ascending, Predicate<T> possible) {
        for (int i = ascending.size() - 1; i >= 0; i--) {
            if (possible.test(ascending.get(i))) {
                return ascending.get(i);
            }
        }
        return null;
    }

    private static boolean offers(SimPort port, LinkWidth width) {
        return width.compareTo(port.widthLimit) <= 0 && enables(port, width);
    }

    private static boolean enables(SimPort port, LinkWidth width) {
        return (port.info().get(PortInfo.LINK_WIDTH_ENABLED) & width.code()) != 0;
    }

    private static boolean offers(SimPort port, LinkSpeed speed) {
        return speed.compareTo(port.speedLimit) <= 0 && enables(port, speed);
    }

    private static boolean enables(SimPort port, LinkSpeed speed) {
        if (speed.compareTo(port.spec.speed()) > 0 || (speed == LinkSpeed.FDR10 && port.fdr10Disabled)) {
            return false;
        }
        PortInfo named = PortInfo.TYPE.zero().withSpeed(speed);
        return named.isSet(PortInfo.LINK_SPEED_EXT_ACTIVE)
                ? (named.get(PortInfo.LINK_SPEED_EXT_ACTIVE) & port.info().get(PortInfo.LINK_SPEED_EXT_ENABLED)) != 0
                : (named.get(PortInfo.LINK_SPEED_ACTIVE) & port.info().get(PortInfo.LINK_SPEED_ENABLED)) != 0;
    }

    private static void raise(SimPort port, LinkWidth width, LinkSpeed speed) {
        port.speed = speed;
        port.update(port.info()
                .withSpeed(speed)
                .edit()
                .set(PortInfo.LINK_WIDTH_ACTIVE, width.code())
                .set(PortInfo.PORT_STATE, PortState.INIT.code())
                .set(PortInfo.PHYSICAL_STATE, PhysicalState.LINK_UP.code())
                .build());
    }

    private void drop(SimPort port) {
        port.linkEpoch++;
        if (port.state == PortState.DOWN) {
            return;
        }
        PhysicalState physical = port.info().physicalState();
        port.update(port.info()
                .edit()
                .set(PortInfo.PORT_STATE, PortState.DOWN.code())
                .set(
                        PortInfo.PHYSICAL_STATE,
                        (physical == PhysicalState.LINK_UP ? PhysicalState.POLLING : physical).code())
                .build());
        fabric.traffic.linkWentDown(port);
        if (port.host != null) {
            port.host.restart();
        }
        changed(port);
    }

    private void changed(SimPort port) {
        if (port.node.isSwitch() && port.node.powered) {
            SwitchTables tables = port.node.tables();
            tables.update(tables.info().with(SwitchInfo.PORT_STATE_CHANGE, true));
            fabric.traps.linkStateChanged(port.node);
        }
    }
}
