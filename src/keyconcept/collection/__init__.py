"""A folder's findings and corrections in one SQLite file. Start at `api.py` and `schema.sql`."""
