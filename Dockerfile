FROM python:3.11-slim-trixie

# pg_dump makes PostgreSQL's backups, and the copy before a migration.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin tablekeeper \
    && install -d -o tablekeeper -g tablekeeper -m 700 /data

COPY . /usr/src/tablekeeper
RUN pip install --no-cache-dir --constraint /usr/src/tablekeeper/requirements-dev.txt "/usr/src/tablekeeper[postgres]"

ENV XDG_DATA_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["tablekeeper"]
