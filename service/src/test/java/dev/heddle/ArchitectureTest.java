package dev.heddle;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** From the bottom up. */
    private static final List<String> PARTS = List.of(
            "util", "model", "format", "verify", "sim", "analysis", "policy", "plan", "manager", "store", "web", "app");

    /** A defect in what they judge must not be able to hide in them. */
    private static final List<String> JUDGES = List.of("verify", "sim");

    private static final String[] EDGE = packages("web", "app");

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
    void everyClassIsInAPartAndImportsOnlyFromThoseBelow() {
        classes()
                .that()
                .resideOutsideOfPackages(packages("ib"))
                .should()
                .resideInAnyPackage(packages(PARTS.toArray(String[]::new)))
                .check(product);
        for (String part : PARTS.subList(0, PARTS.size() - 1)) {
            List<String> barred = PARTS.stream()
                    .skip(PARTS.indexOf(JUDGES.contains(part) ? "model" : part) + 1L)
                    .filter(other -> !other.equals(part))
                    .toList();
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(part))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(barred.toArray(String[]::new)))
                    .check(product);
        }
    }

    @Test
    void theSimulatorsAuditSharesNoCodeWithWhatItJudges() {
        noClasses()
                .that()
                .haveNameMatching(".*\\.(Audit|UnicastWalk|Flood|CreditGraph|Defect)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("verify", "analysis", "plan", "manager"))
                .check(new ClassFileImporter().importPackages("dev.heddle.sim"));
    }

    @Test
    void noTwoClassesHaveOneName() {
        assertThat(product.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void planningSendsNothingAndKnowsNoClockOrStore() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("model", "verify", "analysis", "plan"))
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage(packages("ib.port", "ib.transport", "ib.umad", "sim", "util.change"))
                                .or(assignableTo(InstantSource.class)))
                .check(product);
    }

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.heddle." + name + "..").toArray(String[]::new);
    }
}
