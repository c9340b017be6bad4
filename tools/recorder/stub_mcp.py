"""An MCP server that offers the tools named on its command line. They do nothing."""

import json
import sys


def main() -> None:
    tools = [
        {
            "name": name,
            "description": name,
            "inputSchema": {"type": "object", "properties": {}},
            **({"annotations": {"readOnlyHint": True}} if name == "peek" else {}),
        }
        for name in sys.argv[1:]
    ]
    results: dict[str, object] = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "stub", "version": "1"},
        },
        "tools/list": {"tools": tools},
        "tools/call": {"content": [{"type": "text", "text": "ok"}]},
    }
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            result = results.get(message["method"], {})
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)


if __name__ == "__main__":
    main()
