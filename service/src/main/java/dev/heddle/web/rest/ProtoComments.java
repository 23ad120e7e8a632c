package dev.heddle.web.rest;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.SourceCodeInfo.Location;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;

/** The comments of the .proto files. Generated classes lack them, so the build keeps them in a descriptor set. */
final class ProtoComments {
    private final Map<String, String> byFullName = new HashMap<>();

    ProtoComments() {
        try (InputStream in = new ClassPathResource("heddle-v1.binpb").getInputStream()) {
            for (FileDescriptorProto file : FileDescriptorSet.parseFrom(in).getFileList()) {
                for (Location location : file.getSourceCodeInfo().getLocationList()) {
                    if (location.hasLeadingComments() && location.getPathCount() % 2 == 0) {
                        String text = location.getLeadingComments()
                                .replace("\n ", "\n")
                                .strip();
                        byFullName.put(fullName(file, location.getPathList()), text);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String of(GenericDescriptor element) {
        return byFullName.getOrDefault(element.getFullName(), "");
    }

    /** A path is pairs of field number and index that lead from the file to one of its declarations. */
    private static String fullName(FileDescriptorProto file, List<Integer> path) {
        StringBuilder name = new StringBuilder(file.getPackage());
        Message element = file;
        for (int i = 0; i < path.size(); i += 2) {
            Object children = element.getField(element.getDescriptorForType().findFieldByNumber(path.get(i)));
            if (!(children instanceof List<?> list && list.get(path.get(i + 1)) instanceof Message child)) {
                return "";
            }
            element = child;
            name.append('.').append(child.getField(child.getDescriptorForType().findFieldByNumber(1)));
        }
        return name.toString();
    }
}
