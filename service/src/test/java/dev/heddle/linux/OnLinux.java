package dev.heddle.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rig;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** One guest for all tests of a class. They run in a fixed order, and each can also run alone. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
abstract class OnLinux {
    Rig rig;
    Guest guest;
    SoftFabric fabric;
    Hosts hosts;

    @BeforeAll
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void boot() throws IOException {
        rig = new Rig();
        guest = new Guest(rig, getClass().getSimpleName());
        fabric = new SoftFabric(guest);
        hosts = new Hosts(guest);
    }

    @BeforeEach
    void markTheLogs(TestInfo test) {
        guest.run("echo '%s %s' >/dev/kmsg", test.getTestMethod().orElseThrow().getName(), test.getDisplayName())
                .ok();
    }

    @AfterEach
    void theKernelHasNotWarnedAndNoPacketHasLooped() {
        guest.assertKernelHasNotWarned();
        assertThat(fabric.count("looped")).as("packets that went in a loop").isZero();
    }

    @AfterAll
    void powerOff() throws IOException {
        try {
            if (guest != null) {
                guest.close();
            }
        } finally {
            rig.close();
        }
    }
}
