package dev.heddle.rpc;

import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.rpc.Streams.Content;
import java.util.function.BiFunction;

/**
 * One file under {@code exports}. Every bean of this type is served.
 *
 * @param id the last part of its resource name
 * @param content may refuse the request at once; the file is written later, from the same view
 */
public record ExportFormat(
        String id, String mediaType, String description, BiFunction<View, DownloadExportRequest, Content> content) {}
