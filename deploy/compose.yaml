# Postgres, two replicas, and nginx for TLS. docs/operations.md has the steps.
name: rollbook

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    ROLLBOOK_DATABASE_URL: postgresql://rollbook@postgres/rollbook
    # Apart from the URL, where its punctuation would have to be encoded.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    ROLLBOOK_ADMIN_TOKEN: ${ROLLBOOK_ADMIN_TOKEN:?Set it in deploy/.env}
  depends_on:
    postgres:
      condition: service_healthy
  networks: [inside]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  stop_grace_period: 20s
  restart: unless-stopped

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: rollbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql
    networks: [inside]
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rollbook]
      interval: 5s
      retries: 12
    shm_size: 256m
    restart: unless-stopped

  rollbook-1: *replica
  rollbook-2: *replica

  proxy:
    image: nginx:1.28
    ports: ["443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ./tls:/etc/nginx/tls:ro
    # nginx looks the replicas up once, when it starts.
    depends_on:
      rollbook-1: {condition: service_healthy, restart: true}
      rollbook-2: {condition: service_healthy, restart: true}
    networks: [inside, outside]
    ulimits:
      nofile: 65536
    restart: unless-stopped

networks:
  inside:
    internal: true
  outside:

volumes:
  postgres:
