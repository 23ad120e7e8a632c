package dev.heddle.policy.partition;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.audit.ChangeOptions.VALIDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.Membership;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Replicas;
import dev.heddle.util.change.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class PartitionsTest {
    private static final PKey KEY = new PKey(0x10);

    private final FaultyDatabase database = new FaultyDatabase();
    private final SubnetStores stores = database.storesOf("manager");
    private final PartitionStore memory = database.contents().partitions();
    private final PolicyReplica replica = Replicas.on(stores.head());
    private final Membership membership = new Membership(stores.groups(), replica, false);
    private final Partitions partitions = new Partitions(stores.partitions(), replica, membership.permanent());

    private Partition create(ChangeOptions options) {
        return partitions.create(Optional.of(KEY), empty -> empty.withIpoib(true), Set.of(), options);
    }

    private static void assertRefused(Reason reason, ThrowingCallable change) {
        assertThatExceptionOfType(RefusedException.class).isThrownBy(change).returns(reason, RefusedException::reason);
    }

    @Test
    void theBroadcastGroupLastsAsLongAsItsPartition() {
        create(APPLY);
        assertThat(membership.groups().find(Gid.ipoibBroadcast(KEY))).isPresent();

        partitions.delete(KEY.full(), APPLY);
        assertThat(membership.groups().find(Gid.ipoibBroadcast(KEY))).isEmpty();
        assertThat(memory.load(PartitionPolicy.INITIAL).claimed()).containsExactly(KEY);
    }

    @Test
    void whatIsOnlyValidatedOrCannotBeStoredChangesNothing() {
        assertThat(create(VALIDATE).hasIpoib()).isTrue();
        database.away = true;
        assertThatExceptionOfType(StoreException.class).isThrownBy(() -> create(APPLY));

        assertThat(partitions.policy()).isEqualTo(PartitionPolicy.INITIAL);
        assertThat(membership.groups().all()).hasSize(1);
    }

    @Test
    void partitionsThatCannotBeReadAreNotPassedOffAsCurrent() {
        database.away = true;
        assertThatExceptionOfType(StoreException.class).isThrownBy(partitions::knownPolicy);

        database.away = false;
        create(APPLY);
        database.away = true;
        assertThatExceptionOfType(StoreException.class).isThrownBy(replica::refresh);
        assertThatExceptionOfType(StoreException.class).isThrownBy(partitions::knownPolicy);
    }

    @Test
    void anEtagHoldsForOneChange() {
        ChangeOptions seen = new ChangeOptions(false, create(APPLY).etag());
        partitions.update(KEY, partition -> partition.withName("a"), Set.of(), seen);

        assertRefused(Reason.STALE, () -> partitions.update(KEY, partition -> partition.withName("b"), Set.of(), seen));
        assertRefused(Reason.STALE, () -> partitions.delete(KEY, seen));
        assertRefused(Reason.ALREADY_EXISTS, () -> create(APPLY));
        assertRefused(Reason.NOT_ALLOWED, () -> partitions.delete(PKey.DEFAULT, APPLY));
    }

    @Test
    void aChangeBeforeTheFirstLoadBuildsOnWhatIsStored() {
        memory.save(PartitionPolicy.INITIAL, PartitionPolicy.of(List.of(Partition.of(new PKey(7), "old")), Set.of()));

        create(APPLY);

        assertThat(memory.load(PartitionPolicy.INITIAL).partitions()).containsKeys(new PKey(7), KEY);
    }

    @Test
    void anotherManagersKeyIsNeitherChosenNorOverwritten() {
        Set<PKey> disputed = Set.of(new PKey(1), Partition.DEFAULT_KEY);

        assertThat(partitions
                        .create(Optional.empty(), empty -> empty, disputed, APPLY)
                        .key())
                .isEqualTo(new PKey(2));
        assertRefused(
                Reason.NOT_ALLOWED, () -> partitions.createOrUpdate(new PKey(1), empty -> empty, disputed, APPLY));
        assertRefused(
                Reason.NOT_ALLOWED,
                () -> partitions.update(PKey.DEFAULT, partition -> partition.withName("x"), disputed, APPLY));
    }
}
