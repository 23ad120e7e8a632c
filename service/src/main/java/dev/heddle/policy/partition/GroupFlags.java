package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.ConfWarning.Kind;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The {@code rate=}, {@code mtu=} and like flags of a rule or a multicast group in partitions.conf. */
final class GroupFlags {
    /** The highest rate code that OpenSM 3.3.23 gives to a group. */
    private static final int OPENSM_MAX_RATE = 22;

    /** OpenSM takes any beginning of a name, and tries them in this order. */
    private enum Flag {
        MTU("mtu", 1, 5, "a code from 1 to 5: 4 for 2048 bytes, 5 for 4096"),
        RATE("rate", 2, 25, "a code from 2 to 25: 3 for 10 Gb/s, 16 for 100"),
        SCOPE("scope", 1, 0xF, "a number from 1 to 15"),
        Q_KEY("Q_Key", 0, 0xFFFF_FFFFL, "a number of 32 bits"),
        TCLASS("TClass", 0, 0xFF, "a number from 0 to 255"),
        SL("sl", 0, 0xF, "a number from 0 to 15"),
        FLOW_LABEL("FlowLabel", 0, 0xF_FFFF, "a number of 20 bits");

        final String word;
        final long least;
        final long most;
        final String range;

        Flag(String word, long least, long most, String range) {
            this.word = word;
            this.least = least;
            this.most = most;
            this.range = range;
        }
    }

    private final Set<Integer> scopes = new TreeSet<>();
    private final Map<Flag, Integer> numbers = new EnumMap<>(Flag.class);

    static Stream<String> words() {
        return Stream.of(Flag.values()).map(flag -> flag.word);
    }

    /** What a group takes from the rule that it is in: all but the traffic class. */
    GroupFlags inherited() {
        GroupFlags copy = new GroupFlags();
        copy.scopes.addAll(scopes);
        copy.numbers.putAll(numbers);
        copy.numbers.remove(Flag.TCLASS);
        return copy;
    }

    /** @return false if the item is no such flag */
    boolean accept(ConfItem item, Consumer<ConfWarning> warnings) {
        Optional<Flag> named = Stream.of(Flag.values())
                .filter(flag -> flag.word.startsWith(item.name()))
                .findFirst();
        named.ifPresent(flag -> accept(flag, item, warnings));
        return named.isPresent();
    }

    private void accept(Flag flag, ConfItem item, Consumer<ConfWarning> warnings) {
        Place place = item.place();
        ConfNumber number = ConfNumber.of(item.value());
        String expected = flag.word + " is " + flag.range;
        boolean fits = number.isWithin(flag.least, flag.most);
        boolean isGlued = !number.rest().isEmpty()
                && !Character.isWhitespace(number.rest().charAt(0));
        if (item.hasValue() && !fits && (flag == Flag.MTU || flag == Flag.RATE)) {
            warnings.accept(new ConfWarning(
                    place,
                    Kind.GROUPS,
                    item.quoted() + " is passed over, where OpenSM makes no group or one with another value: "
                            + expected));
            return;
        }
        boolean isSkipped =
                switch (flag) {
                    case MTU, RATE, Q_KEY, TCLASS -> !item.hasValue();
                    case SCOPE -> !fits;
                    case SL, FLOW_LABEL -> !fits || isGlued || item.value().isEmpty();
                };
        if (isSkipped) {
            warnings.accept(
                    new ConfWarning(place, Kind.REMARK, item.quoted() + " is passed over, as in OpenSM: " + expected));
            return;
        }
        long value = fits ? number.value() : number.value() & flag.most;
        if (!fits || !number.isPlain() || !number.rest().isEmpty() || !flag.word.equals(item.name())) {
            warnings.accept(new ConfWarning(
                    place,
                    Kind.REMARK,
                    item.quoted() + " is taken as " + flag.word + "=" + value + ", as OpenSM takes it"
                            + item.commaHint()));
        }
        if (flag == Flag.RATE && value > OPENSM_MAX_RATE) {
            warnings.accept(new ConfWarning(
                    place, Kind.GROUPS, item.quoted() + " is a rate at which OpenSM 3.3.23 makes no group"));
        }
        if (flag == Flag.SCOPE) {
            scopes.add((int) value);
        } else {
            numbers.put(flag, (int) value);
        }
    }

    /** Whether no flag but {@code scope} is given. */
    boolean isEmpty() {
        return numbers.isEmpty();
    }

    int sl() {
        return numbers.getOrDefault(Flag.SL, 0);
    }

    void clearSl() {
        numbers.remove(Flag.SL);
    }

    Set<Integer> scopes() {
        return scopes.isEmpty() ? Set.of(Partition.LINK_LOCAL) : scopes;
    }

    /** Whether a flag is given, and says something else than these parameters. */
    boolean contradict(GroupParameters group) {
        GroupFlags merged = new GroupFlags();
        merged.numbers.putAll(Map.of(
                Flag.MTU, group.mtu().code(),
                Flag.RATE, group.rate().code(),
                Flag.Q_KEY, group.qKey(),
                Flag.TCLASS, group.trafficClass(),
                Flag.SL, group.sl(),
                Flag.FLOW_LABEL, group.flowLabel()));
        merged.numbers.putAll(numbers);
        return !merged.parameters(group.pKey(), true, Partition.LINK_LOCAL).equals(group);
    }

    /** @param isIp whether a Q_Key of 0 stands for that of IPoIB */
    GroupParameters parameters(PKey key, boolean isIp, int scope) {
        GroupParameters usual = GroupParameters.DEFAULT;
        int qKey = numbers.getOrDefault(Flag.Q_KEY, 0);
        return new GroupParameters(
                key.full(),
                qKey == 0 && isIp ? GroupParameters.IPOIB_Q_KEY : qKey,
                Mtu.ofCode(numbers.getOrDefault(Flag.MTU, usual.mtu().code())).orElseThrow(),
                Rate.ofCode(numbers.getOrDefault(Flag.RATE, usual.rate().code()))
                        .orElseThrow(),
                sl(),
                numbers.getOrDefault(Flag.TCLASS, 0),
                numbers.getOrDefault(Flag.FLOW_LABEL, 0),
                Partition.hopLimitOf(scope),
                GroupParameters.DEFAULT_PACKET_LIFE);
    }

    /** The flags that give these parameters, each after a comma. */
    static String spell(GroupParameters group, int usualQKey) {
        return spell(group, usualQKey, 0, 0);
    }

    /** The same, where a flag that is left out has one of these values. */
    static String spell(GroupParameters group, int usualQKey, int usualSl, int usualFlowLabel) {
        return ",mtu=" + group.mtu().code() + ",rate=" + group.rate().code()
                + (group.sl() == usualSl ? "" : ",sl=" + group.sl())
                + (group.qKey() == usualQKey ? "" : ",Q_Key=0x" + Integer.toHexString(group.qKey()))
                + (group.trafficClass() == 0 ? "" : ",TClass=" + group.trafficClass())
                + (group.flowLabel() == usualFlowLabel ? "" : ",FlowLabel=" + group.flowLabel());
    }
}
