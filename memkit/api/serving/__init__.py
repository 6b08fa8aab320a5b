"""What the MCP tools answer."""
