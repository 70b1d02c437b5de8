"""What a client of HTTP or MCP may do, which is less than what the desk's owner may."""
