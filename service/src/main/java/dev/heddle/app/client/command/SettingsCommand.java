package dev.heddle.app.client.command;

import dev.heddle.api.v1.GetSettingsRequest;
import dev.heddle.api.v1.Setting;
import dev.heddle.api.v1.Settings;
import dev.heddle.api.v1.SettingsServiceGrpc;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "settings", description = "Show the manager's version and the settings in force, without secrets.")
public final class SettingsCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "List the settings with this in their name.")
    private String text = "";

    @Option(names = "--all", description = "List the defaults too.")
    private boolean all;

    @Override
    protected ExitStatus run(Printer out) {
        Settings settings = get(manager());
        List<Setting> fitting = settings.getSettingsList().stream()
                .filter(setting -> setting.getKey().contains(text))
                .toList();
        out.answer(settings.toBuilder().clearSettings().addAllSettings(fitting).build(), answer -> print(out, answer));
        return ExitStatus.OK;
    }

    static Settings get(ManagerConnection manager) {
        return SettingsServiceGrpc.newBlockingStub(manager.channel())
                .getSettings(GetSettingsRequest.getDefaultInstance());
    }

    private void print(Printer out, Settings settings) {
        new TextTable()
                .field("Version", settings.getVersion())
                .field("Started", out.times().showWithAge(settings.getStartTime()))
                .field("Loaded", out.times().showWithAge(settings.getLoadTime()))
                .field("File", settings.getConfigFile())
                .field("Reload refused", settings.getReloadError())
                .print(out);
        ReloadCommand.print(out, "Needs a restart", settings.getPendingRestartList());
        TextTable table = new TextTable("SETTING", "SOURCE", "CHANGES BY", "VALUE");
        for (Setting setting : settings.getSettingsList()) {
            if (all || !text.isEmpty() || setting.getSource() != Setting.Source.DEFAULT) {
                table.row(
                        setting.getKey(),
                        setting.getPlace().isEmpty() ? Words.lower(setting.getSource()) : setting.getPlace(),
                        setting.getNeedsRestart() ? "restart" : "reload",
                        setting.getValue());
            }
        }
        out.line("");
        table.printOr(out, text.isEmpty() ? "every setting has its default; --all lists them" : "no setting fits");
    }
}
