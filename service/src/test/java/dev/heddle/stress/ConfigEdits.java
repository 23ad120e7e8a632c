package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Edits the file of settings and reloads it. A good one must apply whole, and of a bad one nothing. */
final class ConfigEdits {
    final Path file;
    private String engine = "ftree";
    private int maxServices = 1000;

    ConfigEdits(Path folder) {
        file = folder.resolve("heddle.yaml");
        write(engine, maxServices, "");
    }

    void reload(Stage stage, Random random) {
        String nextEngine = Stage.any(List.of("ftree", "updn", "nue"), random);
        boolean faulty = random.nextInt(4) == 0;
        write(nextEngine, maxServices + 1, faulty ? "  priority: 99\n" : "");
        Rest.Answer answer = stage.rest.post("/v1/settings:reload", "{\"wait\": true}");
        if (faulty) {
            assertThat(answer.problem(400).get("detail").asString()).contains("priority");
            write(engine, maxServices, "");
        } else {
            assertThat(answer.json().get("applied").toString()).contains("heddle.max-services-per-port");
            engine = nextEngine;
            maxServices++;
        }
        Map<String, String> inForce = stage.rest
                .get("/v1/settings")
                .json()
                .get("settings")
                .valueStream()
                .collect(Collectors.toMap(
                        setting -> setting.get("key").asString(),
                        setting -> setting.get("value").asString()));
        assertThat(inForce)
                .containsEntry("heddle.engine", engine)
                .containsEntry("heddle.max-services-per-port", Integer.toString(maxServices));
    }

    void checkPlannedBy(Stage stage) {
        assertThat(stage.subnet
                        .snapshot()
                        .subnetPlan()
                        .map(plan -> plan.policy().routes().policy().engines()))
                .contains(List.of(engine));
    }

    /** The audit takes every path to be on SL 0, so routes stay on one VL. */
    private void write(String withEngine, int services, String more) {
        try {
            Files.writeString(
                    file,
                    "heddle:\n  max-vls: 1\n  engine: %s\n  max-services-per-port: %d\n%s"
                            .formatted(withEngine, services, more));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
