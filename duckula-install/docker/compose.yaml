# The console and ZooKeeper on one machine. In the unpacked distribution:
#
#   docker compose -f docker/compose.yaml up --detach --build
#   docker compose -f docker/compose.yaml exec console cat first-password
#
# Then log in at http://127.0.0.1:8080 as admin.
#
# Until you add servers, jobs run inside the console's container and take up to 512 MiB each. They end with it, and
# resume from their checkpoints when it is up again. Podman needs the three image variables set to full names.
name: duckula

services:
  zookeeper:
    image: ${ZOOKEEPER_IMAGE:-zookeeper:3.9}
    restart: unless-stopped
    environment:
      ZOO_ADMINSERVER_ENABLED: "false"
      ZOO_AUTOPURGE_PURGEINTERVAL: "1"
    volumes:
      - zookeeper-data:/data
      - zookeeper-log:/datalog

  console:
    image: ${DUCKULA_IMAGE:-duckula}:${DUCKULA_VERSION:-local}
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE: ${DUCKULA_BASE_IMAGE:-eclipse-temurin:17-jre}
    command: [console]
    depends_on: [zookeeper]
    restart: unless-stopped
    # Collects the exit status of the jobs that the console detaches.
    init: true
    # Names this machine in the jobs' status, so it should not change with the container.
    hostname: duckula-console
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      zk: zookeeper:2181
      DUCKULA_CONSOLE_HOST: 0.0.0.0
    ports:
      - 127.0.0.1:${DUCKULA_PORT:-8080}:8080
    extra_hosts:
      - host.docker.internal:host-gateway
    # It holds secret.key, without which the stored passwords cannot be read.
    volumes:
      - data:/data/duckula-data

volumes:
  data:
  zookeeper-data:
  zookeeper-log:
