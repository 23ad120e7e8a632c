package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/** Reads path SLs and SL2VL tables as {@code ibdmchk -c} and {@code -d} do. */
public final class SlFileReader {
    private static final Pattern BLANKS = Pattern.compile("\\s+");
    private static final int UNLISTED = -1;
    private static final int DROPPING_VL = 15;
    private static final int HIGHEST_PORT = 254;

    private record Crossing(int sw, int inPort, int outPort) {}

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Map<Integer, Integer> switchOfLid = new HashMap<>();

    public SlFileReader(Destinations destinations, Addressing addressing) {
        this.destinations = destinations;
        graph = destinations.graph();
        for (int destination = 0; destination < destinations.count(); destination++) {
            switchOfLid.put(addressing.lidOf(destination).value(), destinations.switchOf(destination));
        }
    }

    /**
     * @param needed the pairs of source and destination switch that the file must give an SL
     * @throws FormatException also from the VL map, when it is asked for a table that the file lacks
     */
    public VlAssignment read(Path pathSls, Path vlMaps, BiPredicate<Integer, Integer> needed) {
        byte[][] sls = Lines.read(pathSls, lines -> complete(serviceLevels(lines), needed, lines.whole()));
        Map<Crossing, int[]> maps = Lines.read(vlMaps, this::vlMaps);
        int highest = maps.values().stream()
                .flatMapToInt(Arrays::stream)
                .filter(vl -> vl != DROPPING_VL)
                .max()
                .orElse(0);
        return new VlAssignment(highest + 1, sls, (sw, inPort, outPort, sl) -> {
            int[] vls = maps.get(new Crossing(sw, inPort, outPort));
            if (vls == null) {
                throw new Place(vlMaps.toString(), 0)
                        .error("switch " + graph.node(sw).guid() + " has no table from port " + inPort + " to port "
                                + outPort);
            }
            return vls[sl];
        });
    }

    private byte[][] serviceLevels(Lines lines) {
        byte[][] sls = new byte[graph.switchCount()][graph.switchCount()];
        Arrays.stream(sls).forEach(row -> Arrays.fill(row, (byte) UNLISTED));
        for (String[] words = next(lines); words.length > 0; words = next(lines)) {
            Place place = lines.place();
            if (words.length != 3) {
                throw place.error("expected a node GUID, a LID and an SL");
            }
            int from = switchOf(place.guid(words[0]));
            Integer to = switchOfLid.get(place.number(words[1], "a LID", 1, Lid.FIRST_MULTICAST - 1));
            int sl = place.number(words[2], "an SL", 0, SlToVlMap.SERVICE_LEVELS - 1);
            if (from != SwitchGraph.NONE && to != null && from != to) {
                if (sls[from][to] != UNLISTED && sls[from][to] != sl) {
                    throw place.error("paths " + between(from, to) + " have SLs " + sls[from][to] + " and " + sl
                            + ", but only one SL for two switches can be verified");
                }
                sls[from][to] = (byte) sl;
            }
        }
        return sls;
    }

    private byte[][] complete(byte[][] sls, BiPredicate<Integer, Integer> needed, Place file) {
        for (int from = 0; from < sls.length; from++) {
            for (int to = 0; to < sls.length; to++) {
                if (sls[from][to] == UNLISTED && from != to && needed.test(from, to)) {
                    throw file.error("no path " + between(from, to) + " is listed; is the file cut short?");
                }
                sls[from][to] = (byte) Math.max(0, sls[from][to]);
            }
        }
        return sls;
    }

    private String between(int from, int to) {
        return "from switch " + graph.node(from).guid() + " to switch "
                + graph.node(to).guid();
    }

    private int switchOf(Guid guid) {
        int source = graph.topology()
                .node(guid)
                .map(node -> SlFileWriter.sourceOf(node, destinations))
                .orElse(Destinations.NONE);
        return source == Destinations.NONE ? SwitchGraph.NONE : destinations.switchOf(source);
    }

    private Map<Crossing, int[]> vlMaps(Lines lines) {
        Map<Crossing, int[]> maps = new HashMap<>();
        for (String[] words = next(lines); words.length > 0; words = next(lines)) {
            Place place = lines.place();
            if (words.length != 3 + SlToVlMap.SERVICE_LEVELS / 2) {
                throw place.error("expected a switch GUID, two ports, and eight bytes with the VLs of two SLs each");
            }
            Crossing crossing = new Crossing(
                    graph.indexOf(place.guid(words[0])),
                    place.number(words[1], "a port", 0, HIGHEST_PORT),
                    place.number(words[2], "a port", 0, HIGHEST_PORT));
            int[] vls = new int[SlToVlMap.SERVICE_LEVELS];
            for (int sl = 0; sl < vls.length; sl += 2) {
                int pair = place.number(words[3 + sl / 2], "a pair of VLs", 0, 0xFF);
                vls[sl] = pair >> 4;
                vls[sl + 1] = pair & 0xF;
            }
            if (crossing.sw() != SwitchGraph.NONE && !Arrays.equals(maps.computeIfAbsent(crossing, key -> vls), vls)) {
                throw place.error("an earlier line gives these two ports other VLs");
            }
        }
        return maps;
    }

    /** The words of the next line that starts with a GUID, or none at the end. Banners and comments are passed over. */
    private static String[] next(Lines lines) {
        while (lines.next()) {
            if (Guid.CLEAR_SPELLING.matcher(lines.text()).lookingAt()) {
                return BLANKS.split(lines.withoutComment(), -1);
            }
        }
        return new String[0];
    }
}
