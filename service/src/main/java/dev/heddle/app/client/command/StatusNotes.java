package dev.heddle.app.client.command;

import com.google.common.collect.Iterables;
import dev.heddle.api.v1.Drain;
import dev.heddle.api.v1.LinkHold;
import dev.heddle.api.v1.ListCablingFaultsResponse;
import dev.heddle.api.v1.Manager;
import dev.heddle.api.v1.Partition;
import dev.heddle.api.v1.PortStanding;
import dev.heddle.api.v1.Problem;
import dev.heddle.api.v1.SettingChange;
import dev.heddle.api.v1.Settings;
import dev.heddle.api.v1.Subnet;
import dev.heddle.api.v1.SubnetHealth;
import dev.heddle.api.v1.UnhealthyLink;
import dev.heddle.api.v1.Verdict;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.app.client.Times;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What {@code heddle status} leads with: what needs attention, and then what is only good to know. */
final class StatusNotes {
    /** A thousand lost hosts must not bury the one lost switch. */
    private static final int SHOWN_PER_KIND = 5;

    private final Times times;
    private final Map<String, List<String>> urgent = new LinkedHashMap<>();
    private final Map<String, List<String>> known = new LinkedHashMap<>();
    private boolean fabricAtFault;

    StatusNotes(Times times) {
        this.times = times;
    }

    boolean needsAttention() {
        return !urgent.isEmpty();
    }

    void addManager(Subnet subnet, List<Manager> managers) {
        if (managers.stream().noneMatch(manager -> manager.getState() == Manager.State.MASTER)) {
            add(true, "NO_MASTER", "this manager is " + subnet.getState() + ", and knows of no master");
        } else if (subnet.getState() == Manager.State.MASTER && !subnet.getUp()) {
            add(true, "NOT_UP", "the plan is not all installed, or a link is not Active; see 'heddle sweeps'");
        }
    }

    void addVerdict(Verdict verdict) {
        add(verdict.getHostsAffected(), "UNSOUND", verdict.getSummary());
    }

    void addProblems(Subnet subnet) {
        for (Problem problem : subnet.getProblemsList()) {
            String place = Words.of(problem.getPort());
            boolean named = problem.getDetail().contains(place.replaceFirst("\\[\\d+]$", ""));
            add(
                    // No host can reach a simulated fabric.
                    !(subnet.getSimulated() && problem.getKind().equals("DEFAULT_KEYS")),
                    problem.getKind(),
                    (named ? "" : place + ": ")
                            + problem.getDetail().replace("partitions:replaceAdapters", "'heddle partition mend'"));
            fabricAtFault |= problem.getKind().startsWith("MISSING");
        }
        for (Subnet.KeptSetting kept : subnet.getKeptSettingsList()) {
            add(true, "SETTINGS_KEPT", kept.getDetail());
        }
        for (PortStanding standing : subnet.getPortStandingsList()) {
            PortStanding.Kind kind = standing.getKind();
            if (kind != PortStanding.Kind.CONGESTION_CONTROL_SET) {
                add(
                        kind == PortStanding.Kind.BABBLING,
                        kind.name(),
                        standing.getDetail() + " (" + standing.getPortCount() + ", such as "
                                + Words.of(standing.getPorts(0)) + ")");
            }
        }
    }

    void addLinks(List<UnhealthyLink> links, List<LinkHold> holds) {
        Set<String> listed = new HashSet<>();
        LinksCommand.usualRates(links).forEach(rate -> add(false, "DEGRADED", rate));
        for (UnhealthyLink link : Iterables.filter(links, link -> !LinksCommand.isUsual(link))) {
            String name = Words.link(link.getA(), link.getB());
            String handling = LinksCommand.handling(link);
            listed.add(name);
            fabricAtFault |= LinksCommand.needsAttention(link);
            add(
                    LinksCommand.needsAttention(link),
                    LinksCommand.problem(link),
                    name + ": " + LinksCommand.detail(link)
                            + (link.hasStartTime() ? ", since " + times.show(link.getStartTime()) : "")
                            + (handling.isEmpty() ? "" : " (" + handling + ")"));
        }
        for (LinkHold hold : holds) {
            String name = Words.link(hold.getA(), hold.getB());
            if (listed.add(name)) {
                add(true, hold.getCause().toString(), name + ": " + hold.getDetail());
            }
        }
    }

    void addCabling(ListCablingFaultsResponse faults) {
        faults.getCablingFaultsList().forEach(fault -> add(true, "CABLING", fault.getDetail()));
    }

    void addDrains(List<Drain> drains) {
        for (Drain drain : drains) {
            add(
                    DrainsCommand.carriesTraffic(drain),
                    "DRAIN",
                    DrainsCommand.subject(drain) + " is " + drain.getState()
                            + (drain.hasCreateTime()
                                    ? ", drained by " + drain.getCreator() + " at "
                                            + times.showWithAge(drain.getCreateTime())
                                    : "")
                            + (drain.getReason().isEmpty() ? "" : ": " + drain.getReason()));
        }
    }

    /** A member that waits is most often a host that is off, but a key that stays is a tenant's open door. */
    void addPartitions(List<Partition> partitions) {
        for (Partition partition : partitions) {
            int stale = partition.getPendingRemovalCount();
            int waiting = partition.getUnappliedMemberCount() - stale;
            if (stale > 0) {
                add(
                        true,
                        "KEY_NOT_REMOVED",
                        Words.of(partition) + " is still on " + Counted.of(stale, "former member"));
            }
            if (waiting > 0) {
                add(false, "NOT_APPLIED", Counted.of(waiting, "member") + " of " + Words.of(partition));
            }
        }
    }

    /**
     * The manager's own judgement, so that the status is never better than the console's. It is asked last. The lists
     * before it have the details, but may be cut short, so a critical concern is given whole.
     */
    void addHealth(SubnetHealth health) {
        boolean unexplained = urgent.isEmpty() && health.getLevel() == SubnetHealth.Level.ATTENTION;
        Map<String, List<String>> listed = new LinkedHashMap<>(urgent);
        urgent.clear();
        for (SubnetHealth.Concern concern : health.getConcernsList()) {
            boolean critical = concern.getLevel() == SubnetHealth.Level.CRITICAL;
            if (critical
                    ? !listed.containsKey(concern.getKind())
                    : unexplained && concern.getLevel() == SubnetHealth.Level.ATTENTION) {
                add(
                        true,
                        concern.getKind(),
                        concern.getText() + (concern.getDetail().isEmpty() ? "" : ": " + concern.getDetail()));
            }
        }
        urgent.putAll(listed);
    }

    void addSettings(Settings settings) {
        if (!settings.getReloadError().isEmpty()) {
            add(true, "RELOAD_REFUSED", settings.getReloadError());
        }
        if (settings.getPendingRestartCount() > 0) {
            add(false, "NEEDS_RESTART", Words.all(settings.getPendingRestartList(), SettingChange::getKey));
        }
    }

    void addUnread(String why) {
        add(true, "UNREADABLE", why);
    }

    void print(Printer out) {
        out.line(urgent.isEmpty() ? "Nothing needs attention." : "Needs attention:");
        print(out, urgent);
        if (fabricAtFault) {
            out.line("  'heddle why' says whom this hits, and what to do.");
        }
        if (!known.isEmpty()) {
            out.line("");
            out.line("Also:");
            print(out, known);
        }
    }

    private static void print(Printer out, Map<String, List<String>> byKind) {
        TextTable table = new TextTable();
        byKind.forEach((kind, texts) -> {
            texts.stream().limit(SHOWN_PER_KIND).forEach(text -> table.row(kind, text));
            if (texts.size() > SHOWN_PER_KIND) {
                table.row(kind, "and " + (texts.size() - SHOWN_PER_KIND) + " more");
            }
        });
        table.print(out, "  ");
    }

    private void add(boolean needsAttention, String kind, String text) {
        (needsAttention ? urgent : known)
                .computeIfAbsent(kind, any -> new ArrayList<>())
                .add(times.localise(text));
    }
}
