package dev.heddle.web.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();
    private final JsonNode document = rest.get("/openapi.json").json();

    @Test
    void everyRouteIsDescribedInTheWordsOfTheContract() {
        assertThat(heddle.server().bean(RouteTable.class).all()).isNotEmpty().allSatisfy(route -> {
            JsonNode operation = document.get("paths")
                    .required(route.path().toString())
                    .required(route.httpMethod().toLowerCase(Locale.ROOT));
            assertThat(operation.get("summary").asString()).endsWith(".");
            assertThat(operation.get("parameters").findValuesAsString("name"))
                    .doesNotHaveDuplicates()
                    .containsAll(route.path().parameters());
        });
        assertThat(document.findValuesAsString("operationId")).doesNotHaveDuplicates();
        assertThat(document.at("/components/schemas/Node/properties/guid/description")
                        .asString())
                .isEqualTo("The node GUID.");
    }

    @Test
    void everyReferenceLeadsSomewhere() {
        assertThat(document.findValuesAsString("$ref"))
                .isNotEmpty()
                .allMatch(target -> document.at(target.substring(1)).isObject());
    }

    @Test
    void identifiersAreNamedAfterTheirCollections() {
        assertThat(document.get("paths").propertyNames())
                .contains(
                        "/v1/subnets/{subnet}/switches/{switch}/lft",
                        "/v1/subnets/{subnet}/multicastGroups/{multicastGroup}:join");
    }

    @Test
    void aSchemaNamesTheFieldsOfARealAnswer() {
        JsonNode node = rest.get(LocalHeddle.DEFAULT + "/nodes").json().at("/nodes/0");

        assertThat(document.at("/components/schemas/Node/properties").propertyNames())
                .containsExactlyElementsOf(node.propertyNames());
    }

    @Test
    void thePageLoadsEverythingFromTheJar() {
        Rest.Answer page = rest.get("/docs");
        List<String> files = Pattern.compile("(?:src|href)=\"([^\"]+)\"")
                .matcher(page.text())
                .results()
                .map(link -> link.group(1))
                .toList();

        assertThat(files)
                .hasSize(4)
                .allSatisfy(file -> assertThat(rest.get(file).text()).isNotEmpty());
        assertThat(page.header("Content-Security-Policy")).startsWith("default-src 'self'");
    }
}
