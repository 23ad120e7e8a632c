package dev.heddle.web.rest;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Prints one message just as {@link #FORMAT} does, and leaves all but the commonest kinds of field to it. That sorts
 * the fields of every single message, which is most of the time for a page of many small ones. Here a list that the
 * items of a page share is printed only once, too.
 */
final class MessageJson {
    static final JsonFormat.Printer FORMAT =
            JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();

    private static final int CHUNK = 8 << 10;
    private static final int MAX_REMEMBERED_LISTS = 256;
    private static final String MAY_NEED_ESCAPE = "\"\\<>&='";

    private record Field(FieldDescriptor descriptor, String key, boolean optional) {}

    /** By type, its fields in the order of their numbers; none for a type that is left to {@link #FORMAT}. */
    private static final Map<Descriptor, List<Field>> FIELDS = new ConcurrentHashMap<>();

    private final Writer out;
    private final StringBuilder text = new StringBuilder();
    private final IdentityHashMap<List<?>, String> printed = new IdentityHashMap<>();
    private boolean inList;

    private MessageJson(Writer out) {
        this.out = out;
    }

    static void print(Message message, Writer out) throws IOException {
        MessageJson json = new MessageJson(out);
        json.message(message);
        out.append(json.text);
    }

    private static List<Field> fieldsOf(Descriptor type) {
        if (type.getFullName().startsWith("google.")
                || !type.getFields().stream().allMatch(MessageJson::isCommon)) {
            return List.of();
        }
        return type.getFields().stream()
                .sorted(Comparator.comparingInt(FieldDescriptor::getNumber))
                .map(field -> new Field(field, '"' + field.getJsonName() + "\":", field.hasPresence()))
                .toList();
    }

    private static boolean isCommon(FieldDescriptor field) {
        return switch (field.getType()) {
            case INT32, INT64, BOOL, STRING -> true;
            case ENUM -> !field.getEnumType().getFullName().startsWith("google.");
            case MESSAGE -> !field.isMapField();
            default -> false;
        };
    }

    private void message(Message message) throws IOException {
        List<Field> fields = FIELDS.computeIfAbsent(message.getDescriptorForType(), MessageJson::fieldsOf);
        if (fields.isEmpty()) {
            if (inList) {
                FORMAT.appendTo(message, text);
            } else {
                flush();
                FORMAT.appendTo(message, out);
            }
            return;
        }
        text.append('{');
        String separator = "";
        for (Field field : fields) {
            if (!field.optional || message.hasField(field.descriptor)) {
                text.append(separator).append(field.key);
                value(message.getField(field.descriptor));
                separator = ",";
            }
        }
        text.append('}');
    }

    private void value(Object value) throws IOException {
        if (value instanceof Integer number) {
            text.append(number.intValue());
        } else if (value instanceof String string) {
            string(string);
        } else if (value instanceof Message message) {
            message(message);
        } else if (value instanceof Long number) {
            text.append('"').append(number.longValue()).append('"');
        } else if (value instanceof EnumValueDescriptor constant) {
            boolean isKnown = constant.getIndex() >= 0;
            text.append(isKnown ? '"' + constant.getName() + '"' : Integer.toString(constant.getNumber()));
        } else if (value instanceof List<?> list) {
            if (inList) {
                innerList(list);
            } else {
                inList = true;
                items(list, true);
                inList = false;
            }
        } else {
            text.append(value);
        }
    }

    private void innerList(List<?> list) throws IOException {
        String known = printed.get(list);
        if (known != null) {
            text.append(known);
            return;
        }
        int start = text.length();
        items(list, false);
        if (printed.size() < MAX_REMEMBERED_LISTS && text.length() - start <= CHUNK) {
            printed.put(list, text.substring(start));
        }
    }

    /** @param outermost only then may the text be written out, since that of an inner list is read back */
    private void items(List<?> list, boolean outermost) throws IOException {
        text.append('[');
        String separator = "";
        for (Object item : list) {
            text.append(separator);
            value(item);
            separator = ",";
            if (outermost && text.length() >= CHUNK) {
                flush();
            }
        }
        text.append(']');
    }

    private void string(String string) throws IOException {
        for (int i = 0; i < string.length(); i++) {
            char letter = string.charAt(i);
            if (letter < ' ' || letter > '~' || MAY_NEED_ESCAPE.indexOf(letter) >= 0) {
                FORMAT.appendTo(StringValue.of(string), text);
                return;
            }
        }
        text.append('"').append(string).append('"');
    }

    private void flush() throws IOException {
        out.append(text);
        text.setLength(0);
    }
}
