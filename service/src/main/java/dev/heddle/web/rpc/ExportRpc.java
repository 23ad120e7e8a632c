package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;
import static java.util.stream.Collectors.joining;

import com.google.api.HttpBody;
import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.api.v1.Export;
import dev.heddle.api.v1.ExportServiceGrpc.ExportServiceImplBase;
import dev.heddle.api.v1.ListExportsRequest;
import dev.heddle.api.v1.ListExportsResponse;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.stereotype.Component;

/** Serves every {@link ExportFormat}. */
@Component
final class ExportRpc extends ExportServiceImplBase {
    private static final List<ExportFormat> FORMATS = List.of(ExportFormat.values());

    private final Views views;
    private final Streams streams;
    private final LiveSettings settings;

    ExportRpc(Views views, Streams streams, LiveSettings settings) {
        this.views = views;
        this.streams = streams;
        this.settings = settings;
    }

    @Override
    public void listExports(ListExportsRequest request, StreamObserver<ListExportsResponse> caller) {
        String subnet = views.of(ResourceName.parent(request.getParent())).name();
        reply(
                caller,
                Page.of(request, 0, FORMATS)
                        .into(
                                ListExportsResponse.newBuilder(),
                                format -> Export.newBuilder()
                                        .setName(subnet + "/exports/" + format.id())
                                        .setDescription(format.description)
                                        .setMediaType(format.mediaType)
                                        .build())
                        .build());
    }

    @Override
    public void downloadExport(DownloadExportRequest request, StreamObserver<HttpBody> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "exports");
        View view = views.of(name);
        ExportFormat format = FORMATS.stream()
                .filter(known -> known.id().equals(name.id()))
                .findFirst()
                .orElseThrow(() -> Errors.notFound(
                        "name",
                        "there is no export '" + name.id() + "'; the formats are "
                                + FORMATS.stream().map(ExportFormat::id).collect(joining(", "))));
        streams.sendFile(caller, format.mediaType, format.content(view, request, settings));
    }
}
