package dev.heddle.web.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.heddle.api.v1.HopEntry;
import dev.heddle.api.v1.ListHopEntriesResponse;
import dev.heddle.api.v1.ListNodesResponse;
import dev.heddle.api.v1.ListPortsResponse;
import dev.heddle.api.v1.ListSweepsResponse;
import dev.heddle.api.v1.Subnet;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MessageJsonTest {
    private final Random random = new Random(1);

    @Test
    void printsWhatTheLibraryPrints() throws IOException {
        List<Message> types = List.of(
                ListHopEntriesResponse.getDefaultInstance(),
                ListNodesResponse.getDefaultInstance(),
                ListPortsResponse.getDefaultInstance(),
                ListSweepsResponse.getDefaultInstance(),
                Subnet.getDefaultInstance());
        for (int round = 0; round < 300; round++) {
            assertPrintsAlike(anyOf(types.get(round % types.size()).newBuilderForType(), 0));
        }
    }

    @Test
    void aLongPageMayShareListsAmongItsItems() throws IOException {
        ListHopEntriesResponse.Builder page = ListHopEntriesResponse.newBuilder();
        for (int shared = 0; shared < 300; shared++) {
            HopEntry entry = (HopEntry) anyOf(HopEntry.newBuilder(), 0);
            page.addEntries(entry).addEntries(entry.toBuilder().setLid(shared));
        }

        assertPrintsAlike(page.build());
    }

    private static void assertPrintsAlike(Message message) throws IOException {
        StringWriter text = new StringWriter();
        MessageJson.print(message, text);
        assertThat(text).hasToString(MessageJson.FORMAT.print(message));
    }

    private Message anyOf(Message.Builder message, int depth) {
        if (depth > 4 || message.getDescriptorForType().getFullName().startsWith("google.")) {
            return message.build();
        }
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            for (int count = random.nextInt(field.isRepeated() ? 4 : 2); count > 0; count--) {
                if (field.isRepeated()) {
                    message.addRepeatedField(field, anyValue(message, field, depth));
                } else {
                    message.setField(field, anyValue(message, field, depth));
                }
            }
        }
        return message.build();
    }

    private Object anyValue(Message.Builder owner, FieldDescriptor field, int depth) {
        return switch (field.getJavaType()) {
            case INT -> random.nextInt(3) - 1;
            case LONG -> random.nextLong();
            case FLOAT -> random.nextFloat();
            case DOUBLE -> random.nextDouble();
            case BOOLEAN -> random.nextBoolean();
            case STRING -> "a" + (char) random.nextInt(random.nextBoolean() ? 0x80 : 0x2030);
            case BYTE_STRING -> ByteString.copyFromUtf8("bytes");
            case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(random.nextInt(12));
            case MESSAGE -> anyOf(owner.newBuilderForField(field), depth + 1);
        };
    }
}
