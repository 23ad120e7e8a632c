package dev.heddle.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Browser;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console's connection to the packaged jar: signing in over TLS, and outages. The jar manages ibsim, beside OpenSM. */
class ConnectionIT {
    private static final String VIEWER = "viewer-0123456789abcdef";
    private static final String OPERATOR = "operator-0123456789abcdef";
    private static final String TENANT = "tenant-0123456789abcdef";

    private static Browser browser;
    private static Rig rig;
    private static Ibsim ibsim;
    private static Served heddle;

    @BeforeAll
    static void start() {
        browser = new Browser();
        rig = new Rig();
        rig.bash("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=heddle"
                        + " -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt")
                .ok();
        rig.write("heddle.yaml", """
                heddle:
                  priority: 10
                  security:
                    tls-bundle: api
                    tokens:
                      wall: {secret: %s}
                      night: {secret: %s, role: operator}
                      kubernetes: {secret: %s, role: operator, scope: [0x100-0x1ff]}
                spring.ssl.bundle.pem.api:
                  keystore: {certificate: "file:server.crt", private-key: "file:server.key"}
                """.formatted(VIEWER, OPERATOR, TENANT));
        ibsim = rig.ibsim(
                rig.write("fabric.topo", rig.heddle("generate", "fattree2:4").ok()));
        heddle = ibsim.serve("--config", "heddle.yaml").awaitSubnetUp();
    }

    @AfterAll
    static void stop() throws IOException {
        if (browser != null) {
            browser.close();
        }
        if (rig != null) {
            rig.close();
        }
    }

    @AfterEach
    void leave() {
        browser.script("sessionStorage.clear()");
        ConsoleUser.leaveWithoutComplaints(browser);
    }

    @Test
    void aViewerSeesNoButtonsAndAMistypedTokenCostsNothing() {
        assertThat(heddle.rest().base()).startsWith("https://");
        open("sweeps", "wrong");
        browser.awaitText("dialog", "does not know that token");
        browser.fill("[name=token]", VIEWER + " ", Keys.ENTER);
        browser.awaitText("#caller", "wall viewer");
        browser.awaitText("tbody", "Succeeded");
        assertThat(browser.elements("main button")).isEmpty();

        browser.click("Change token");
        browser.fill("[name=token]", OPERATOR + "x", Keys.ENTER);
        browser.awaitText("dialog", "does not know that token");
        browser.click("Cancel");
        browser.click("Overview");
        browser.awaitText(".health", "The fabric is healthy");
        browser.awaitText("#caller", "wall viewer");

        browser.click("Change token");
        browser.fill("[name=token]", OPERATOR, Keys.ENTER);
        browser.awaitText("#caller", "night operator");
        browser.click("Sweeps");
        browser.click("Light sweep");
        browser.awaitText("[aria-label^='Light sweep']", "night");

        browser.click("Sign out");
        browser.awaitText("dialog", "needs a token");
    }

    @Test
    void aConfinedOperatorIsOfferedOnlyItsOwnPartitions() {
        open("partitions/0x7fff", TENANT);
        browser.awaitText("#caller", "kubernetes confined operator");
        browser.awaitText("[aria-label=Members]", "ALL");
        assertThat(browser.elements("main button")).isEmpty();

        browser.click(".bar", "Partitions");
        browser.click("Create a partition…");
        browser.fill("dialog [name=displayName]", "pods");
        browser.fill("dialog [name=pkey]", "0x200");
        browser.awaitText("dialog .failure", "0x0200 is outside");
        browser.fill("dialog [name=pkey]", "0x101");
        browser.awaitText("dialog .effect[aria-busy=false]", "0x0101");
        browser.click("dialog", "Create");
        browser.awaitText("[aria-label=Members] header", "Add…");
    }

    @Test
    void showsTheManagersOfAPair() {
        String host = rig.bash("grep -o '^Ca.*\"H-[0-9a-f]*' fabric.topo | tail -n 1 | sed 's/.*\"//'")
                .ok()
                .strip();
        open("managers", VIEWER);
        browser.awaitText("[aria-label=Managers]", "This one", "Master 10");

        ibsim.at(host).openSm("--priority", "3");

        browser.awaitText("[aria-label=Managers]", "Standby 3");
    }

    @Test
    void aStoppedServerIsNotLiveAndEveryPageKeepsItsRowsAndRecovers() {
        open("events", VIEWER);
        browser.awaitText("tbody", "Subnet up");
        browser.fill("#search", "leaf", Keys.ENTER);
        browser.awaitText("tbody", "1 Active");

        heddle.process().signal("STOP");
        try {
            browser.awaitText("#outage", "Heddle does not answer. What you see is from");
            browser.awaitText("#connection", "Connecting");
            browser.awaitText("main.stale tbody", "1 Active");
            browser.click(".bar", "Events");
            browser.awaitText("main.stale tbody", "Subnet up");
            browser.click("Multicast");
            browser.awaitText("main.stale", "Loading…");
        } finally {
            heddle.process().signal("CONT");
        }

        browser.awaitText("#connection", "Live");
        browser.awaitText("main:not(.stale) tbody", "IPoIB broadcast");
        assertThat(browser.element("body").getText()).doesNotContain("does not answer");
    }

    @Test
    void eventsOnALaterPageFollowNewOnesAndARestart() {
        String port;
        try (LocalHeddle first = new LocalHeddle(Map.of("heddle.generate", "fattree2:4"))) {
            port = String.valueOf(first.server().httpPort());
            logEvents(first, "before");
            browser.open(first.rest().base() + "/#/default/events");
            browser.click("Next");
            browser.awaitText("tbody", "Subnet up", "before");
            logEvents(first, "pushing");
            browser.awaitText(".pager", "101–200 of");
        }
        browser.awaitText("#outage", "What you see is from");
        browser.awaitText("main.stale tbody", "before");
        browser.click("Overview");
        browser.awaitText(".health", "not known");
        browser.back();

        try (LocalHeddle second = new LocalHeddle(Map.of("heddle.http-port", port, "heddle.generate", "fattree2:8"))) {
            logEvents(second, "after");
            browser.awaitText("main:not(.stale) tbody", "SUBNET UP: 12 switches", "after");
            browser.awaitText(".pager", "101–");
            browser.click("Overview");
            browser.awaitText("[aria-label=Switches]", "12 of 12");
        }
    }

    private static void logEvents(LocalHeddle server, String word) {
        server.sweep(LocalHeddle.DEFAULT);
        for (int i = 0; i < 110; i++) {
            server.rest()
                    .post(LocalHeddle.DEFAULT + "/partitions", "{\"displayName\": \"" + word + i + "\"}")
                    .json();
        }
    }

    private static void open(String page, String token) {
        browser.open(heddle.rest().base() + "/#/default/" + page);
        browser.awaitText("dialog", "needs a token");
        browser.fill("[name=token]", token, Keys.ENTER);
    }
}
