# Heddle with PostgreSQL, Prometheus and Grafana, published on loopback only. docs/deployment.md has the details.
#
#   docker compose up                                the built-in demo fabric
#   docker compose --profile ibsim up                a fabric in ibsim, through libibumad
#   docker compose --profile hardware up             the real fabric behind /dev/infiniband
#   docker compose run --rm secrets operator-token   prints the token that the console and the API ask for
name: heddle

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-heddle: &heddle
  <<: *confined
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      BASE: ${HEDDLE_BASE_IMAGE:-debian:bookworm-slim}
  image: heddle
  pull_policy: never
  entrypoint: [sh, -c, 'set -a && . /secrets/environment && exec "$$@" --config /etc/heddle/heddle.yaml', sh]
  volumes:
    - heddle-secrets:/secrets:ro
    - ./deploy/compose/heddle.yaml:/etc/heddle/heddle.yaml:ro
  # The binding to libibumad unpacks a library there.
  tmpfs: ["/tmp:exec"]
  depends_on: &stored
    postgres: {condition: service_healthy}

# Whichever profile runs, Heddle has the same name and ports.
x-reachable: &reachable
  networks:
    default: {aliases: [heddle]}
  ports:
    - 127.0.0.1:${HEDDLE_HTTP_PORT:-8080}:8080
    - 127.0.0.1:${HEDDLE_GRPC_PORT:-9090}:9090

x-after-secrets: &after-secrets
  secrets: {condition: service_completed_successfully}

services:
  heddle:
    <<: [*heddle, *reachable]
    profiles: [demo]
    command: [heddle, serve]
    environment: {DATABASE: demo}

  heddle-ibsim:
    <<: *heddle
    profiles: [ibsim]
    command: [ibsim-run, heddle, serve, --umad]
    environment: {DATABASE: ibsim}
    network_mode: service:ibsim
    depends_on:
      <<: *stored
      ibsim: {condition: service_healthy, restart: true}

  ibsim:
    <<: [*confined, *reachable]
    profiles: [ibsim]
    build:
      context: deploy/ibsim
      args:
        BASE: ${HEDDLE_BASE_IMAGE:-debian:bookworm-slim}
    image: heddle-ibsim
    pull_policy: never
    volumes: ["${IBSIM_TOPOLOGY:-./deploy/ibsim/fabric.topo}:/etc/ibsim/fabric.topo:ro"]
    tmpfs: [/tmp]

  heddle-hardware:
    <<: [*heddle, *reachable]
    profiles: [hardware]
    command: [heddle, serve, "--umad=${HEDDLE_UMAD:-true}"]
    environment: {DATABASE: hardware}
    devices: [/dev/infiniband]
    # The host's group that may open the umad and issm devices.
    group_add: ["${HEDDLE_DEVICE_GID:-10001}"]

  secrets:
    image: ${HEDDLE_BASE_IMAGE:-debian:bookworm-slim}
    entrypoint: [sh, /make-secrets]
    network_mode: none
    volumes:
      - ./deploy/compose/make-secrets:/make-secrets:ro
      - heddle-secrets:/secrets/heddle
      - postgres-secrets:/secrets/postgres
      - prometheus-secrets:/secrets/prometheus
      - grafana-secrets:/secrets/grafana

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    depends_on: *after-secrets
    environment:
      POSTGRES_USER: heddle
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - postgres-secrets:/secrets:ro
      - postgres:/var/lib/postgresql/data
      - ./deploy/compose/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      # Over TCP, which the server that only sets up the databases does not listen on.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, heddle]
      interval: 2s
      start_period: 1m

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    depends_on: *after-secrets
    # Its usual port is that of Heddle's gRPC.
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9091}:9090"]
    volumes:
      - prometheus-secrets:/secrets:ro
      - prometheus:/prometheus
      - ./deploy/prometheus:/etc/prometheus:ro

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on: *after-secrets
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana-password
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/manager.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - grafana-secrets:/secrets:ro
      - grafana:/var/lib/grafana
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  postgres:
  prometheus:
  grafana:
  heddle-secrets:
  postgres-secrets:
  prometheus-secrets:
  grafana-secrets:
