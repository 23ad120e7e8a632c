package dev.heddle.web.rpc;

import dev.heddle.api.v1.SubnetHealth;
import dev.heddle.manager.health.Census;
import dev.heddle.manager.health.FabricHealth;

/** A subnet's health as a message of the contract. */
final class HealthMessages {
    private HealthMessages() {}

    static SubnetHealth health(String name, FabricHealth health) {
        Census census = health.census();
        SubnetHealth.Builder message = SubnetHealth.newBuilder()
                .setName(name)
                .setLevel(Enums.like(health.level(), SubnetHealth.Level.class))
                .setHeadline(health.headline())
                .setDetail(health.detail())
                .setSwitches(tally(census.switches()))
                .setHosts(tally(census.hosts()))
                .setLinks(tally(census.links()).setActive(census.activeLinks()));
        health.concerns()
                .forEach(concern -> message.addConcernsBuilder()
                        .setKind(concern.kind())
                        .setLevel(Enums.like(concern.level(), SubnetHealth.Level.class))
                        .setCount(concern.count())
                        .setText(concern.text())
                        .setDetail(concern.detail()));
        return message.build();
    }

    private static SubnetHealth.Tally.Builder tally(Census.Tally tally) {
        return SubnetHealth.Tally.newBuilder()
                .setPresent(tally.present())
                .setExpected(tally.expected())
                .setLost(tally.lost())
                .setExcused(tally.excused());
    }
}
