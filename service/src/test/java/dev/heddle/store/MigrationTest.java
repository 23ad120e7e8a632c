package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.util.change.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.flywaydb.core.api.FlywayException;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteDataSource;

class MigrationTest {
    private final CompletableFuture<Boolean> migrated = new CompletableFuture<>();
    private final AtomicInteger attempts = new AtomicInteger();
    private final Database database = new Database(new SQLiteDataSource(), new Migration(this::migrate), "test", null);

    private void migrate() {
        if (attempts.incrementAndGet() == 1 && !migrated.join()) {
            throw new FlywayException("locked");
        }
    }

    private FutureTask<Boolean> waitingCaller() throws InterruptedException {
        FutureTask<Boolean> call = new FutureTask<>(() -> database.write(sql -> {}), true);
        Thread thread = new Thread(call);
        thread.setDaemon(true);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            thread.join(1);
        }
        return call;
    }

    @Test
    void callersWaitForAMigrationLongerThanForAChange() throws Exception {
        try (database) {
            FutureTask<Boolean> first = waitingCaller();
            FutureTask<Boolean> second = waitingCaller();
            assertThatThrownBy(() -> second.get(6, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            migrated.complete(true);
            assertThat(first.get() && second.get()).isTrue();
            assertThat(attempts).hasValue(1);
        }
    }

    @Test
    void thoseWhoWaitShareAFailureAndTheNextTriesAgain() throws Exception {
        try (database) {
            FutureTask<Boolean> first = waitingCaller();
            FutureTask<Boolean> second = waitingCaller();
            migrated.complete(false);
            assertThatThrownBy(first::get).hasCauseInstanceOf(StoreException.class);
            assertThatThrownBy(second::get).hasMessageContaining("cannot be used: locked");
            assertThat(attempts).hasValue(1);
            database.write(sql -> {});
            assertThat(attempts).hasValue(2);
        }
    }
}
