package dev.heddle.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Browser;
import dev.heddle.sim.Controls;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import tools.jackson.databind.JsonNode;

/** Looking at the fabric through the console in Chromium, as an operator would. */
class ConsoleIT {
    private static final String HOSTILE = "<img src=x onerror=alert(1)><b>\"'&amp;";
    private static final String LEAF = "0x0002c90200000030";
    private static final String ATTENTION = "[aria-label='Needs attention']";

    @RegisterExtension
    static final ConsoleUser user = new ConsoleUser(
            Map.of(
                    "damaged", "demo",
                    "hostless", "demo",
                    "hostile", "demo",
                    "unsound", "torus:5x5:1",
                    "ruined", "torus:5x5:1",
                    "wide", "fattree2:24"),
            Map.of("heddle.subnets.unsound.engine", "minhop", "heddle.subnets.unsound.allow-credit-loops", "true"));

    private final Browser browser = user.browser;

    @Test
    void opensOnTheHealthOfTheFabric() {
        browser.open(user.heddle.rest().base());

        browser.awaitText(".health", "The fabric is healthy");
        browser.awaitText(".tiles", "Master", "ftree", "Sound", "7 of 7");
        browser.awaitText("[aria-label='Recent events']", "Subnet up");

        browser.click("unsound");
        browser.awaitText(".health.bad", "unsound");
        browser.awaitText(ATTENTION, "Credit loop");
    }

    @Test
    void aCutCableStaysLostHoweverManySweepsFollow() {
        Controls controls = user.simulator("damaged").controls();
        PortId uplink = user.port("damaged", "leaf03", 39);
        user.open("damaged/overview");
        browser.awaitText(".health", "The fabric is healthy");

        controls.cut(uplink);
        browser.awaitText(ATTENTION, "leaf03[39]", "spine02[5]");
        for (int i = 1; i <= 20; i++) {
            String cable = "{\"link\": \"cpu%02d\"}".formatted(i);
            user.heddle.rest().post("/v1/twins/damaged:cutLink", cable).json();
            user.heddle.rest().post("/v1/twins/damaged:restoreLink", cable).json();
            user.sweep("damaged");
        }

        user.open("damaged/overview");
        browser.awaitText(".health.warn", "needs attention");
        browser.awaitText("[aria-label='Active links']", "1 lost");
        browser.click(ATTENTION, "spine02[5] ↔ leaf03[39]");
        browser.awaitText("h1", "leaf03[39]", "Lost");
        controls.restore(uplink);
        browser.awaitText("h1", "Active");
    }

    @Test
    void aFabricThatIsMostlyGoneIsCountedWhole() {
        String own = user.get("ruined/ports/"
                        + user.get("ruined").at("/localPort/portGuid").asString())
                .at("/peer/nodeGuid")
                .asString();
        user.get("ruined/switches")
                .get("switches")
                .valueStream()
                .map(each -> each.get("guid").asString())
                .filter(guid -> !guid.equals(own))
                .forEach(guid -> user.simulator("ruined").controls().powerOff(Guid.parse(guid)));
        user.sweep("ruined");

        user.open("ruined/overview");

        browser.awaitText(".health.bad", "24 of 25 switches");
        browser.awaitText("[aria-label=Switches]", "1 of 25", "24 lost");
        browser.awaitText("[aria-label='Active links']", "1 of 75", "74 lost");
    }

    @Test
    void aLostHostKeepsItsNameAndHasAPage() {
        user.simulator("hostless").controls().cut(user.port("hostless", "cpu20", 1));
        user.sweep("hostless");

        user.open("hostless/overview");
        browser.click(ATTENTION, "cpu20 mlx5_0");
        browser.awaitText("h1", "cpu20 mlx5_0", "Lost");
        browser.awaitText("main", "Missing since", "leaf04[8]");

        browser.click("Sweeps");
        browser.eventually(() -> browser.elements("tbody tr").stream()
                .filter(row -> row.getText().contains("1 node gone"))
                .findFirst()
                .orElseThrow(AssertionError::new)
                .findElement(By.tagName("a"))
                .click());
        browser.awaitText("[aria-label*=' sweep ']", "Nodes gone\ncpu20 mlx5_0");

        browser.click(".bar", "Events");
        browser.click("tbody", "cpu20 mlx5_0[1]");
        browser.awaitText("h1", "cpu20 mlx5_0", "Lost");

        browser.click("Overview");
        browser.fill("#search", "cpu20", Keys.ENTER);
        browser.click("Forget…");
        user.confirm("Forget", "1 node and 1 link");
        browser.click("Overview");
        browser.awaitText(".health", "The fabric is healthy");
    }

    @Test
    void findsWhatItShowsByNameGuidOrLid() {
        JsonNode host = user.get("default/nodes:lookup?q=store03");
        user.open("default/events");
        browser.awaitText("main", "Subnet up");

        browser.press("/", "SPINE", Keys.ENTER);
        browser.awaitText("h1", "spine01");
        browser.press("/", LEAF, Keys.ENTER);
        browser.awaitText("h1", "leaf01");
        browser.press("/", host.get("lid").toString(), Keys.ENTER);
        browser.awaitText("h1", "store03 mlx5_0");
        browser.press("/", "leaf01[37]", Keys.ENTER);
        browser.awaitText("h1", "leaf01[37]", "spine01[1]");

        browser.fill("#search", "cpu1");
        browser.awaitText("#found", "cpu19");
        assertThat(browser.elements("#found .name").stream().map(WebElement::getText))
                .hasSize(10)
                .isSorted();
        browser.fill("#search", "no such node");
        browser.awaitText("#found", "No node has that name");
    }

    @Test
    void aSwitchHasItsPortsAndTables() {
        JsonNode entry =
                user.get("default/switches/" + LEAF + "/lft?destination=cpu20").at("/entries/0");
        user.open("default/nodes/" + LEAF);
        browser.awaitText("tbody", "1 Active gpu01 mlx5_0[1] 4x HDR, 200 Gb/s", "40 Active spine02[2]");

        browser.click("Forwarding table");
        browser.awaitText("main", "Acknowledged by the switch");
        browser.fill("[name=destination]", "cpu20", Keys.ENTER);
        awaitRows(entry.get("lid") + " cpu20 mlx5_0[1] " + entry.get("port") + " Trace");

        browser.click("Hop table");
        awaitRows(entry.get("lid") + " cpu20 mlx5_0[1] 3 3 3 hops by 37–40");

        browser.fill("[name=destination]", "gpu01", Keys.ENTER);
        browser.click("tbody", "gpu01 mlx5_1[1]");
        browser.awaitText("h1", "gpu01 mlx5_1");

        user.open("default/nodes/0x1234");
        browser.awaitText("main .failure", "0x0000000000001234");
        assertThat(browser.element("main .failure").getText()).doesNotContain("name:");
    }

    @Test
    void aFilterThatFitsSeveralSwitchesOffersThem() {
        List<String> twins = List.of(user.guid("unsound", "sw1-1"), user.guid("unsound", "sw1-2"));
        twins.forEach(guid -> user.simulator("unsound").controls().describe(Guid.parse(guid), "unnamed"));
        user.sweep("unsound");
        String label = user.get("unsound/nodes/" + twins.get(1))
                .at("/endPorts/0/label")
                .asString();
        user.open("unsound/nodes/" + twins.get(0) + "?tab=lft&destination=unnamed");

        browser.click("[aria-label='Choose one']", label);

        browser.awaitText("tbody", label);
        assertThat(browser.elements("tbody tr")).hasSize(1);
    }

    @Test
    void aTableKeepsItsPageThroughBackAnotherTabAndAChangeOfTheFabric() {
        String leaf = user.get("wide/switches").at("/switches/0/guid").asString();
        user.open("wide/nodes/" + leaf + "?tab=lft");
        browser.click("Next");
        browser.awaitText(".pager", "101–200");
        browser.click("Next");
        browser.awaitText(".pager", "201–300");

        browser.open(browser.address());
        browser.awaitText(".pager", "201–300");
        browser.click("Hop table");
        browser.awaitText(".pager", "1–100 of");
        browser.click("Forwarding table");
        browser.awaitText(".pager", "201–300");
        browser.click("tbody", "Trace");
        browser.awaitNone(".pager");
        browser.back();
        browser.awaitText(".pager", "201–300");

        String host = browser.elements("tbody a.name").get(50).getText();
        user.heddle
                .rest()
                .post("/v1/twins/wide:cutLink", "{\"link\": \"" + host + "\"}")
                .json();
        browser.eventually(() -> assertThat(browser.element("tbody").getText()).doesNotContain(host));
        browser.awaitText(".pager", "201–300");

        user.open("wide/nodes/" + leaf + "?tab=lft&lftPage=900");
        browser.awaitText(".pager", "301–");
    }

    @Test
    void aDoubleClickStartsOneSweepAndAnyRowOpensInSight() {
        for (int i = 0; i < 60; i++) {
            user.post("wide/sweeps", "{\"kind\": \"LIGHT\", \"wait\": true}");
        }
        int heavy = sweepsOfKind("HEAVY");
        user.open("wide/sweeps");

        browser.actions()
                .doubleClick(browser.element("button[title^='Reads every']"))
                .perform();
        browser.awaitText("[aria-label^='Heavy sweep']", "Succeeded");
        browser.awaitNone("button[aria-busy=true]");
        assertThat(sweepsOfKind("HEAVY")).isEqualTo(heavy + 1);

        browser.click("Reroute…");
        browser.click("Cancel");
        assertThat(sweepsOfKind("REROUTE")).isZero();
        browser.click("Reroute…");
        user.confirm("Reroute", "Routes that move", "Paths on the busiest link");
        browser.awaitText("[aria-label^='Reroute sweep']", "Succeeded");
        assertThat(browser.element(".phases").getText()).containsPattern("Plan\\s+[\\d.]+ m?s");

        browser.click("tbody", "Heavy 1");
        browser.awaitText("[aria-label='Heavy sweep 1']", "Succeeded");
        assertThat(browser.script("return document.querySelector('main').scrollTop"))
                .isEqualTo(0L);
    }

    @Test
    void aRunningSweepShowsHowFarItHasCome() {
        user.open("hostile/sweeps");
        browser.awaitText("tbody", "Succeeded");
        Guid leaf = Guid.parse(user.guid("hostile", "leaf04"));
        // The sweep waits for this switch's timeouts, and so stays in its first phase for a while.
        user.simulator("hostile").controls().silence(leaf, true);
        try {
            browser.click("Heavy sweep");
            browser.eventually(() -> assertThat(
                            browser.element("[aria-label^='Heavy sweep']").getText())
                    .contains("Running")
                    .containsPattern("[1-9]\\d* Gets"));
        } finally {
            user.simulator("hostile").controls().silence(leaf, false);
        }
    }

    @Test
    void theListOfSubnetsKeepsTheFocusThroughArrowKeys() {
        user.open("default/events");
        browser.awaitText("[aria-label=Subnet]", "hostless");

        browser.element("[aria-label=Subnet]").sendKeys(Keys.ARROW_DOWN);
        browser.eventually(() -> assertThat(browser.address()).endsWith("#/hostile/events"));
        browser.awaitText("main", "Subnet up");
        browser.press(Keys.ARROW_DOWN);

        browser.eventually(() -> assertThat(browser.address()).endsWith("#/hostless/events"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"events", "overview", "sweeps", "links", "partitions/0x7fff", "links/" + LEAF + "-37"})
    void nothingIsOffTheScreenOfAPhone(String page) {
        browser.atWidth(375, () -> {
            user.open("default/" + page);
            browser.element("main :is(td, li)");

            assertThat(browser.script("""
                    return [...document.querySelectorAll('.bar *, main :is(td, p, h1, button)')]
                        .filter(each => each.getBoundingClientRect().right > 376).map(each => each.textContent)
                    """)).isEqualTo(List.of());
        });
    }

    @Test
    void aHostileDescriptionStaysText() {
        Controls controls = user.simulator("hostile").controls();
        controls.describe(Guid.parse(LEAF), HOSTILE);
        user.sweep("hostile");
        String label = user.get("hostile/nodes/" + LEAF).get("label").asString();
        assertThat(label).contains("<img src=x onerror=alert(1)><b>");

        user.open("hostile/overview");
        browser.awaitText(".health", "The fabric");
        browser.press("/", "onerror");
        showsAsText("#found", label);
        browser.press(Keys.ENTER);
        showsAsText("h1", label);
        showsAsText(".facts", HOSTILE);
        browser.click("Drain…");
        showsAsText("dialog", label);
        browser.click("Cancel");
        browser.click("Forwarding table");
        showsAsText("tbody", label);
        browser.click("Show on the map");
        showsAsText("#selection", label);
        user.open("hostile/links/" + LEAF + "-37");
        showsAsText(".u-legend", label);
        controls.cut(new PortId(Guid.parse(LEAF), 2));
        browser.click("Overview");
        showsAsText(ATTENTION, label);
        browser.click(".bar", "Events");
        showsAsText("tbody", label);
    }

    @Test
    void thePolicyForbidsParsingTextAsMarkup() {
        user.open("default/events");

        assertThat(browser.script("try { document.body.innerHTML = 'x'; } catch (refusal) { return refusal.name; }"))
                .isEqualTo("TypeError");
        assertThat(browser.complaints()).anyMatch(complaint -> complaint.contains("TrustedHTML"));
        assertThat(user.heddle.rest().get("/").header("Content-Security-Policy"))
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
    }

    private void showsAsText(String selector, String text) {
        browser.awaitText(selector, text);
        assertThat(browser.elements("b, img:not(.brand img)")).isEmpty();
    }

    private void awaitRows(String text) {
        browser.eventually(() -> assertThat(browser.element("tbody").getText()).isEqualTo(text));
    }

    private static int sweepsOfKind(String kind) {
        return user.get("wide/sweeps?kind=" + kind).get("totalSize").asInt();
    }
}
