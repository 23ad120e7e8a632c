package dev.heddle.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

/** The console is type-checked against its own declarations, so those must agree with the contract. */
class ContractTest {
    private static final Pattern INTERFACE = Pattern.compile("interface (\\w+) \\{([^}]*)}");
    private static final Pattern FIELD = Pattern.compile("(\\w+)\\??: ([^;]+);");

    @Test
    void everyFieldThatTheConsoleReadsIsInTheContract() throws IOException {
        byte[] contract = new ClassPathResource("heddle-v1.binpb").getContentAsByteArray();
        Map<String, List<DescriptorProto>> messages = FileDescriptorSet.parseFrom(contract).getFileList().stream()
                .flatMap(file -> file.getMessageTypeList().stream())
                .flatMap(message -> Stream.concat(Stream.of(message), message.getNestedTypeList().stream()))
                .collect(Collectors.groupingBy(DescriptorProto::getName));
        String declarations = new ClassPathResource("static/console/api/contract.d.ts").getContentAsString(UTF_8);

        assertThat(INTERFACE.matcher(declarations).results())
                .isNotEmpty()
                .allSatisfy(declared -> assertThat(messages.get(declared.group(1)))
                        .as(declared.group(1))
                        .anySatisfy(message -> assertThat(
                                        message.getFieldList().stream().map(ContractTest::declaration))
                                .containsAll(fields(declared))));
    }

    private static List<String> fields(MatchResult declared) {
        return FIELD.matcher(declared.group(2))
                .results()
                .map(field -> field.group(1) + ": " + field.group(2).replaceFirst("^Record<.*", "map"))
                .toList();
    }

    private static String declaration(FieldDescriptorProto field) {
        String message = field.getTypeName().replaceFirst(".*\\.", "");
        if (message.equalsIgnoreCase(field.getJsonName() + "Entry")) {
            return field.getJsonName() + ": map";
        }
        String type =
                switch (field.getType()) {
                    case TYPE_BOOL -> "boolean";
                    case TYPE_INT32, TYPE_DOUBLE -> "number";
                    case TYPE_MESSAGE -> message.equals("Timestamp") ? "string" : message;
                    default -> "string";
                };
        boolean repeated = field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED;
        return field.getJsonName() + ": " + type + (repeated ? "[]" : "");
    }
}
