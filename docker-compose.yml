# docker compose up --detach [--scale gateway=2 --scale game=3]; see docs/hosts/installing.md.
name: cellrace

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    CELLRACE_REDIS: redis://redis:6379
    CELLRACE_ARCHIVE: postgresql://cellrace@postgres:5432/cellrace
    PGPASSWORD: &password ${CELLRACE_POSTGRES_PASSWORD:-cellrace}
    CELLRACE_HOST: 0.0.0.0
    CELLRACE_PORT: "8000"
    # It is not published, so only other containers reach it.
    CELLRACE_METRICS: 0.0.0.0:9100
    # No gateway is published, so only Caddy reaches one, from whichever network Docker chose.
    CELLRACE_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    CELLRACE_LOG_FORMAT: ${CELLRACE_LOG_FORMAT:-json}
  depends_on:
    redis:
      condition: service_healthy
    postgres:
      condition: service_healthy
      # Play goes on without the archive.
      required: false
  logging: &logging
    driver: local

x-timing: &timing
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 60s

services:
  redis:
    image: redis:7.4-alpine
    command: >-
      redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction --save ""
      --zset-max-listpack-value 192
    restart: unless-stopped
    volumes:
      - redis:/data
    logging: *logging
    healthcheck:
      # With -e, a Redis that is still loading its data fails the check.
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      timeout: 2s
      retries: 3
      start_period: 10m

  # Redis's file keeps a deleted player's name until it is rewritten, which this asks for every 6 h.
  redis-rewrite:
    image: redis:7.4-alpine
    command: [redis-cli, -h, redis, -r, "-1", -i, "21600", bgrewriteaof]
    init: true
    restart: unless-stopped
    depends_on:
      redis:
        condition: service_healthy
    logging: *logging

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: cellrace
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    logging: *logging
    healthcheck:
      # By TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cellrace]
      interval: 2s
      timeout: 2s
      retries: 3
      start_period: 2m

  gateway:
    <<: *service
    command: [gateway]
    healthcheck:
      <<: *timing
      test: [CMD, cellrace, health, gateway]

  game:
    <<: *service
    command: [game]
    healthcheck:
      <<: *timing
      test: [CMD, cellrace, health, game]

  daily:
    <<: *service
    command: [daily]
    healthcheck:
      <<: *timing
      test: [CMD, cellrace, health, daily]

  caddy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      CELLRACE_SITE: ${CELLRACE_SITE:-:80}
    # Docker would pass IPv6 through a proxy, from one address. deploy/ipv6.compose.yml adds it.
    ports:
      - 0.0.0.0:${CELLRACE_HTTP_PORT:-80}:80
      - 0.0.0.0:${CELLRACE_HTTPS_PORT:-443}:443
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    depends_on: [gateway]
    logging: *logging

  # docker compose --profile monitoring up --detach; see docs/hosts/monitoring.md.
  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    logging: *logging

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    # Anyone who reaches it may look, and nobody can sign in. So only this machine reaches it.
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/cellrace.json
    ports:
      - 127.0.0.1:${CELLRACE_GRAFANA_PORT:-3000}:3000
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/cellrace.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/cellrace.yml:ro
      - ./deploy/grafana/dashboard.json:/etc/grafana/dashboards/cellrace.json:ro
    depends_on: [prometheus]
    logging: *logging

volumes:
  prometheus:
  redis:
  postgres:
  caddy:
