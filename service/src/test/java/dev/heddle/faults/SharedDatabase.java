package dev.heddle.faults;

import com.google.common.reflect.Reflection;
import dev.heddle.change.StoreException;
import dev.heddle.directory.ServiceStore;
import dev.heddle.drain.DrainStore;
import dev.heddle.lid.LidStore;
import dev.heddle.membership.GroupStore;
import dev.heddle.partition.PartitionStore;
import dev.heddle.routing.repair.RouteNotes;
import dev.heddle.store.Database;
import dev.heddle.subnet.SubnetStores;
import dev.heddle.sweep.takeover.ClaimStore;
import java.lang.reflect.InvocationTargetException;
import java.util.function.BooleanSupplier;

/** The stores that the managers of one scenario share, behind a connection that can fail. */
final class SharedDatabase {
    private final SubnetStores stores;
    boolean away;

    /** LIDs stay in memory, since their real store writes on a thread of its own. */
    SharedDatabase(Database database, String name) {
        SubnetStores memory = SubnetStores.none();
        stores = new SubnetStores(
                memory.lids(),
                memory.claims(),
                memory.routeNotes(),
                database.groups(name),
                memory.services(),
                memory.drains(),
                database.partitions(name),
                memory.cabling());
    }

    SubnetStores stores(BooleanSupplier alive) {
        BooleanSupplier connected = () -> !away && alive.getAsBoolean();
        return new SubnetStores(
                guard(LidStore.class, stores.lids(), connected),
                guard(ClaimStore.class, stores.claims(), connected),
                guard(RouteNotes.Store.class, stores.routeNotes(), connected),
                guard(GroupStore.class, stores.groups(), connected),
                guard(ServiceStore.class, stores.services(), connected),
                guard(DrainStore.class, stores.drains(), connected),
                guard(PartitionStore.class, stores.partitions(), connected),
                stores.cabling());
    }

    private static <S> S guard(Class<S> type, S store, BooleanSupplier connected) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> {
            if (!connected.getAsBoolean()) {
                throw new StoreException("the database is away");
            }
            try {
                return method.invoke(store, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
