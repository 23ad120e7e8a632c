package dev.heddle.web.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Browser;
import dev.heddle.rig.LocalHeddle;
import org.junit.jupiter.api.Test;

/** {@code /docs} in Chromium. */
class ApiPageIT {
    @Test
    void callsAreInTheOrderOfTheirExamplesAndAStreamEnds() {
        try (Browser browser = new Browser()) {
            browser.open(LocalHeddle.shared().rest().base() + "/docs/#/EventService/WatchEvents");

            execute(browser, "EventService-WatchEvents", "data: {");
            assertThat(browser.script(
                                    "return [...document.querySelectorAll('[id^=operations-JobService-]')].map(call => call.id)")
                            .toString())
                    .containsSubsequence("CreateJob", "GetJob", "RenewJob", "DeleteJob");

            browser.open(LocalHeddle.shared().rest().base() + "/docs#/SweepService/StartSweep");
            execute(browser, "SweepService-StartSweep", "SUCCEEDED");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private static void execute(Browser browser, String call, String answer) {
        browser.eventually(
                () -> browser.element("#operations-" + call + " .execute").click());
        browser.awaitText("#operations-" + call + " .live-responses-table", "200", answer);
    }
}
