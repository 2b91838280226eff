# The cluster set-up on one machine. See docs/servers.md.
#
#   export QUALM_SERVERS_PASSWORD=$(openssl rand -hex 24)   # keep it: Postgres stores it on first start
#   docker compose up --wait
#
# There is no default password, since every local user can reach loopback. Postgres and NATS won't start without one.
name: qualm

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 60s

services:
  postgres:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: qualm
      POSTGRES_PASSWORD: ${QUALM_SERVERS_PASSWORD:-}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      # Over TCP, because the temporary server of the first start answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=qualm]

  nats:
    image: nats:2.11.17-alpine3.22
    restart: unless-stopped
    # The inner quotes stop NATS from reading a password that starts with a digit as a number.
    command:
      - sh
      - -c
      - >-
        QUOTED_PASSWORD="\"$${QUALM_SERVERS_PASSWORD:?set it before docker compose up}\""
        exec nats-server --config /etc/nats/qualm.conf
    environment:
      QUALM_SERVERS_PASSWORD: ${QUALM_SERVERS_PASSWORD:-}
    ports: ["127.0.0.1:4222:4222"]
    volumes: ["nats:/data", "./infra/nats.conf:/etc/nats/qualm.conf:ro"]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  temporal:
    image: temporalio/temporal:1.7.2
    restart: unless-stopped
    # The image's user can write only to its home.
    command: [server, start-dev, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db]
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
    volumes: ["temporal:/home/temporal"]
    healthcheck:
      <<: *health
      test: [CMD, temporal, operator, cluster, health, --address, "127.0.0.1:7233"]

  worker:
    build: .
    restart: unless-stopped
    command: [worker, --health-port, "8080"]
    environment:
      QUALM_DATABASE_URL: postgres://qualm:${QUALM_SERVERS_PASSWORD:-}@postgres:5432/qualm
      QUALM_NATS_URL: nats://qualm:${QUALM_SERVERS_PASSWORD:-}@nats:4222
      QUALM_TEMPORAL_ADDRESS: temporal:7233
      QUALM_HOME: /var/lib/qualm
      # A container's own host name changes when it is recreated, while its workspace stays.
      QUALM_HOST: docker
      # Passed on only if they are set.
      QUALM_KEY:
      OTEL_EXPORTER_OTLP_ENDPOINT:
    volumes: ["home:/var/lib/qualm", "${QUALM_WORKSPACE:-workspace}:/workspace"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_healthy }
      temporal: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]

  # No health check: the image holds nothing that could make a request.
  collector:
    image: otel/opentelemetry-collector-contrib:0.136.0
    profiles: [telemetry]
    restart: unless-stopped
    ports: ["127.0.0.1:4318:4318", "127.0.0.1:8889:8889"]
    volumes: ["./infra/otel-collector.yaml:/etc/otelcol-contrib/config.yaml:ro"]

volumes:
  postgres:
  nats:
  temporal:
  home:
  workspace:
