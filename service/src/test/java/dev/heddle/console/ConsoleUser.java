package dev.heddle.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Browser;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.sim.Simulator;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** A browser, and a Heddle with the demo and some further subnets, for the tests of one class. */
final class ConsoleUser implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    private final Map<String, String> fabrics;
    private final Map<String, String> settings =
            new HashMap<>(Map.of("heddle.sweep-interval", "1h", "heddle.counter-interval", "3s"));

    Browser browser;
    LocalHeddle heddle;

    /** @param fabrics generators by the subnets' names. A test that does damage has a subnet of its own. */
    ConsoleUser(Map<String, String> fabrics, Map<String, String> settings) {
        this.fabrics = fabrics;
        this.settings.putAll(settings);
        fabrics.forEach((name, spec) -> this.settings.put("heddle.subnets." + name + ".generate", spec));
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        browser = new Browser();
        heddle = new LocalHeddle(settings);
        sweep("default");
        fabrics.keySet().forEach(this::sweep);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        leaveWithoutComplaints(browser);
    }

    /** A refused call is an answer that the console shows. Anything else that the browser logs is a fault. */
    static void leaveWithoutComplaints(Browser browser) {
        browser.leave();
        assertThat(browser.complaints())
                .filteredOn(complaint -> !complaint.matches("\\S+/v1/\\S+ - Failed to load resource.*"))
                .isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (browser != null) {
            browser.close();
        }
        if (heddle != null) {
            heddle.close();
        }
    }

    /** @param address such as {@code default/overview} */
    void open(String address) {
        browser.open(heddle.rest().base() + "/#/" + address);
    }

    /** Waits for the open dialog to show this effect, and makes its change. */
    void confirm(String verb, String... effect) {
        browser.awaitText("dialog .effect[aria-busy=false]", effect);
        browser.click("dialog", verb);
        browser.awaitNone("dialog");
    }

    void sweep(String subnet) {
        heddle.sweep("/v1/subnets/" + subnet);
    }

    /** @param path such as {@code default/routing} */
    JsonNode get(String path) {
        return heddle.rest().get("/v1/subnets/" + path).json();
    }

    JsonNode post(String path, String body) {
        return heddle.rest().post("/v1/subnets/" + path, body).json();
    }

    Simulator simulator(String subnet) {
        return heddle.server().bean(Subnets.class).simulator(subnet).orElseThrow();
    }

    String guid(String subnet, String node) {
        return get(subnet + "/nodes:lookup?q=" + node).get("guid").asString();
    }

    PortId port(String subnet, String node, int number) {
        return new PortId(Guid.parse(guid(subnet, node)), number);
    }
}
