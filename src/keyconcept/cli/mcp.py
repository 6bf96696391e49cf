"""`keyconcept mcp`."""

from keyconcept.cli.answers import DbOption
from keyconcept.errors import require


def mcp(db: DbOption) -> None:
    """Serve a collection to a client of the Model Context Protocol, over standard input and output."""
    require("mcp", extra="mcp")
    from keyconcept.integrations.mcp import server_for

    server_for(db).run("stdio")
