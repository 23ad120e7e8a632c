package dev.heddle.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Browser;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import tools.jackson.databind.JsonNode;

/** The changes and questions of an operator's day, made through the console in Chromium. */
class DailyWorkIT {
    private static final String LEAF = "0x0002c90200000030";
    private static final String TRY_IT = "[aria-label='Try it']";
    private static final String EFFECT = "dialog .effect[aria-busy=false]";

    @RegisterExtension
    static final ConsoleUser user = new ConsoleUser(
            Map.of(
                    "links", "demo", "jobs", "demo", "tenants", "demo", "cables", "demo", "dialogs", "demo", "alone",
                    "demo"),
            Map.of());

    private final Browser browser = user.browser;

    @Test
    void aNewcomerSeesRepairAndJobRoutingFromTheFirstPage() {
        browser.open(user.heddle.rest().base());

        browser.click("Cut a cable…");
        user.confirm("Cut", "Nobody would be cut off", "Routes that move");
        browser.awaitText(".health.warn", "lost");
        browser.awaitText(".tiles", "repaired routes", "Sound");
        browser.click(TRY_IT, "Restore…");
        user.confirm("Restore", "full rate");
        browser.awaitText(".health", "The fabric is healthy");

        browser.click("Start a job…");
        user.confirm("Start", "6 hosts", "Speed with its routes\n100%");
        browser.awaitText("h1", "Job training-1", "Routed");
        browser.awaitText(".facts", "Speed\n100%");
        assertThat(user.get("default/jobs/training-1").get("speedWithoutRoutes").asDouble())
                .isLessThan(0.9);

        browser.click("Overview");
        browser.click("Slow a cable…");
        browser.fill("dialog [name=link]", "leaf02[38]");
        user.confirm("Slow", "a quarter");
        browser.awaitText("[aria-label='Needs attention']", "bad link", "leaf02[38]");
    }

    @Test
    void aPreviewFollowsTheFabricAndEndsWithItsSubnet() {
        user.open("default/jobs");
        browser.script("location.hash = arguments[0]", "#/dialogs/links/" + LEAF + "-37");
        browser.click("Drain…");
        browser.awaitText(EFFECT, "Nobody would be cut off");

        for (int port = 38; port <= 40; port++) {
            user.heddle
                    .rest()
                    .post("/v1/twins/dialogs:cutLink", "{\"link\": \"leaf01[" + port + "]\"}")
                    .json();
        }
        browser.awaitText(EFFECT, "This would cut off");

        browser.back();
        browser.awaitNone("dialog");
    }

    @Test
    void aChangeWhoseDialogWasClosedStillTellsOfItsRefusal() {
        user.open("dialogs/partitions");
        browser.click("Create a partition…");
        browser.fill("dialog [name=displayName]", "late");
        browser.awaitText(EFFECT, "P_Key");
        browser.script("""
                const real = fetch;
                const released = new Promise((resolve) => { window.release = resolve; });
                window.fetch = (url, request) =>
                  request.method === "POST" ? released.then(() => real(url, request)) : real(url, request);
                """);
        browser.click("dialog", "Create");
        browser.click("dialog", "Close");
        browser.awaitNone("dialog");

        user.post("dialogs/partitions", "{\"displayName\": \"late\"}");
        browser.script("release()");

        browser.awaitText("dialog", "Create a partition", "exists");
    }

    @Test
    void aManagerWithoutItsCableVouchesForNothing() {
        user.open("alone/overview");
        browser.awaitText("[aria-label=Switches]", "none missing");

        user.heddle
                .rest()
                .post("/v1/twins/alone:cutLink", "{\"link\": \"head01\"}")
                .json();

        browser.awaitText("[aria-label=Switches]", "0 of 7", "7 not seen");
        browser.click("Open the map");
        browser.awaitText("main", "There are no routes to verify");
    }

    @Test
    void aPageWhoseTokenIsRefusedIsNotLive() {
        user.open("default/overview");
        browser.awaitText("#connection", "Live");

        browser.script("window.fetch = async () => Response.json({reason: 'UNAUTHENTICATED'}, {status: 401})");

        browser.awaitText("dialog", "Sign in");
        browser.awaitText("#connection", "Connecting");
        browser.awaitText(".health", "not known");
    }

    @Test
    void aTwinIsMadeAndDeleted() {
        user.open("cables/managers");
        browser.click("Make a twin…");
        browser.fill("dialog [name=twinId]", "Not a name");
        browser.awaitText(EFFECT, "Name: ");
        browser.fill("dialog [name=twinId]", "trial");
        user.confirm("Make a twin", "7 switches");

        browser.awaitText(TRY_IT, "Cut a cable");
        assertThat(browser.address()).endsWith("#/trial/overview");
        browser.click("Managers");
        browser.click("Delete the twin…");
        user.confirm("Delete the twin", "The twin ends");
        assertThat(user.heddle.rest().list("/v1/twins", "twins")).isEmpty();
    }

    @Test
    void aJobShowsItsSpeedItsBottleneckAndWhyItIsSlow() {
        user.open("jobs/jobs");
        browser.click("Start a job…");
        browser.fill("dialog [name=jobId]", "4711");
        browser.fill("dialog [name=hosts]", "cpu[01-99]");
        browser.awaitText(EFFECT, "Hosts, in rank order: ", "cpu");
        assertThat(browser.element("dialog .primary").isEnabled()).isFalse();
        browser.fill("dialog [name=hosts]", "cpu[01-24]");
        browser.click("All to all");
        user.confirm("Start", "24 hosts");

        JsonNode job = user.get("jobs/jobs/4711");
        String worst = job.at("/bottleneck/from/label").asString();
        browser.awaitText(".facts", "Speed\n" + Math.round(job.get("speed").asDouble() * 100) + "%", worst);
        user.heddle
                .rest()
                .post("/v1/twins/jobs:slowLink", "{\"link\": \"cpu05\"}")
                .json();
        browser.awaitText("[aria-label='Why is it slow?']", "Slow", "cpu05");

        browser.click(".bar", "Jobs");
        browser.awaitText("tbody", "4711", "24 hosts, all to all");
        browser.click("Optimise…");
        user.confirm("Optimise", "Mean speed");
        browser.click("Why is it slow?");
        browser.fill("[name=hosts]", "cpu[05-06]", Keys.ENTER);
        browser.awaitText(
                ".diagnosis",
                user.get("jobs:diagnose?hosts=cpu05,cpu06")
                        .at("/findings/0/advice")
                        .asString());

        browser.click(".diagnosis", "4711");
        browser.click("End the job…");
        user.confirm("End the job", "Its routes are removed");
        browser.awaitText("main", "No job has been announced");
        browser.back();
        browser.awaitText("main", "Not running", "cpu05");
    }

    @Test
    void theBusiestLinkLeadsToItsPageWithChartsAndUsers() {
        JsonNode busiest = user.get("links/routing").at("/balance/worstLink");
        String name = busiest.at("/a/label").asString() + " ↔ "
                + busiest.at("/b/label").asString();
        PortId end = new PortId(
                Guid.parse(busiest.at("/a/nodeGuid").asString()),
                busiest.at("/a/port").asInt());
        user.open("links/overview");

        browser.click("[aria-label=Routing]", name);

        browser.awaitText("h1", name, "Active");
        browser.awaitText(".facts", "4x HDR, 200 Gb/s");
        browser.awaitText("[aria-label='Who uses it'] tbody", "mlx5_0[1]", "Trace");
        browser.awaitText(".charts", "Traffic, Gb/s", "Wait, ticks a second", "Errors");
        user.simulator("links").traffic().count(end, PortCounter.SYMBOL_ERRORS, 3);
        browser.awaitText("[aria-label=Ends]", "Symbol error: 3");
        browser.awaitText("[aria-label=History]", "Errors");
        browser.eventually(() -> {
            WebElement plot = browser.element("figure[aria-label=Errors] .u-over");
            browser.actions()
                    .moveToElement(plot)
                    .moveToElement(plot, plot.getSize().width / 2 - 2, 0)
                    .perform();
            assertThat(browser.element("figure[aria-label=Errors] .u-legend").getText())
                    .containsPattern("Both ends:?\\s*3");
        });
    }

    @Test
    void aLinkIsDrainedDisabledAndAcknowledged() {
        user.open("cables/links/" + LEAF + "-38");

        browser.click("Drain…");
        browser.fill("dialog [name=reason]", "new cable");
        user.confirm("Drain", "Nobody would be cut off", "Paths on the busiest link");
        browser.awaitText("[aria-label=Condition]", "Drained", "new cable");
        browser.awaitText("[aria-label='Who uses it']", "No route between adapters crosses it");

        browser.click("Disable…");
        user.confirm("Disable", "stays down until it is enabled");
        browser.awaitText("h1", "Missing, drained");
        browser.click("End the drain…");
        user.confirm("End the drain", "Routes may use it again");
        browser.awaitText("h1", "Lost");

        browser.click("Acknowledge…");
        browser.awaitText("dialog .effect", "Fill in “Reason”");
        browser.fill("dialog [name=reason]", "ticket 17");
        user.confirm("Acknowledge", "raise no alert until", "Problems now");
        browser.awaitText("h1", "Missing, acknowledged");

        browser.click("Enable…");
        user.confirm("Enable", "trains its link again");
        browser.awaitText("h1", "Active");
        browser.awaitText("[aria-label=History]", "Down");
        browser.click(".bar", "Links");
        browser.click("Acknowledged");
        browser.awaitText("tbody", "leaf01[38]", "ticket 17");
        browser.click("End…");
        user.confirm("End the acknowledgement", "leaf01[38]");
        browser.awaitText("main", "Nothing is acknowledged");
    }

    @Test
    void aDrainThatWouldCutOffHostsNamesThemAndNeedsAWordMore() {
        user.open("tenants/nodes/" + user.guid("tenants", "leaf04"));

        browser.click("Drain…");
        browser.awaitText(EFFECT, "This would cut off", "cpu13 mlx5_0[1]");
        assertThat(browser.element("dialog .primary").isEnabled()).isFalse();
        browser.element("dialog [name=force]").click();
        browser.eventually(
                () -> assertThat(browser.element("dialog .primary").isEnabled()).isTrue());
        browser.press(Keys.ESCAPE);

        browser.awaitNone("dialog");
        assertThat(user.get("tenants/drains").get("drains")).isEmpty();
    }

    @Test
    void aTenantIsCreatedAndItsHostsAreAddedMovedAndRemoved() {
        user.post("tenants/partitions", "{\"displayName\": \"blue\", \"pkey\": \"0x0200\", \"exclusive\": true}");
        user.open("tenants/partitions");

        browser.click("Create a partition…");
        browser.fill("dialog [name=displayName]", "red");
        browser.fill("dialog [name=pkey]", "0x100");
        browser.fill("dialog [name=ports]", "gpu[01-02]");
        browser.element("dialog [name=exclusive]").click();
        user.confirm("Create", "Gain the key of red", "gpu01 mlx5_1[1]", "gpu02 mlx5_0[1]");
        browser.awaitText("h1", "red", "Applied");

        browser.click("Add…");
        browser.fill("dialog [name=ports]", "cpu03");
        browser.click("Limited");
        user.confirm("Add", "Gain the key of red\ncpu03 mlx5_0[1]");
        browser.awaitText("[aria-label=Members]", "cpu03 mlx5_0[1]", "Limited 1 of 1 Applied");

        browser.click("Move…");
        browser.fill("dialog [name=ports]", "gpu02");
        browser.click("dialog", "blue");
        user.confirm("Move", "Lose the key of red\ngpu02", "Gain the key of blue\ngpu02");
        browser.click("Remove…");
        browser.fill("dialog [name=ports]", "gpu01");
        user.confirm("Remove", "Lose the key of red\ngpu01");
        browser.eventually(() ->
                assertThat(browser.elements("[aria-label=Members] tbody tr")).hasSize(1));

        browser.click(".bar", "Multicast");
        browser.awaitText("tbody", "IPoIB broadcast red", "ff12:401b:ffff::ffff:ffff IPoIB broadcast");
        browser.click("ff12:401b:ffff::ffff:ffff");
        browser.awaitText("[aria-label=Tree]", "Root");
        browser.awaitText("[aria-label=Members]", "gpu01 mlx5_0[1] Full the host");

        browser.click(".bar", "Partitions");
        browser.fill("[name=member]", "cpu03", Keys.ENTER);
        browser.eventually(() -> assertThat(browser.element("tbody").getText()).doesNotContain("blue"));
        browser.click("red");
        browser.click("Delete…");
        user.confirm("Delete", "taken from 1 member", "cpu03 mlx5_0[1]");
        assertThat(user.get("tenants/partitions").findValuesAsString("displayName"))
                .doesNotContain("red");
    }

    @Test
    void aChangeThatSomebodyElseOvertookIsPreviewedAgain() {
        user.post("links/partitions", "{\"pkey\": \"0x0300\"}");
        user.open("links/partitions/0x0300");
        browser.click("Add…");
        browser.fill("dialog [name=ports]", "cpu[01-02]");
        browser.awaitText(EFFECT, "cpu01", "cpu02");

        user.post("links/partitions/0x0300:addMembers", "{\"members\": [{\"ports\": \"cpu01\"}]}");
        browser.click("dialog", "Add");

        browser.awaitText("dialog .failure", "changed");
        browser.eventually(() -> assertThat(browser.element(EFFECT).getText()).doesNotContain("cpu01"));
        user.confirm("Add", "cpu02");
        browser.awaitText("[aria-label=Members]", "cpu01", "cpu02");
    }

    @Test
    void aMovedCableIsAFaultOnceTheCablingIsExpected() {
        user.open("links/links?tab=cabling");
        browser.click("Expect the present cabling…");
        user.confirm("Expect the present cabling", "7 switches");
        browser.awaitText("main", "Every cable is as expected");

        user.simulator("links").controls().move(user.port("links", "leaf04", 8), user.port("links", "leaf04", 30));

        browser.awaitText("tbody", "Moved", "leaf04[30]");
    }

    @Test
    void eventsAreFoundByTimeNodeAndActor() {
        user.post("cables/acknowledgements", "{\"host\": \"cpu07\", \"reason\": \"loud fan\", \"ttl\": \"2s\"}");
        user.open("cables/events");
        browser.awaitText("tbody", "Subnet up", "loud fan");

        browser.fill("[name=nodes]", "cpu07", Keys.ENTER);
        browser.eventually(() -> assertThat(browser.element("tbody").getText())
                .contains("loud fan")
                .doesNotContain("Subnet up"));
        browser.fill("[name=actors]", "nobody", Keys.ENTER);
        browser.awaitText("main", "There are no such events");
        browser.fill("[name=actors]", "anonymous", Keys.ENTER);
        browser.awaitText("tbody", "loud fan");

        browser.click("Overview");
        browser.click(".bar", "Events");
        browser.eventually(() -> assertThat(browser.element("[name=nodes]").getDomProperty("value"))
                .isEqualTo("cpu07"));

        user.open("cables/events?until=2020-01-01T00:00");
        browser.awaitText("main", "There are no such events");
        user.open("cables/events?since=2020-01-01T00:00");
        browser.awaitText("tbody", "Subnet up");
    }
}
