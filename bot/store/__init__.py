"""Storage: one set of queries, on SQLite or PostgreSQL."""
