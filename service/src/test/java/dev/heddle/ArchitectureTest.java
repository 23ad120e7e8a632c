package dev.heddle;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String[] EDGE = packages("rpc", "rest", "ufm", "metrics", "cli", "server", "security");
    private static final String[] PLANNING =
            packages("topology", "forwarding", "routing", "plan", "multicast", "verify", "analysis");

    private static JavaClasses product;

    @BeforeAll
    static void readClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(
                        location -> !location.contains("/test-classes/") && !location.contains("/dev/heddle/api/"))
                .importPackages("dev.heddle");
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.heddle.(**)").should().beFreeOfCycles().check(product);
    }

    @Test
    void frameworksStayAtTheEdge() {
        noClasses()
                .that()
                .resideOutsideOfPackages(EDGE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "com.google.protobuf..",
                        "io.grpc..",
                        "dev.heddle.api..",
                        "io.micrometer..",
                        "jakarta..",
                        "picocli..")
                .check(product);
    }

    /** The fault simulation and the fuzzers find the defects that Heddle survives by listening to the JDK's log. */
    @Test
    void theControlLoopLogsThroughTheJdk() {
        noClasses()
                .that()
                .resideOutsideOfPackages(EDGE)
                .and()
                .resideOutsideOfPackages(packages("store"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.slf4j..")
                .check(product);
    }

    @Test
    void nothingInsideKnowsTheEdge() {
        noClasses()
                .that()
                .resideOutsideOfPackages(EDGE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(EDGE)
                .check(product);
    }

    @Test
    void theVerifierSharesNothingWithTheEngines() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("verify"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("routing", "plan", "multicast"))
                .check(product);
    }

    @Test
    void planningKnowsNoFabricAndNoStore() {
        noClasses()
                .that()
                .resideInAnyPackage(PLANNING)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("ib.port", "ib.transport", "ib.umad", "sim", "store", "sweep", "subnet"))
                .check(product);
    }

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.heddle." + name + "..").toArray(String[]::new);
    }
}
