package dev.heddle.app.client.command;

import dev.heddle.api.v1.ReloadSettingsRequest;
import dev.heddle.api.v1.ReloadSettingsResponse;
import dev.heddle.api.v1.SettingChange;
import dev.heddle.api.v1.SettingsServiceGrpc;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "reload", description = "Have the manager read its configuration again: all of it, or nothing.")
public final class ReloadCommand extends ChangeCommand {
    @Override
    protected ExitStatus run(Printer out) {
        ReloadSettingsResponse reloaded = SettingsServiceGrpc.newBlockingStub(
                        manager().channel())
                .reloadSettings(ReloadSettingsRequest.newBuilder()
                        .setValidateOnly(dryRun())
                        .setWait(true)
                        .build());
        out.answer(reloaded, answer -> {
            out.line(did("Changed ", "change ") + Counted.of(answer.getAppliedCount(), "setting") + " of "
                    + manager().server());
            changes(answer.getAppliedList()).print(out, "  ");
            if (answer.getReroutedSubnetsCount() > 0) {
                out.line(did("Routed", "route") + " afresh: " + Words.all(answer.getReroutedSubnetsList(), Words::id));
            }
            print(out, "Needs a restart", answer.getPendingRestartList());
        });
        return ExitStatus.OK;
    }

    static void print(Printer out, String title, List<SettingChange> changes) {
        if (!changes.isEmpty()) {
            out.line("");
            out.line(title + ":");
            changes(changes).print(out, "  ");
        }
    }

    private static TextTable changes(List<SettingChange> changes) {
        TextTable table = new TextTable();
        for (SettingChange change : changes) {
            table.row(change.getKey(), orNone(change.getOldValue()) + " -> " + orNone(change.getNewValue()));
        }
        return table;
    }

    private static String orNone(String value) {
        return value.isEmpty() ? "(none)" : value;
    }
}
