package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.groups.GroupParameters;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The {@code rate=}, {@code mtu=} and like flags of one multicast group in partitions.conf. */
final class GroupFlags {
    private final Set<Integer> scopes = new TreeSet<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private @Nullable Mtu mtu;
    private @Nullable Rate rate;

    /** @return false if the item is no such flag */
    boolean accept(ConfItem item) {
        Place place = item.place();
        switch (item.word()) {
            case "mtu" ->
                mtu = Mtu.ofCode((int) item.number(0, 0xFFFF))
                        .orElseThrow(() -> place.error("mtu is a code from 1 to 5: 4 for 2048 bytes, 5 for 4096"));
            case "rate" ->
                rate = Rate.ofCode((int) item.number(0, 0xFFFF))
                        .orElseThrow(() -> place.error("rate is a code from 2 to 25: 3 for 10 Gb/s, 16 for 100"));
            case "scope" -> scopes.add((int) item.number(1, 0xF));
            case "sl" -> numbers.put(item.word(), (int) item.number(0, 0xF));
            case "tclass" -> numbers.put(item.word(), (int) item.number(0, 0xFF));
            case "flowlabel" -> numbers.put(item.word(), (int) item.number(0, 0xF_FFFF));
            case "q_key" -> numbers.put(item.word(), (int) item.number(0, 0xFFFF_FFFFL));
            default -> {
                return false;
            }
        }
        return true;
    }

    Set<Integer> scopes() {
        return scopes.isEmpty() ? Set.of(Partition.LINK_LOCAL) : scopes;
    }

    /** @param usual gives the MTU and rate where no flag does */
    GroupParameters parameters(PKey key, GroupParameters usual, int usualQKey) {
        return new GroupParameters(
                key.full(),
                numbers.getOrDefault("q_key", usualQKey),
                mtu == null ? usual.mtu() : mtu,
                rate == null ? usual.rate() : rate,
                numbers.getOrDefault("sl", 0),
                numbers.getOrDefault("tclass", 0),
                numbers.getOrDefault("flowlabel", 0),
                0,
                GroupParameters.DEFAULT_PACKET_LIFE);
    }

    /** The flags that give these parameters, each after a comma. */
    static String spell(GroupParameters group, int usualQKey) {
        return ",mtu=" + group.mtu().code() + ",rate=" + group.rate().code()
                + (group.sl() == 0 ? "" : ",sl=" + group.sl())
                + (group.qKey() == usualQKey ? "" : ",Q_Key=0x" + Integer.toHexString(group.qKey()))
                + (group.trafficClass() == 0 ? "" : ",TClass=" + group.trafficClass())
                + (group.flowLabel() == 0 ? "" : ",FlowLabel=" + group.flowLabel());
    }
}
