package dev.heddle.app.server;

import dev.heddle.format.GuidFiles;
import dev.heddle.format.LftDump;
import dev.heddle.ib.Guid;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.engine.torus.TorusConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** What an operator tells the engines of one fabric, in settings or in flags. An empty name means no file. */
public record EngineHints(
        @DefaultValue List<String> rootGuids,
        @DefaultValue("") String rootGuidFile,
        @DefaultValue("") String cnGuidFile,
        @DefaultValue("") String ioGuidFile,
        @DefaultValue("") String torusConfig,
        @DefaultValue("") String lftsFile) {

    /** @throws IllegalArgumentException for a GUID or a file that cannot be used */
    public EngineOptions read() {
        EngineOptions options = EngineOptions.NONE
                .withRoots(Stream.concat(rootGuids.stream().map(Guid::parse), guids(rootGuidFile).stream())
                        .distinct()
                        .toList())
                .withComputeNodes(guids(cnGuidFile))
                .withIoNodes(guids(ioGuidFile));
        options = lftsFile.isEmpty() ? options : options.withTables(LftDump.read(Path.of(lftsFile)));
        return torusConfig.isEmpty() ? options : options.withTorus(TorusConfig.read(Path.of(torusConfig)));
    }

    private static List<Guid> guids(String file) {
        return file.isEmpty() ? List.of() : GuidFiles.readList(Path.of(file));
    }
}
