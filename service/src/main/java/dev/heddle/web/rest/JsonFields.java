package dev.heddle.web.rest;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.heddle.web.rpc.Enums;
import dev.heddle.web.rpc.Errors;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Fills a message from JSON one value at a time, because {@link JsonFormat} does not say which field it refused. */
final class JsonFields {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private JsonFields() {}

    /** @param path where {@code json} lies in the request, ending in a dot, or empty at the top */
    static void merge(JsonNode json, Message.Builder message, String path) {
        json.forEachEntry((key, value) -> {
            FieldDescriptor field = find(message.getDescriptorForType(), key, path);
            if (!value.isNull()) {
                set(message, field, value, path + field.getName());
            }
        });
    }

    /** A field by its JSON name or by its name in the .proto file. */
    static FieldDescriptor find(Descriptor type, String key, String path) {
        return type.getFields().stream()
                .filter(field ->
                        field.getJsonName().equals(key) || field.getName().equals(key))
                .findFirst()
                .orElseThrow(() -> Errors.invalid(
                        path + key,
                        type.getFields().stream()
                                .map(FieldDescriptor::getJsonName)
                                .collect(joining(", ", "is unknown; the fields are ", ""))));
    }

    /** Whether JSON spells the field's values as objects of fields, unlike scalars, maps, times and masks. */
    static boolean isNested(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                && !field.isMapField()
                && !field.getMessageType().getFullName().startsWith("google.protobuf.");
    }

    static void set(Message.Builder message, FieldDescriptor field, JsonNode json, String name) {
        if (field.isMapField()) {
            message.setField(field, convert(message, field, json, name));
        } else if (field.isRepeated()) {
            if (!json.isArray()) {
                throw Errors.invalid(name, "must be an array");
            }
            for (int i = 0; i < json.size(); i++) {
                message.addRepeatedField(field, value(message, field, json.get(i), name + "[" + i + "]"));
            }
        } else if (message.hasField(field)) {
            throw Errors.invalid(name, "is given twice");
        } else if (field.getRealContainingOneof() != null && message.hasOneof(field.getRealContainingOneof())) {
            FieldDescriptor other = message.getOneofFieldDescriptor(field.getRealContainingOneof());
            throw Errors.invalid(name, "cannot be given together with " + other.getJsonName());
        } else {
            message.setField(field, value(message, field, json, name));
        }
    }

    private static Object value(Message.Builder message, FieldDescriptor field, JsonNode json, String name) {
        if (isNested(field) && json.isObject()) {
            Message.Builder nested = message.newBuilderForField(field);
            merge(json, nested, name + ".");
            return nested.build();
        }
        if (isNested(field) || json.isContainer() || json.isNull()) {
            throw Errors.invalid(name, expected(field));
        }
        JsonNode spelled = field.getJavaType() == FieldDescriptor.JavaType.ENUM && json.isString()
                ? NODES.stringNode(json.stringValue().toUpperCase(Locale.ROOT))
                : json;
        return field.isRepeated()
                ? ((List<?>) convert(message, field, NODES.arrayNode().add(spelled), name)).get(0)
                : convert(message, field, spelled, name);
    }

    private static Object convert(Message.Builder message, FieldDescriptor field, JsonNode json, String name) {
        Message.Builder scratch = message.getDefaultInstanceForType().newBuilderForType();
        try {
            JsonFormat.parser()
                    .merge(NODES.objectNode().set(field.getName(), json).toString(), scratch);
            return scratch.getField(field);
        } catch (InvalidProtocolBufferException refused) {
            throw Errors.invalid(name, expected(field) + ", not " + json);
        }
    }

    private static String expected(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT ->
                field.getType() == FieldDescriptor.Type.UINT32
                        ? "must be a whole number from 0 to 4294967295"
                        : "must be a whole number of 32 bits";
            case LONG -> "must be a whole number of 64 bits";
            case FLOAT, DOUBLE -> "must be a number";
            case BOOLEAN -> "must be true or false";
            case STRING -> "must be a string";
            case BYTE_STRING -> "must be a string in base64";
            case ENUM -> Enums.expected(field.getEnumType());
            case MESSAGE ->
                switch (field.getMessageType().getFullName()) {
                    case "google.protobuf.Timestamp" -> "must be a time such as \"2030-01-31T12:00:00Z\"";
                    case "google.protobuf.Duration" -> "must be a span in seconds such as \"90s\"";
                    case "google.protobuf.FieldMask" -> "must be field names with commas between them";
                    default -> "must be an object";
                };
        };
    }
}
