package dev.heddle.app.server;

import dev.heddle.format.GuidFiles;
import dev.heddle.format.LftDump;
import dev.heddle.ib.Guid;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.engine.ListedGroups;
import dev.heddle.plan.routing.engine.torus.TorusConfig;
import dev.heddle.policy.portgroup.PortGroups;
import dev.heddle.policy.portgroup.PortGroups.Listing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** What an operator tells the engines of one fabric, in settings or in flags. An empty name means no file. */
public record EngineHints(
        @DefaultValue List<String> rootGuids,
        @DefaultValue("") String rootGuidFile,
        @DefaultValue("") String cnGuidFile,
        @DefaultValue("") String ioGuidFile,
        @DefaultValue("") String torusConfig,
        @DefaultValue("") String lftsFile,
        @DefaultValue("") String guidRoutingOrderFile,
        @DefaultValue("") String portProfIgnoreFile,
        @DefaultValue("") String hopWeightsFile,
        @DefaultValue("") String portGroupsFile) {

    /** @throws IllegalArgumentException for a GUID or a file that cannot be used */
    public EngineOptions read(Consumer<String> warnings) {
        PortGroups groups =
                portGroupsFile.isEmpty() ? PortGroups.NONE : PortGroups.read(Path.of(portGroupsFile), warnings);
        Listing roots = listing(rootGuidFile, groups, warnings);
        Listing computeNodes = listing(cnGuidFile, groups, warnings);
        Listing ioNodes = listing(ioGuidFile, groups, warnings);
        EngineOptions options = EngineOptions.NONE
                .withRoots(Stream.concat(rootGuids.stream().map(Guid::parse), roots.guids().stream())
                        .distinct()
                        .toList())
                .withComputeNodes(computeNodes.guids())
                .withIoNodes(ioNodes.guids())
                .withGroups(new ListedGroups(groups, roots.groups(), computeNodes.groups(), ioNodes.groups()))
                .withPreferences(preferences(warnings));
        options = lftsFile.isEmpty() ? options : options.withTables(LftDump.read(Path.of(lftsFile)));
        return torusConfig.isEmpty() ? options : options.withTorus(TorusConfig.read(Path.of(torusConfig)));
    }

    private PortPreferences preferences(Consumer<String> warnings) {
        return new PortPreferences(
                guids(guidRoutingOrderFile, warnings),
                portProfIgnoreFile.isEmpty() ? List.of() : GuidFiles.readPorts(Path.of(portProfIgnoreFile), warnings),
                hopWeightsFile.isEmpty() ? Map.of() : GuidFiles.readHopWeights(Path.of(hopWeightsFile), warnings));
    }

    private static Listing listing(String file, PortGroups groups, Consumer<String> warnings) {
        return file.isEmpty() ? Listing.EMPTY : groups.readList(Path.of(file), warnings);
    }

    private static List<Guid> guids(String file, Consumer<String> warnings) {
        return file.isEmpty() ? List.of() : GuidFiles.readList(Path.of(file), warnings);
    }
}
