mcp-will-call = Call { $tool } on the MCP server { $name }. What it does is not known here, and cannot be undone.
mcp-called = Called { $called }
mcp-works = The MCP server { $name } works, with { $count } tools.
mcp-bad-file = { $path } cannot be read at line { $line }.
    .hint = It must be JSON with "mcpServers", in which each server has a "command" or a "url".
mcp-unknown = There is no MCP server called { $name }.
    .hint = Those in mcp.json are: { $all }
mcp-unset = mcp.json uses the variable { $name }, which is not set.
    .hint = Set it, or write its value in the file.
mcp-failed = The MCP server { $name } failed: { $why }
    .hint = Check its entry in mcp.json, or sign in with: guanjia mcp login { $name }
mcp-tool-failed = { $called } failed: { $why }
mcp-timed-out = The MCP server { $name } did not answer within { $seconds } seconds, and was disconnected.
    .hint = It may have done the work all the same. To wait longer, raise mcp.timeout_seconds.
setting-mcp-timeout_seconds = The longest to wait for an MCP server
field-mcp-tool = tool's name
mcp-added = Added the MCP server { $name }, with { $count } tools
mcp-removed = Removed the MCP server { $name }
mcp-tool-count = { $count } tools
mcp-none = There is no MCP server. Add one with: guanjia mcp add NAME ADDRESS
mcp-bad-name = A server's name is one word of up to { $limit } letters, digits and dashes.
    .hint = For example: guanjia mcp add github https://api.githubcopilot.com/mcp/
mcp-name-taken = There is an MCP server called { $name } already.
    .hint = Choose another name, or remove that one first.
mcp-bad-pair = A variable or a header has no value.
    .hint = Write --env NAME=VALUE or --header "Name: value".
mcp-no-oauth = The MCP server { $name } wants a login, but does not let a new program register for one.
    .hint = Make a token on its site, and add it with --header "Authorization: Bearer TOKEN".

# What each tool is doing, as a row in the terminal or a line in a question.
doing-list_mcp_tools = Listing a server's tools
doing-call_mcp_tool = Using a server's tool
