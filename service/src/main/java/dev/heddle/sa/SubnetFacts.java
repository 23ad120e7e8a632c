package dev.heddle.sa;

import dev.heddle.analysis.PathTracer;
import dev.heddle.fabric.Fabric;
import java.util.Map;

/**
 * What the SA knows of a subnet at one moment. It indexes each new object once, so hand it the same one until
 * something changes.
 *
 * @param fabric the ports and tables as they were acknowledged
 * @param paths follows those tables
 * @param routingOwnsLevels whether the routing uses several lanes, so that it and not the partition decides each SL
 * @param partitionLevels the SL of each partition that has one, by the low 15 bits of its key
 */
public record SubnetFacts(
        Fabric fabric, PathTracer paths, boolean routingOwnsLevels, Map<Integer, Integer> partitionLevels) {}
