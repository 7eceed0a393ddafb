# Stands in for the published PostgreSQL image, as far as compose.yaml uses it. See make.sh.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql-17 \
 && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
COPY start-postgres.sh /usr/local/bin/
ENV PATH=/usr/lib/postgresql/17/bin:$PATH PGDATA=/var/lib/postgresql/data LANG=C.UTF-8
USER postgres
STOPSIGNAL SIGINT
CMD ["start-postgres.sh"]
