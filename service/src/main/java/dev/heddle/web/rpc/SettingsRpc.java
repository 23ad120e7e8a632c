package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.GetSettingsRequest;
import dev.heddle.api.v1.ReloadSettingsRequest;
import dev.heddle.api.v1.ReloadSettingsResponse;
import dev.heddle.api.v1.Setting;
import dev.heddle.api.v1.SettingChange;
import dev.heddle.api.v1.Settings;
import dev.heddle.api.v1.SettingsServiceGrpc.SettingsServiceImplBase;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Shows the settings in force, and reloads them. */
@Component
final class SettingsRpc extends SettingsServiceImplBase {
    private final LiveSettings settings;
    private final Streams streams;

    SettingsRpc(LiveSettings settings, Streams streams) {
        this.settings = settings;
        this.streams = streams;
    }

    @Override
    public void getSettings(GetSettingsRequest request, StreamObserver<Settings> caller) {
        LiveSettings.InForce now = settings.inForce();
        reply(
                caller,
                Settings.newBuilder()
                        .setVersion(now.version())
                        .setStartTime(Replies.timestamp(now.startTime()))
                        .setLoadTime(Replies.timestamp(now.loadTime()))
                        .setConfigFile(now.file())
                        .addAllSettings(
                                now.entries().stream().map(SettingsRpc::message).toList())
                        .addAllPendingRestart(messages(now.pending()))
                        .setReloadError(now.failure())
                        .build());
    }

    /** The reload runs on the stream's thread, so that a call which finds none free has changed nothing. */
    @Override
    public void reloadSettings(ReloadSettingsRequest request, StreamObserver<ReloadSettingsResponse> caller) {
        streams.open(caller, outlet -> {
            LiveSettings.Reloaded done = settings.reload(Caller.name(), request.getValidateOnly());
            ReloadSettingsResponse.Builder answer = ReloadSettingsResponse.newBuilder()
                    .addAllApplied(messages(done.applied()))
                    .addAllPendingRestart(messages(done.pending()));
            done.rerouted().forEach(subnet -> answer.addReroutedSubnets("subnets/" + subnet));
            for (Map.Entry<String, Sweep> sweep : done.sweeps().entrySet()) {
                SweepReport report = request.getWait()
                        ? Streams.await(sweep.getValue())
                        : sweep.getValue().report();
                answer.addSweeps("subnets/" + sweep.getKey() + "/sweeps/" + report.id());
            }
            outlet.send(answer.build());
        });
    }

    private static Setting message(LiveSettings.Entry entry) {
        return Setting.newBuilder()
                .setKey(entry.key())
                .setValue(entry.value())
                .setSource(Enums.like(entry.source(), Setting.Source.class))
                .setPlace(entry.place())
                .setNeedsRestart(entry.needsRestart())
                .build();
    }

    private static List<SettingChange> messages(List<LiveSettings.Change> changes) {
        return changes.stream()
                .map(change -> SettingChange.newBuilder()
                        .setKey(change.key())
                        .setOldValue(change.from())
                        .setNewValue(change.to())
                        .build())
                .toList();
    }
}
