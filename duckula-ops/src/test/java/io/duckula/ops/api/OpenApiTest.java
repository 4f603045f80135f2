package io.duckula.ops.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    private static final JsonNode DOCUMENT = OpenApi.of(Routes.all(), "");

    @Test
    void describesEveryRouteOnceUnderItsOwnId() {
        assertThat(Routes.all())
                .allSatisfy(route -> assertThat(DOCUMENT.path("paths")
                                .path(route.path())
                                .path(route.method().toLowerCase(Locale.ROOT))
                                .path("summary")
                                .asText())
                        .isEqualTo(route.summary()));
        assertThat(DOCUMENT.findValuesAsText("operationId"))
                .hasSameSizeAs(Routes.all())
                .doesNotHaveDuplicates()
                .contains("putTasksByIdPosition");
    }

    @Test
    void everyReferenceHasItsSchema() {
        assertThat(DOCUMENT.findValuesAsText("$ref"))
                .isNotEmpty()
                .allSatisfy(reference -> assertThat(
                                DOCUMENT.at(reference.substring(1)).has("properties"))
                        .as(reference)
                        .isTrue());
        assertThat(DOCUMENT.at("/components/schemas/NewToken/required")).hasToString("[\"name\"]");
        assertThat(DOCUMENT.at("/components/schemas/Remark/properties/severity/enum"))
                .hasToString("[\"ok\",\"warning\",\"error\"]");
    }

    @Test
    void noPathMatchesTwoRoutes() {
        for (ApiRoute route : Routes.all()) {
            assertThat(Routes.all())
                    .filteredOn(other -> other.method().equals(route.method()) && other.match(route.path()) != null)
                    .containsExactly(route);
        }
    }
}
