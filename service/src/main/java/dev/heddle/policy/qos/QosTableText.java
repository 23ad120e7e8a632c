package dev.heddle.policy.qos;

import dev.heddle.ib.mad.VlArbitrationBlock.Entry;
import dev.heddle.model.forwarding.SlToVlMap;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** QoS tables as OpenSM's options spell them. Bad text is an {@link IllegalArgumentException}. */
public final class QosTableText {
    private static final Pattern TURN = Pattern.compile("(\\d{1,3})\\s*:\\s*(\\d{1,3})");
    private static final int MAX_TURNS = 64;

    private QosTableText() {}

    /** VLs by SL, such as {@code 0,1,2,3}. The SLs that are left off take VL 0. */
    public static List<Integer> slToVl(String text) {
        List<String> vls = items(text);
        if (vls.size() > SlToVlMap.SERVICE_LEVELS || !vls.stream().allMatch(vl -> vl.matches("1[0-5]|\\d"))) {
            throw new IllegalArgumentException("must be up to 16 VLs from 0 to 15, with commas between them");
        }
        if (vls.indexOf("15") == 0) {
            throw new IllegalArgumentException("must not discard SL 0, on which hosts reach the SA");
        }
        return Stream.concat(
                        vls.stream().map(Integer::valueOf),
                        Collections.nCopies(SlToVlMap.SERVICE_LEVELS - vls.size(), 0).stream())
                .toList();
    }

    /** Turns such as {@code 0:64,1:32}. */
    public static List<Entry> arbitration(String text) {
        List<String> turns = items(text);
        if (turns.size() > MAX_TURNS) {
            throw new IllegalArgumentException("must have " + MAX_TURNS + " entries at most");
        }
        return turns.stream().map(QosTableText::turn).toList();
    }

    private static Entry turn(String text) {
        Matcher turn = TURN.matcher(text);
        if (!turn.matches()) {
            throw new IllegalArgumentException(
                    "must be pairs like 0:64 of a VL and a weight, with commas between them");
        }
        return new Entry(Integer.parseInt(turn.group(1)), Integer.parseInt(turn.group(2)));
    }

    /** OpenSM's manual shows a list that ends in a comma. */
    private static List<String> items(String text) {
        String list = text.strip().replaceFirst(",$", "");
        return list.isEmpty()
                ? List.of()
                : Stream.of(list.split(",", -1)).map(String::strip).toList();
    }
}
