# One image for jobs and the console. Its context is the unpacked distribution:
#
#   docker build -f docker/Dockerfile -t duckula:4.1.0 .
#
# BASE needs Java 17 or later, glibc, sh, coreutils, grep and sed.
ARG BASE=eclipse-temurin:17-jre
FROM ${BASE}

ENV DUCKULA_HOME=/opt/duckula \
    DUCKULA_DATA=/data/duckula-data \
    HOME=/data/duckula-data

# Group 0 may write too, for platforms that choose the user themselves.
USER 0
RUN mkdir -p /data/duckula-data && chown 10001:0 /data/duckula-data && chmod 770 /data/duckula-data

COPY . /opt/duckula/

USER 10001:10001
WORKDIR /data/duckula-data

# Fails the build if the base has no suitable Java, or this user cannot read the files.
RUN DUCKULA_DATA=/dev/null /opt/duckula/bin/duckula --version

# The console, and a job's probes and metrics with DUCKULA_HTTP=0.0.0.0:2780.
EXPOSE 8080 2780
ENTRYPOINT ["/opt/duckula/bin/duckula"]
CMD ["--help"]
