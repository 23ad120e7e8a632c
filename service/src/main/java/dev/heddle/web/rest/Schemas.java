package dev.heddle.web.rest;

import com.google.api.FieldBehavior;
import com.google.api.FieldBehaviorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The JSON schemas of protobuf messages, as protobuf's JSON mapping spells them. */
final class Schemas {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final ProtoComments comments;
    private final ObjectNode components;

    /** @param components gains a schema for each message that is referred to */
    Schemas(ProtoComments comments, ObjectNode components) {
        this.comments = comments;
        this.components = components;
    }

    static boolean is(FieldDescriptor field, FieldBehavior behavior) {
        return field.getOptions().getExtension(FieldBehaviorProto.fieldBehavior).contains(behavior);
    }

    ObjectNode reference(Descriptor message) {
        String name =
                message.getFullName().substring(message.getFile().getPackage().length() + 1);
        if (!components.has(name)) {
            // The empty entry ends the recursion of a message that holds itself.
            components.putObject(name).setAll(object(message, List.of()));
        }
        return NODES.objectNode().put("$ref", "#/components/schemas/" + name);
    }

    /** A message less the fields that a request gives in its path. */
    ObjectNode object(Descriptor message, Collection<String> without) {
        ObjectNode schema = type("object").put("description", comments.of(message));
        ObjectNode properties = schema.putObject("properties");
        for (FieldDescriptor field : message.getFields()) {
            if (!without.contains(field.getName())) {
                ObjectNode property = of(field).put("description", describe(field));
                properties.set(field.getJsonName(), property);
                if (is(field, FieldBehavior.OUTPUT_ONLY)) {
                    property.put("readOnly", true);
                }
                if (is(field, FieldBehavior.REQUIRED)) {
                    schema.withArrayProperty("required").add(field.getJsonName());
                }
            }
        }
        return schema;
    }

    ObjectNode of(FieldDescriptor field) {
        if (field.isMapField()) {
            return type("object")
                    .set("additionalProperties", value(field.getMessageType().findFieldByName("value")));
        }
        return field.isRepeated() ? type("array").set("items", value(field)) : value(field);
    }

    /** The field's comment, followed by those of its enum's values. */
    String describe(FieldDescriptor field) {
        boolean isEnum = field.getJavaType() == FieldDescriptor.JavaType.ENUM;
        return comments.of(field) + (isEnum ? describeValues(field.getEnumType()) : "");
    }

    String describeValues(EnumDescriptor type) {
        return type.getValues().stream()
                .filter(value -> value.getNumber() != 0)
                .map(value -> "- `" + value.getName() + "` " + comments.of(value))
                .collect(Collectors.joining("\n", "\n\n", ""));
    }

    private ObjectNode value(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> type("integer").put("format", field.getType().name().toLowerCase(Locale.ROOT));
            case LONG -> type("string").put("format", field.getType().name().toLowerCase(Locale.ROOT));
            case FLOAT, DOUBLE -> type("number");
            case BOOLEAN -> type("boolean");
            case STRING -> type("string");
            case BYTE_STRING -> type("string").put("contentEncoding", "base64");
            case ENUM -> {
                ObjectNode schema = type("string");
                field.getEnumType()
                        .getValues()
                        .forEach(value -> schema.withArrayProperty("enum").add(value.getName()));
                yield schema;
            }
            case MESSAGE ->
                switch (field.getMessageType().getFullName()) {
                    case "google.protobuf.Timestamp" -> type("string").put("format", "date-time");
                    case "google.protobuf.Duration" -> type("string").put("pattern", "^-?[0-9]+(\\.[0-9]+)?s$");
                    case "google.protobuf.FieldMask" -> type("string");
                    default -> reference(field.getMessageType());
                };
        };
    }

    static ObjectNode type(String name) {
        return NODES.objectNode().put("type", name);
    }
}
