package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.JoinState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer is killed in the middle of its work. */
class KillIT {
    private static final String STORED = "stored ";

    /** Adds two members at a time, and prints each count that the store has acknowledged. */
    public static void main(String[] arguments) {
        GroupStore groups = StoreContract.stores(Database.sqlite(Path.of(arguments[0])), "a")
                .groups();
        for (int count = 2; count < 1_000_000; count += 2) {
            groups.save(
                    StoreContract.GROUP,
                    Map.of(new Guid(count - 1), JoinState.FULL, new Guid(count), JoinState.FULL),
                    count);
            System.out.println(STORED + count);
        }
    }

    @Test
    void whatWasAcknowledgedIsThereAndNothingIsHalfWritten(@TempDir Path folder)
            throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process writer = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        KillIT.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(writer.inputReader().lines().anyMatch((STORED + 200)::equals))
                    .isTrue();
        } finally {
            writer.destroyForcibly().waitFor();
        }
        try (Database database = Database.sqlite(folder)) {
            assertThat(StoreContract.stores(database, "a")
                            .groups()
                            .load()
                            .get(0)
                            .members()
                            .size())
                    .isGreaterThanOrEqualTo(200)
                    .isEven();
        }
    }
}
