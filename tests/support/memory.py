"""The memory graph of a test's home folder, and the real server to read and write it."""

import asyncio
import json
import os
from pathlib import Path

SERVER = ["mcp-server-memory"]


def graph_file():
    return Path.home() / ".omh/memory/graph.jsonl"


def write_graph(*records):
    graph_file().parent.mkdir(parents=True, exist_ok=True)
    graph_file().write_text("\n".join(map(json.dumps, records)))


def stored(kind=None):
    """The entities of one type, or every record."""
    lines = graph_file().read_text().split("\n") if graph_file().exists() else ()
    records = [json.loads(line) for line in lines if line]
    return [record for record in records if kind in (None, record.get("entityType"))]


def entity(name, kind, *observations):
    return {"type": "entity", "name": name, "entityType": kind, "observations": observations}


def about(source, target):
    return {"type": "relation", "from": source, "to": target, "relationType": "about"}


def call_server(tool, **arguments):
    """As an agent would: through the official SDK."""
    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def call():
        env = {**os.environ, "MEMORY_FILE_PATH": str(graph_file())}
        server = StdioServerParameters(command=SERVER[0], env=env)
        with open(os.devnull, "w") as quiet:
            async with stdio_client(server, quiet) as pipes, ClientSession(*pipes) as session:
                await session.initialize()
                return await session.call_tool(tool, arguments)

    result = asyncio.run(call())
    assert not result.is_error, result.content
    return result.structured_content
