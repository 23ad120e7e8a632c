<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>dev.heddle</groupId>
  <artifactId>heddle-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Heddle</name>
  <description>An InfiniBand subnet manager that proves its routes and answers through an API</description>

  <modules>
    <module>api</module>
    <module>ib-native</module>
    <module>service</module>
  </modules>

  <properties>
    <!-- Two test classes run at a time, since many of them mostly wait for other programs. -->
    <forkCount>2</forkCount>
    <java.version>17</java.version>
    <archunit.version>1.5.1</archunit.version>
    <commons-io.version>2.20.0</commons-io.version>
    <checker-qual.version>3.55.1</checker-qual.version>
    <error-prone.version>2.42.0</error-prone.version>
    <!-- The flavour and version that grpc-java brings. -->
    <guava.version>33.6.0-android</guava.version>
    <jmh.version>1.37</jmh.version>
    <jazzer.version>0.30.0</jazzer.version>
    <jnr-ffi.version>2.3.7</jnr-ffi.version>
    <jqwik.version>1.9.3</jqwik.version>
    <nullaway.version>0.13.8</nullaway.version>
    <palantir-java-format.version>2.89.0</palantir-java-format.version>
    <pcollections.version>5.0.0</pcollections.version>
    <picocli.version>4.7.7</picocli.version>
    <spotless.version>3.11.0</spotless.version>
    <!-- Hot data is primitive arrays, so records may hold them. -->
    <error-prone.args>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.* -XepDisableWarningsInGeneratedCode -Xep:MissingSummary:OFF -Xep:ArrayRecordComponent:OFF</error-prone.args>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Formatter, Error Prone and NullAway: on in CI, and elsewhere with -Plint. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>env.CI</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${error-prone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone.args} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.heddle</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone.args} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.heddle</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>${spotless.version}</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>${palantir-java-format.version}</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
