# PostgreSQL, a server and two workers. docs/operations.md says what to put in .env.
name: feedwright

x-feedwright: &feedwright
  build: .
  # The server has a browser too, for live logins.
  extends:
    file: compose.sandbox.yaml
    service: sandbox-${CHROME_SANDBOX:?set it to on or off in .env; compose.sandbox.yaml explains the choice}
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 5m30s # FEEDWRIGHT_DRAIN, and time to store the last results

x-settings: &settings
  FEEDWRIGHT_DATABASE: postgres://feedwright:${POSTGRES_PASSWORD:?put the output of openssl rand -hex 24 in .env}@database/feedwright?sslmode=disable
  FEEDWRIGHT_SECRET_KEY: ${FEEDWRIGHT_SECRET_KEY:?put the output of openssl rand -hex 32 in .env, and keep a copy}
  FEEDWRIGHT_SITE_CONCURRENCY: ${FEEDWRIGHT_SITE_CONCURRENCY:-8}
  FEEDWRIGHT_DRAIN: 5m

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: feedwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put the output of openssl rand -hex 24 in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while it sets itself up, the image runs a server that only has a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=feedwright]
      interval: 5s
      start_period: 60s

  server:
    <<: *feedwright
    command: [serve, --concurrency=0]
    environment:
      <<: *settings
      FEEDWRIGHT_TOKEN: ${FEEDWRIGHT_TOKEN:?put the output of openssl rand -hex 24 in .env}
      FEEDWRIGHT_PUBLIC_URL: ${FEEDWRIGHT_PUBLIC_URL:-http://127.0.0.1:8420}
    ports: ["127.0.0.1:8420:8420"]

  worker:
    <<: *feedwright
    command: [worker]
    environment:
      <<: *settings
      FEEDWRIGHT_CONCURRENCY: ${FEEDWRIGHT_CONCURRENCY:-4}
    deploy:
      replicas: 2

volumes:
  database:
