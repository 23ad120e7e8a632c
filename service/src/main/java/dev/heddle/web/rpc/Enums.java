package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.ProtocolMessageEnum;

/** Enums of the contract. Their values are named like the model's, and a test holds each pair together. */
public final class Enums {
    private Enums() {}

    /** The value of {@code type} that has the same name. */
    public static <T extends Enum<T>> T like(Enum<?> value, Class<T> type) {
        return Enum.valueOf(type, value.name());
    }

    /** Whether a value passes a request's filter, which lets all pass when it is not set. */
    public static boolean admits(ProtocolMessageEnum filter, Enum<?> value) {
        return filter.getNumber() == 0 || filter.getValueDescriptor().getName().equals(value.name());
    }

    /** Says which values a caller may choose from. */
    public static String expected(EnumDescriptor type) {
        return type.getValues().stream()
                .filter(value -> value.getNumber() != 0)
                .map(EnumValueDescriptor::getName)
                .collect(joining(", ", "must be one of ", ""));
    }
}
