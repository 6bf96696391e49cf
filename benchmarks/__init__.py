"""One command for each table in docs/. The peers are never dependencies of the package."""
