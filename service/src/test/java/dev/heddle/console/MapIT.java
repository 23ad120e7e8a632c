package dev.heddle.console;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Browser;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import dev.heddle.sim.Controls;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Point;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import tools.jackson.databind.JsonNode;

/** The console's map in Chromium, used as an operator would. */
class MapIT {
    /** The default subnet is the demo, whose cabling stays as it is. A test that does damage has a subnet of its own. */
    private static final Map<String, String> FABRICS = Map.of(
            "damaged", "demo",
            "serviced", "demo",
            "refused", "torus:5x5:1",
            "ruined", "torus:6x5:1",
            "crossed", "fattree2:4",
            "tree", "fattree3:4",
            "wide", "fattree2:18",
            "dragonfly", "dragonfly:4:1:1",
            "random", "random:20:4:1");

    private static final String BROADCAST = "ff12:401b:ffff::ffff:ffff";
    private static final String CUT = "leaf03[39] ↔ spine02[5]";

    @RegisterExtension
    static final ConsoleUser USER = new ConsoleUser(FABRICS, Map.of("heddle.subnets.refused.engine", "minhop"));

    private final Browser browser = USER.browser;
    private final LocalHeddle heddle = USER.heddle;
    private final MapPicture map = new MapPicture(browser);

    @ParameterizedTest
    @CsvSource({
        "tree, 20, in tiers",
        "refused, 25, on a grid",
        "dragonfly, 20, in a ring of groups",
        "random, 20, spread by distance"
    })
    void laysTheMapOutByShape(String subnet, int switches, String layout) {
        USER.open(subnet + "/map");

        assertThat(map.description()).isEqualTo("Map of " + switches + " switches, " + layout);
        awaitPixels("--load-4");
    }

    @Test
    void answersToPointerAndKeys() {
        USER.open("refused/map");
        Point before = map.placeOf("sw2-2");
        map.pointAt(before);
        browser.awaitText(".tip", "sw2-2", "1 host, 4 links to switches");

        browser.press("++", Keys.ARROW_LEFT, Keys.ARROW_UP);
        assertThat(map.names()).doesNotContainKey("sw4-4");
        assertThat(map.placeOf("sw2-2").x).isEqualTo(before.x + 90);

        map.click(map.placeOf("sw2-2"));
        browser.awaitText("#selection h2", "sw2-2");
        browser.press("n");
        browser.awaitText("#selection h2", "sw2-3");
    }

    @Test
    void coloursLinksByLoadTrafficOrErrors() {
        long worst = USER.get("default/routing").at("/balance/worstLinkLoad").asLong();
        USER.open("default/map");
        browser.awaitText(".legend", "Paths", "≤ " + worst);

        browser.click("Traffic");
        browser.awaitText(".legend", "Rate in use");
        browser.eventually(() -> assertThat(List.of("--heat-0", "--heat-1", "--heat-2", "--heat-3", "--heat-4"))
                .anyMatch(colour -> map.pixels(colour) > 0));

        browser.click("Errors");
        browser.awaitText(".legend", "Errors");
        awaitPixels("--link");
    }

    @Test
    void whatIsLostStaysInPlaceIsNamedAndLeadsToItsPage() {
        USER.open("damaged/map");
        map.placeOf("leaf03");
        Map<String, Point> places = map.names();
        assertThat(map.pixels("--bad")).isZero();

        // Each is one of two parallel cables, or a host's only one.
        for (String end : List.of("leaf03[39]", "leaf01[37]", "leaf02[3]")) {
            cut("damaged", end);
        }
        String[] tags = {CUT + " lost", "leaf01[37] ↔ spine01[1] lost", "gpu03 mlx5_1 lost"};
        map.awaitTags(tags);
        assertThat(map.names()).isEqualTo(places);

        USER.open("damaged/map");
        map.awaitTags(tags);
        assertThat(map.names()).isEqualTo(places);
        assertThat(map.description()).endsWith("3 links lost, 1 host lost");

        map.clickTag("gpu03 mlx5_1 lost");
        browser.awaitText("#selection", "gpu03 mlx5_1", "Lost. Missing since");
        assertThat(browser.element("#selection > a").getDomAttribute("href"))
                .isEqualTo("#/damaged/nodes/" + USER.guid("default", "gpu03+mlx5_1"));
        map.clickTag(CUT + " lost");
        browser.awaitText("#selection", CUT, "leaf03[40] ↔ spine02[6]");
        assertThat(browser.element("#selection > a").getDomAttribute("href"))
                .isEqualTo("#/damaged/links/" + USER.guid("default", "spine02") + "-5");

        // An acknowledgement changes no revision.
        USER.post("damaged/acknowledgements", "{\"link\": \"leaf03[39]\", \"reason\": \"known\", \"ttl\": \"600s\"}");
        map.awaitTags(CUT + " acknowledged");

        for (int flaps = 0; flaps < 6 && USER.get("damaged").get("heldLinks").isEmpty(); flaps++) {
            // These calls wait for the link to train, so that the manager sees every flap.
            cut("damaged", "leaf01[40]");
            USER.heddle
                    .rest()
                    .post("/v1/twins/damaged:restoreLink", "{\"link\": \"leaf01[40]\"}")
                    .json();
        }
        map.awaitTags("leaf01[40] ↔ spine02[2] held");
        assertThat(browser.elements(".legend circle + path"))
                .extracting(sign -> sign.getDomAttribute("d"))
                .hasSize(5)
                .doesNotHaveDuplicates();
    }

    @Test
    void theLayoutOutlastsTheLossOfMostOfTheFabric() {
        USER.open("ruined/map");
        map.placeOf("sw2-2");
        Map<String, Point> places = map.names();
        String own = USER.get("ruined").at("/localPort/nodeGuid").asString();
        JsonNode link = USER.get("ruined/links?node=" + own).at("/links/0");
        List<String> spared = link.findValuesAsString("nodeGuid");
        USER.get("ruined/switches").findValuesAsString("guid").stream()
                .filter(guid -> !spared.contains(guid))
                .forEach(guid -> controls("ruined").powerOff(Guid.parse(guid)));
        USER.sweep("ruined");
        map.awaitTags("29 switches lost: zoom in for names");
        assertThat(map.names()).isEqualTo(places);

        USER.open("ruined/map");
        map.awaitTags("29 switches lost: zoom in for names");
        assertThat(map.description()).startsWith("Map of 30 switches, on a grid");
        assertThat(map.names()).isEqualTo(places);
        map.click(map.placeOf("sw3-3"));
        browser.awaitText("#selection", "sw3-3", "Lost. Missing since", "The switch's page");
        browser.press("+");
        map.awaitTags("sw3-3 lost");
    }

    @Test
    void showsALostLinkOfIbsimToAViewerWhoMayChangeNothing() throws IOException {
        String viewer = "viewer-0123456789abcdef";
        try (Rig rig = new Rig()) {
            String demo = heddle.rest().get(DEFAULT + "/exports/ibnetdiscover").text();
            Ibsim ibsim = rig.ibsim(rig.write("demo.topo", demo));
            Served served = ibsim.serve("--heddle.sweep-interval=1s", "--heddle.security.tokens.wall.secret=" + viewer)
                    .awaitSubnetUp();
            browser.open(served.rest().base() + "/#/default/map");
            browser.fill("[name=token]", viewer, Keys.ENTER);
            assertThat(map.description()).startsWith("Map of 7 switches").doesNotContain("lost");
            String port = "\"S-" + USER.guid("default", "leaf03").substring(2) + "\"[39]";

            ibsim.console("Unlink " + port);
            map.clickTag(CUT + " lost");
            browser.awaitText("#selection", CUT, "Lost. Missing since");
            awaitPixels("--bad");

            ibsim.console("ReLink " + port);
            browser.eventually(() -> assertThat(map.pixels("--bad")).isZero());
            browser.click("What if it is lost?");
            browser.awaitText("#overlay", "Nobody would be cut off");
            assertThat(browser.elements(".map-actions button, #overlay .buttons button"))
                    .isEmpty();
            browser.leave();
        }
    }

    @Test
    void aSelectedCableIsDrainedCutSlowedAndRestored() {
        USER.open("serviced/map?link=" + USER.guid("serviced", "leaf03") + "-39");

        change("Drain", "Nobody would be cut off");
        map.awaitTags(CUT + " drained");
        change("End the drain", "Routes may use it again");
        change("Slow", "a quarter of its rate");
        map.awaitTags(CUT + " faulty");
        change("Cut", "Nobody would be cut off");
        map.awaitTags(CUT + " lost");
        change("Restore", "full rate");

        browser.awaitText("#selection", "4x HDR", "Active");
        browser.eventually(() -> assertThat(map.tags()).containsExactly(CUT));
    }

    @Test
    void aWhatIfDrawsWhoWouldBeCutOff() {
        USER.open("default/map?whatif=leaf03[37],leaf03[38]");
        browser.awaitText("#overlay", "Nobody would be cut off");
        assertThat(map.pixels("--warn")).isZero();

        map.click(map.placeOf("spine02"));
        browser.click("Add to the what-if");

        browser.awaitText("#overlay", "would cut off 12 host ports and 1 switch", "cpu01");
        map.awaitTags("without spine02", "leaf03 cut off", "12 host ports cut off");
        awaitPixels("--warn");
        assertThat(USER.get("default/drains").get("drains")).isEmpty();

        browser.click("spine02 ×");
        browser.awaitText("#overlay", "Nobody would be cut off");
    }

    @Test
    void tracesFromASelectionOffersAHostsAdaptersAndKeepsTheTrace() {
        USER.open("default/map?colour=errors&node=" + USER.guid("default", "cpu20"));
        browser.click("Trace to here");
        browser.eventually(() ->
                assertThat(browser.element("[name=to]").getDomProperty("value")).isEqualTo("cpu20 mlx5_0"));

        browser.fill("[name=from]", "gpu01", Keys.ENTER);
        browser.awaitText("#overlay", "fits several ports", "gpu01 mlx5_1");
        assertThat(map.pixels("--route")).isZero();
        browser.element("#overlay .chip").click();
        browser.awaitText(
                "#overlay", "Delivered", "0xffff", "gpu01 mlx5_0[1] → leaf01[1]", "leaf04[8] → cpu20 mlx5_0[1]");
        map.awaitTags("from gpu01 mlx5_0[1]", "to cpu20 mlx5_0[1]");

        map.click(map.placeOf("leaf03"));
        browser.click("cpu01 mlx5_0");
        browser.awaitText("#selection h2", "cpu01 mlx5_0");
        browser.awaitText("#overlay", "Delivered");
        browser.awaitText(".legend", "Errors");

        browser.click("Clear");
        browser.eventually(() -> assertThat(map.pixels("--route")).isZero());
    }

    @Test
    void aPathIsBroughtIntoView() {
        USER.open("refused/map");
        map.placeOf("sw0-0");
        browser.press("+++");
        assertThat(map.names()).doesNotContainKeys("sw0-0", "sw0-1");

        browser.fill("[name=from]", "sw0-0");
        browser.fill("[name=to]", "sw0-1", Keys.ENTER);

        map.awaitTags("from sw0-0", "to sw0-1");
    }

    @Test
    void eachOfTwoParallelCablesCanBeSelected() {
        USER.open("default/map");
        Point leaf = map.placeOf("leaf02");
        Point spine = map.placeOf("spine01");
        Point middle = new Point((leaf.x + spine.x) / 2, (leaf.y + spine.y) / 2);

        map.click(middle.moveBy(-3, 0));
        browser.awaitText("#selection h2", "leaf02[37]");
        map.click(middle.moveBy(3, 0));
        browser.awaitText("#selection h2", "leaf02[38]");
    }

    @Test
    void whereLinksCrossThePointerFindsTheOneOnTop() {
        List<String> leaves = labels("crossed", "leaf");
        List<String> spines = labels("crossed", "spine");
        // The first leaf's other uplink then has most paths, and so is drawn last.
        cut("crossed", spines.get(0) + "[1]");
        USER.open("crossed/map");
        Point leaf = map.placeOf(leaves.get(3));
        Point spine = map.placeOf(spines.get(0));
        int otherLeaf = map.placeOf(leaves.get(0)).x;
        int otherSpine = map.placeOf(spines.get(1)).x;
        double crossing = (double) (leaf.x - otherLeaf) / (leaf.x - otherLeaf + otherSpine - spine.x);
        double justBefore = crossing - 1.5 / (leaf.x - spine.x);

        map.pointAt(leaf.moveBy(
                (int) Math.round(justBefore * (spine.x - leaf.x)), (int) Math.round(justBefore * (spine.y - leaf.y))));

        browser.awaitText(".tip strong", leaves.get(0), spines.get(1));
    }

    @Test
    void showsAJobATenantAndTheBroadcastGroup() {
        // Every step of this ring goes from one leaf to another, which is more than their uplinks carry.
        String ring = IntStream.rangeClosed(1, 12)
                .mapToObj(rank -> "cpu%02d,cpu%02d".formatted(rank, rank + 12))
                .collect(Collectors.joining(","));
        JsonNode job = USER.post("default/jobs?jobId=train", "{\"hosts\": [\"" + ring + "\"], \"pattern\": \"RING\"}");
        USER.post(
                "default/partitions",
                "{\"pkey\": \"0x0012\", \"displayName\": \"blue\", \"members\": [{\"ports\": \"cpu[01-06]\"}]}");
        USER.open("default/map?job=train");

        String speed = Math.round(job.get("speed").asDouble() * 100) + "% of line rate";
        browser.awaitText("#overlay", speed, job.at("/bottleneck/from/label").asString());
        map.awaitTags("job train: " + speed);
        assertThat(map.tags())
                .anyMatch(tag -> tag.startsWith(
                        "bottleneck " + job.at("/bottleneck/from/label").asString()));
        awaitPixels("--warn");

        browser.click("blue");
        browser.awaitText("#overlay", "Partition blue", "6 ports");
        browser.eventually(() -> assertThat(map.pixels("--warn")).isZero());
        long tenant = map.pixels("--route");
        assertThat(tenant).isPositive();
        browser.element("option[value='0x7fff']").click();
        browser.eventually(() -> assertThat(map.pixels("--route")).isGreaterThan(3 * tenant));

        JsonNode tree = USER.get("default/multicastGroups/" + BROADCAST + "/tree");
        WebElement broadcast = browser.element("optgroup[label=Broadcast] [value='" + BROADCAST + "']");
        assertThat(broadcast.getText()).startsWith("Broadcast group of");
        broadcast.click();
        browser.awaitText("#overlay", "Broadcast tree", tree.get("explanation").asString());
        map.awaitTags("root " + tree.at("/root/label").asString());

        heddle.rest().delete(DEFAULT + "/jobs/train").json();
        USER.open("default/map?job=train");
        browser.awaitText("#overlay .failure", "train");
    }

    @Test
    void showsTheCreditLoopOfARefusedEngine() {
        JsonNode cycle = USER.get("refused/routing").at("/refusals/0/verdict/findings/0/cycle");
        USER.open("refused/map");

        browser.click("Credit loop 1, in the refused minhop");

        browser.awaitText("#overlay", "minhop", cycle.at("/0/from/label").asString());
        assertThat(browser.elements("#overlay li")).hasSize(cycle.size());
        awaitPixels("--bad");
    }

    @Test
    void longNamesKeepWhatTellsThemApartAndTagsKeepClearOfEachOther() {
        List<JsonNode> spines = heddle.rest().list("/v1/subnets/wide/switches?q=spine", "switches");
        for (int i = 0; i < spines.size(); i++) {
            Guid spine = Guid.parse(spines.get(i).get("guid").asString());
            controls("wide").describe(spine, "MF0;A10-P1-IBSPINE-0" + (i + 1) + ":MQM9701/U1");
        }
        Guid first = Guid.parse(spines.get(0).get("guid").asString());
        IntStream.rangeClosed(1, 6).forEach(port -> controls("wide").cut(new PortId(first, port)));
        USER.sweep("wide");
        USER.open("wide/map");

        browser.eventually(() -> assertThat(map.tags()).hasSize(6));
        assertThat(map.names()).containsKeys("…01", "…05", "…09");
        List<Rectangle> tags = map.tagBounds();
        assertThat(tags)
                .allSatisfy(tag -> assertThat(tags)
                        .filteredOn(other -> overlap(tag, other))
                        .hasSize(1));
    }

    private static boolean overlap(Rectangle a, Rectangle b) {
        return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    }

    private void change(String verb, String effect) {
        browser.click("#selection", verb + "…");
        USER.confirm(verb, effect);
    }

    private void awaitPixels(String colour) {
        browser.eventually(() -> assertThat(map.pixels(colour)).as(colour).isPositive());
    }

    private void cut(String subnet, String end) {
        heddle.rest()
                .post("/v1/twins/" + subnet + ":cutLink", "{\"link\": \"" + end + "\"}")
                .json();
    }

    private List<String> labels(String subnet, String part) {
        return heddle.rest().list("/v1/subnets/" + subnet + "/nodes?type=SWITCH&q=" + part, "nodes").stream()
                .map(node -> node.get("label").asString())
                .toList();
    }

    private static Controls controls(String subnet) {
        return USER.simulator(subnet).controls();
    }
}
