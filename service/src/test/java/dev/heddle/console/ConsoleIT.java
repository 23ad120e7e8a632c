package dev.heddle.console;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Browser;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.sim.Controls;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** The console in Chromium, used as an operator would. */
class ConsoleIT {
    /** The default subnet is the demo fabric, and stays as it is. A test that does damage has a subnet of its own. */
    private static final Map<String, String> FABRICS = Map.of(
            "damaged", "demo",
            "hostile", "demo",
            "refused", "torus:5x5:1",
            "unsound", "torus:5x5:1",
            "tree", "fattree3:4",
            "dragonfly", "dragonfly:4:1:1",
            "random", "random:20:4:1");

    private static final String HOSTILE = "<img src=x onerror=alert(1)><b>\"'&amp;";
    private static final String BROADCAST = "ff12:401b:ffff::ffff:ffff";
    private static final String LEAF = "0x0002c90200000030";

    private static Browser browser;
    private static MapPicture map;
    private static LocalHeddle heddle;

    @BeforeAll
    static void start() {
        browser = new Browser();
        map = new MapPicture(browser);
        Map<String, String> settings = new HashMap<>(Map.of(
                "heddle.sweep-interval", "1h",
                "heddle.counter-interval", "3s",
                "heddle.subnets.refused.engine", "minhop",
                "heddle.subnets.unsound.engine", "minhop",
                "heddle.subnets.unsound.allow-credit-loops", "true"));
        FABRICS.forEach((name, spec) -> settings.put("heddle.subnets." + name + ".generate", spec));
        heddle = new LocalHeddle(settings);
        heddle.sweep(DEFAULT);
        FABRICS.keySet().forEach(name -> heddle.sweep("/v1/subnets/" + name));
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        if (heddle != null) {
            heddle.close();
        }
    }

    /** A refused call is an answer that the console shows. Anything else that the browser logs is a fault. */
    @AfterEach
    void nothingWasThrownOrBlocked() {
        browser.leave();
        assertThat(browser.complaints())
                .filteredOn(complaint -> !complaint.matches("\\S+/v1/\\S+ - Failed to load resource.*"))
                .isEmpty();
    }

    @Test
    void opensOnTheHealthOfTheFabric() {
        browser.open(heddle.rest().base());

        browser.awaitText(".health", "The fabric is healthy");
        browser.awaitText(".tiles", "Master", "ftree", "Sound", "47 adapters");
        browser.awaitText("[aria-label='Recent events']", "Subnet up");
        assertThat(map.description()).isEqualTo("Map of 7 switches, in tiers");

        browser.click("unsound");
        browser.awaitText(".health", "The routes are unsound");
        browser.awaitText("[aria-label='Needs attention']", "Credit loop");
    }

    @Test
    void showsDamageAndItsRepairWithoutAReload() {
        PortId uplink = new PortId(Guid.parse(LEAF), 37);
        open("damaged/overview");
        browser.awaitText("#connection", "Live");
        browser.awaitText(".health", "The fabric is healthy");

        controls("damaged").cut(uplink);
        browser.awaitText(".health", "needs attention", "1 problem");
        browser.awaitText("[aria-label='Needs attention']", "Missing link", "leaf01[37]");
        browser.awaitText("[aria-label='Recent events']", "Link down");
        browser.eventually(() -> assertThat(map.pixels("--warn")).isPositive());

        controls("damaged").restore(uplink);
        browser.awaitText(".health", "The fabric is healthy");

        controls("damaged").degrade(new PortId(uplink.node(), 39), LinkWidth.X1, LinkSpeed.HDR);
        heddle.rest()
                .post("/v1/subnets/damaged/drains", "{\"link\": \"" + LEAF + "-38\", \"reason\": \"new cable\"}")
                .json();
        browser.awaitText("[aria-label='Needs attention']", "Degraded", "leaf01[39]", "Drained", "new cable");
    }

    @ParameterizedTest
    @CsvSource({
        "tree, 20, in tiers",
        "refused, 25, on a grid",
        "dragonfly, 20, in a ring of groups",
        "random, 20, spread by distance"
    })
    void laysTheMapOutByShape(String subnet, int switches, String layout) {
        open(subnet + "/map");

        assertThat(map.description()).isEqualTo("Map of " + switches + " switches, " + layout);
        browser.eventually(() -> assertThat(map.pixels("--load-4")).isPositive());
    }

    @Test
    void theMapAnswersToPointerAndKeys() {
        open("refused/map");
        browser.eventually(() -> {
            map.point(0, 1);
            map.point(0, 0);
            assertThat(browser.elements(".tip").get(0).getText()).contains("sw2-2", "1 host, 4 links to switches");
        });

        browser.press("++", Keys.ARROW_LEFT, Keys.ARROW_UP);
        browser.eventually(() -> {
            map.point(91, 90);
            map.point(90, 90);
            assertThat(browser.elements(".tip").get(0).getText()).contains("sw2-2");
        });

        browser.actions().click().perform();
        browser.awaitText("#selection", "sw2-2");
        browser.press("n");
        browser.awaitText("#selection", "sw2-3");
    }

    @Test
    void coloursLinksByLoadTrafficOrErrors() {
        long worst = get("/routing").at("/balance/worstLinkLoad").asLong();
        open("default/map");
        browser.awaitText(".legend", "Paths", "≤ " + worst);

        browser.click("Traffic");
        browser.awaitText(".legend", "Rate in use");
        browser.eventually(() -> assertThat(List.of("--heat-0", "--heat-1", "--heat-2", "--heat-3", "--heat-4"))
                .anyMatch(colour -> map.pixels(colour) > 0));

        browser.click("Errors");
        browser.awaitText(".legend", "Errors");
        browser.eventually(() -> assertThat(map.pixels("--link")).isPositive());
    }

    @Test
    void showsAPathAndAMulticastTree() {
        open("default/map");
        browser.fill("[name=from]", "gpu01");
        browser.fill("[name=to]", "cpu20", Keys.ENTER);
        browser.awaitText("#overlay", "ambiguous", "gpu01 mlx5_1");
        assertThat(map.pixels("--route")).isZero();

        browser.fill("[name=from]", "gpu01 mlx5_0", Keys.ENTER);
        browser.awaitText(
                "#overlay", "Delivered", "0xffff", "gpu01 mlx5_0[1] → leaf01[1]", "leaf04[8] → cpu20 mlx5_0[1]");
        browser.eventually(() -> assertThat(map.pixels("--route")).isPositive());

        browser.click("Clear");
        browser.eventually(() -> assertThat(map.pixels("--route")).isZero());

        JsonNode tree = get("/multicastGroups/" + BROADCAST + "/tree");
        browser.element("option[value='" + BROADCAST + "']").click();
        browser.awaitText(
                "#overlay",
                "Multicast tree " + tree.get("mlid").asString(),
                tree.get("explanation").asString());
        browser.eventually(() -> assertThat(map.pixels("--route")).isPositive());
    }

    @Test
    void showsTheCreditLoopOfARefusedEngine() {
        JsonNode cycle =
                heddle.rest().get("/v1/subnets/refused/routing").json().at("/refusals/0/verdict/findings/0/cycle");
        open("refused/overview");

        browser.click("Show the credit loop on the map");

        browser.awaitText("#overlay", "minhop", cycle.at("/0/from/description").asString());
        assertThat(browser.elements("#overlay li")).hasSize(cycle.size());
        browser.eventually(() -> assertThat(map.pixels("--bad")).isPositive());
    }

    @Test
    void findsANodeByNameGuidOrLid() {
        JsonNode host = get("/nodes:lookup?q=store03");
        open("default/events");
        browser.awaitText("main", "Subnet up");

        browser.press("/", "SPINE", Keys.ENTER);
        browser.awaitText("h1", "spine01");
        browser.press("/", LEAF, Keys.ENTER);
        browser.awaitText("h1", "leaf01");
        browser.press("/", host.get("lid").toString(), Keys.ENTER);
        browser.awaitText("h1", "store03 mlx5_0");
        browser.press("/", "no such node");
        browser.awaitText("#found", "No node has that name");
    }

    @Test
    void aSwitchHasItsPortsAndTables() {
        JsonNode entry = get("/switches/" + LEAF + "/lft?destination=cpu20").at("/entries/0");
        open("default/nodes/" + LEAF);
        browser.awaitText("tbody", "1 Active gpu01 mlx5_0[1] 4x HDR, 200 Gb/s", "40 Active spine02[2]");

        browser.click("Forwarding table");
        browser.awaitText("main", "Acknowledged by the switch");
        browser.fill("[name=destination]", "cpu20", Keys.ENTER);
        browser.eventually(() -> assertThat(browser.element("tbody").getText())
                .isEqualTo(entry.get("lid") + " cpu20 mlx5_0[1] " + entry.get("port") + " Trace"));

        browser.click("Hop table");
        browser.awaitText("tbody", "cpu20 mlx5_0[1] 3 3 3 hops by 37–40");

        open("default/nodes/0x1234");
        browser.awaitText("main .failure", "0x0000000000001234");
    }

    @Test
    void startsASweepAndShowsItsPhases() {
        open("tree/sweeps");

        browser.click("Reroute…");
        browser.click("Cancel");
        browser.click("Heavy sweep");
        browser.awaitText("[aria-label^='Heavy sweep']", "Succeeded");
        assertThat(heddle.rest().list("/v1/subnets/tree/sweeps?kind=REROUTE", "sweeps"))
                .isEmpty();

        browser.click("Reroute…");
        browser.click("Reroute");
        browser.awaitText("[aria-label^='Reroute sweep']", "Succeeded");
        assertThat(browser.element(".phases").getText()).containsPattern("Plan\\s+[\\d.]+ m?s");
    }

    @Test
    void aHostileDescriptionStaysText() {
        controls("hostile").describe(Guid.parse(LEAF), HOSTILE);
        heddle.sweep("/v1/subnets/hostile");

        open("hostile/overview");
        browser.awaitText(".health", "The fabric");
        browser.press("/", "onerror");
        showsAsText("#found");
        browser.press(Keys.ENTER);
        showsAsText("h1");
        browser.click("Forwarding table");
        showsAsText("tbody");
        browser.click("Show on the map");
        showsAsText("#selection");
        browser.fill("[name=from]", HOSTILE);
        browser.fill("[name=to]", "cpu01", Keys.ENTER);
        showsAsText("#overlay .steps");
        controls("hostile").cut(new PortId(Guid.parse(LEAF), 1));
        browser.click("Overview");
        // A problem names the switch by its label, which has no quotes of its own.
        browser.awaitText("[aria-label='Needs attention']", HOSTILE.replace('\'', '?'));
        assertThat(browser.elements("b, img:not(.brand img)")).isEmpty();
        browser.click("Events");
        showsAsText("tbody");
    }

    @Test
    void thePolicyForbidsParsingTextAsMarkup() {
        open("default/events");

        assertThat(browser.script("try { document.body.innerHTML = 'x'; } catch (refusal) { return refusal.name; }"))
                .isEqualTo("TypeError");
        assertThat(browser.complaints()).anyMatch(complaint -> complaint.contains("TrustedHTML"));
        assertThat(heddle.rest().get("/").header("Content-Security-Policy"))
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
    }

    @Test
    void admitsAnOutageAndCatchesUpAfterARestart() {
        String port;
        try (LocalHeddle first = new LocalHeddle(Map.of())) {
            port = String.valueOf(first.server().httpPort());
            browser.open(first.rest().base());
            browser.awaitText(".health", "The fabric is healthy");
        }
        browser.awaitText(".health", "not known");
        browser.awaitText("#outage", "What you see is from");

        try (LocalHeddle second = new LocalHeddle(Map.of("heddle.http-port", port, "heddle.generate", "fattree2:8"))) {
            second.sweep(DEFAULT);
            browser.awaitText("#connection", "Live");
            browser.awaitText("[aria-label='Recent events']", "SUBNET UP: 12 switches");
            browser.eventually(() -> assertThat(map.description()).startsWith("Map of 12 switches"));
        }
    }

    /** Against the packaged jar, which shows that the console is in it. */
    @Test
    void asksForATokenAndThenForAnOperators() throws IOException {
        String viewer = "viewer-0123456789abcdef";
        String operator = "operator-0123456789abcdef";
        try (Rig rig = new Rig()) {
            Rest rest = rig.serve(
                            "--heddle.security.tokens.wall.secret=" + viewer,
                            "--heddle.security.tokens.night.secret=" + operator,
                            "--heddle.security.tokens.night.role=operator")
                    .awaitSubnetUp()
                    .rest();
            browser.open(rest.base());
            signIn("needs a token", "wrong");
            signIn("does not know that token", viewer + " ");
            browser.awaitText("#connection", "Live");
            browser.awaitText(".health", "The fabric is healthy");

            browser.click("Sweeps");
            browser.click("Light sweep");
            signIn("operator role", operator);
            browser.awaitText("main", "night");

            browser.click("Sign out");
            browser.awaitText("dialog", "needs a token");
        }
    }

    private static void signIn(String reason, String token) {
        browser.awaitText("dialog", reason);
        browser.fill("[name=token]", token, Keys.ENTER);
    }

    private static void showsAsText(String selector) {
        browser.awaitText(selector, HOSTILE);
        assertThat(browser.elements("b, img:not(.brand img)")).isEmpty();
    }

    private static void open(String address) {
        browser.open(heddle.rest().base() + "/#/" + address);
    }

    private static JsonNode get(String path) {
        return heddle.rest().get(DEFAULT + path).json();
    }

    private static Controls controls(String subnet) {
        return heddle.server()
                .bean(Subnets.class)
                .simulator(subnet)
                .orElseThrow()
                .controls();
    }
}
