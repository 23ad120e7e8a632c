# Build from the top of the project: docker build -f deploy/Dockerfile -t heddle .

# Debian 12, or an image made from it.
ARG BASE=debian:bookworm-slim

FROM $BASE AS build
# Names a packaged jar, service/target/heddle.jar, to use in place of compiling the source.
ARG JAR=
RUN [ -n "$JAR" ] || { apt-get update \
    && apt-get install -y --no-install-recommends maven openjdk-17-jdk-headless; }
WORKDIR /source
COPY . .
RUN [ -n "$JAR" ] || mvn -B -q package -Dmaven.test.skip=true -Dassembly.skipAssembly=true
RUN cp "${JAR:-service/target/heddle.jar}" /heddle.jar

FROM $BASE
# ibsim-utils brings ibsim-run, which attaches Heddle to a simulator in another container. curl is for the health check.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless libibumad3 ibsim-utils libumad2sim0 curl \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && useradd --uid 10001 --user-group --home-dir /var/lib/heddle --shell /usr/sbin/nologin heddle \
    && install -d -o heddle -g heddle /var/lib/heddle
COPY --from=build /heddle.jar /source/deploy/heddle /opt/heddle/
ENV HEDDLE_CACHE=/opt/heddle/cache LANG=C.UTF-8
RUN chmod 755 /opt/heddle/heddle && chmod 644 /opt/heddle/heddle.jar \
    && ln -s /opt/heddle/heddle /usr/local/bin/heddle && heddle prepare

USER 10001:10001
WORKDIR /var/lib/heddle
VOLUME /var/lib/heddle
EXPOSE 8080 9090
HEALTHCHECK --interval=5s --start-period=2m \
    CMD curl -fs --noproxy '*' "http://127.0.0.1:${HEDDLE_HTTP_PORT:-8080}/actuator/health/liveness" || exit 1
ENTRYPOINT ["heddle"]
CMD ["serve"]
