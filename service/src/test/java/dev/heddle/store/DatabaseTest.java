package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    @Test
    void aSecondSubnetWaitsWithoutADeadlineForTheFirstUse(@TempDir Path folder) throws Exception {
        try (Database database = Database.sqlite(folder)) {
            FutureTask<String> second = new FutureTask<>(() -> database.read(sql -> "served"));
            Thread thread = new Thread(second);

            database.write(sql -> {
                thread.start();
                await().until(() -> thread.getState() == Thread.State.BLOCKED);
            });

            assertThat(second.get()).isEqualTo("served");
        }
    }
}
