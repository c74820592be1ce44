"""Adds the commands that wait for the answer to a question."""

STEPS: tuple[str, ...] = (
    """
    DROP TABLE IF EXISTS questions;
    CREATE TABLE questions (
        server BIGINT NOT NULL,
        id BIGINT NOT NULL,
        asker BIGINT NOT NULL,
        at BIGINT NOT NULL,
        command TEXT NOT NULL,
        PRIMARY KEY (server, id)
    );
    CREATE INDEX questions_by_asker ON questions (asker, server, id)
    """,
)
