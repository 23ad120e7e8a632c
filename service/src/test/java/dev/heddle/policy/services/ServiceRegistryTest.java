package dev.heddle.policy.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Replicas;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceRegistryTest {
    private static final Guid PORT = new Guid(7);
    private static final ServiceId NVME = ServiceId.parse("tcp:4420");

    private Instant now = Instant.parse("2025-01-01T00:00:00Z");
    private final ServiceRegistry directory =
            new ServiceRegistry(ServiceStore.inMemory(), Replicas.inMemory(), () -> now);

    private Service.Registered register(Guid port, ServiceId id, String owner, Duration lease) {
        return directory.register(port, id, PKey.NONE, "", owner, lease, ChangeOptions.APPLY);
    }

    private void announce(int pKey, int leaseSeconds) {
        directory.announce(directory.entryFor(
                ServiceRecord.TYPE
                        .zero()
                        .edit()
                        .set(ServiceRecord.SERVICE_ID, NVME.value())
                        .set(ServiceRecord.SERVICE_GID, Gid.of(Gid.DEFAULT_PREFIX, PORT))
                        .set(ServiceRecord.P_KEY, pKey)
                        .set(ServiceRecord.LEASE, leaseSeconds)
                        .build(),
                PORT));
    }

    private Collection<Service> after(int seconds) {
        now = now.plusSeconds(seconds);
        directory.expire();
        return directory.services().all();
    }

    @ParameterizedTest
    @CsvSource({
        "tcp:4420, 0x0000000001061144, tcp:4420",
        "' UDP:53', 0x0000000001110035, udp:53",
        "0X13F0001, 0x00000000013f0001, ib:1",
        "ipoib:0, 0x0000000000020000, ipoib:0",
        "0xffffffff01061144, 0xffffffff01061144, 0xffffffff01061144"
    })
    void idsInRdmaPortSpacesAreShownByName(String text, String hex, String shown) {
        assertThat(ServiceId.parse(text)).returns(hex, ServiceId::hex).hasToString(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "4420", "tcp:65536", "tcp:", "sctp:1", "0x", "0x10000000000000000"})
    void otherTextIsNoId(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ServiceId.parse(text))
                .withMessageContaining("tcp:4420");
    }

    @Test
    void entriesAreOrderedByPortThenIdAndMatchExactly() {
        Service high = register(new Guid(-1), new ServiceId(1), "a", null);
        Service second = register(PORT, new ServiceId(-1), "a", null);
        Service first = register(PORT, NVME, "a", null);
        assertThat(directory.services().all()).containsExactly(first, second, high);
        assertThat(directory.services().at(PORT)).containsExactly(first, second);
        assertThat(directory.services().at(PORT, NVME)).containsExactly(first);
        assertThat(directory.services().at(PORT, ServiceId.parse("tcp:4421"))).isEmpty();
    }

    @Test
    void oneOwnerSharesAnEntryUntilBothLeaveAndAnotherIsRefused() {
        register(PORT, NVME, "storage", null);
        assertThat(register(PORT, NVME, "storage", null).holders()).isEqualTo(2);
        assertThatThrownBy(() -> register(PORT, NVME, "other", null)).hasMessageContaining("belongs to 'storage'");
        assertThatThrownBy(() -> directory.unregister(PORT, NVME, "other", ChangeOptions.APPLY))
                .isInstanceOf(RefusedException.class);
        directory.unregister(PORT, NVME, "storage", ChangeOptions.APPLY);
        directory.unregister(PORT, NVME, "storage", ChangeOptions.VALIDATE);
        assertThat(directory.services().all()).hasSize(1);
        directory.unregister(PORT, NVME, "storage", ChangeOptions.APPLY);
        assertThat(register(PORT, NVME, "other", null).holders()).isEqualTo(1);
    }

    @Test
    void aLeaseEndsUnlessItIsRenewedAndTheLongerOfTwoHolds() {
        register(PORT, NVME, "a", Duration.ofSeconds(10));
        register(PORT, NVME, "a", Duration.ofSeconds(2));
        assertThat(after(9)).hasSize(1);
        directory.renew(PORT, NVME, "a", Duration.ofSeconds(10), ChangeOptions.APPLY);
        assertThat(after(9)).singleElement().extracting(directory::leaseSeconds).isEqualTo(1);
        assertThat(after(1)).isEmpty();
    }

    @Test
    void aHostsRecordIsReplacedOnlyByOneWithTheSameKey() {
        register(PORT, NVME, "a", null);
        announce(0xFFFF, 5);
        announce(0x8001, 5);
        announce(0xFFFF, ServiceRecord.INDEFINITE_LEASE);
        assertThat(directory.services().at(PORT, NVME)).hasSize(3);
        assertThat(after(5)).extracting(Service::pKey).containsExactly(PKey.NONE, PKey.DEFAULT);
    }

    @Test
    void namesAndLeasesHaveLimits() {
        assertThatThrownBy(
                        () -> directory.register(PORT, NVME, PKey.NONE, "é".repeat(33), "a", null, ChangeOptions.APPLY))
                .hasMessageContaining("64 bytes");
        assertThatThrownBy(() -> register(PORT, NVME, "a\0", null)).hasMessageContaining("control characters");
        assertThatThrownBy(() -> register(PORT, NVME, "a", Duration.ofSeconds(-1)))
                .hasMessageContaining("a lease lasts");
    }
}
