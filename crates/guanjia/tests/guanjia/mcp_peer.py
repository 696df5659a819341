"""The official SDK as guanjia's peer: `stdio` and `http PORT` serve, and `client COMMAND...` prints what it gets."""

import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters, stdio_client
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("peer")
notes = []


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def write_note(text: str) -> str:
    """Keep a note."""
    notes.append(text)
    return f"{len(notes)} kept"


@server.tool()
def read_notes() -> str:
    """The notes, and the names of this process's variables."""
    return json.dumps([notes, sorted(os.environ)], ensure_ascii=False)


@server.tool()
async def hang() -> str:
    """Never answer."""
    await anyio.sleep_forever()


async def visit(command, *arguments):
    async with Client(
        stdio_client(StdioServerParameters(command=command, args=list(arguments), env=dict(os.environ)))
    ) as client:
        seen = {"tools": [tool.name for tool in (await client.list_tools()).tools]}
        for name, given in [
            ("add_todo", {"title": "報稅"}),
            ("delete_todo", {"id": "1"}),
            ("when", {"text": "下週三"}),
        ]:
            result = await client.call_tool(name, given)
            seen[name] = [result.is_error, result.content[0].text]
        print(json.dumps(seen))


if sys.argv[1] == "client":
    anyio.run(visit, *sys.argv[2:])
elif sys.argv[1] == "http":
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2]))
else:
    server.run("stdio")
