"""An outside agent in the standard library alone, so that it starts at once. argv picks its way."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path


def post(url, body, key):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    headers["Authorization"] = f"Bearer {key}"
    with urllib.request.urlopen(
        urllib.request.Request(url, json.dumps(body).encode(), headers)
    ) as r:
        return json.load(r)


def shop(method, **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    url, token = os.environ["REFUND_DESK_MCP_URL"], os.environ["REFUND_DESK_MCP_TOKEN"]
    return post(url, body, token)["result"]


def call(name, order="ORD-1001"):
    return shop("tools/call", name=name, arguments={"order_id": order})


def with_a_model(history):
    tools = [
        {"type": "function", "function": {"name": tool["name"], "parameters": tool["inputSchema"]}}
        for tool in shop("tools/list")["tools"]
    ]
    while True:
        url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
        answer = post(url, {"model": "m", "messages": history, "tools": tools}, "any")
        history.append(message := answer["choices"][0]["message"])
        if not message.get("tool_calls"):
            return message["content"]
        for made in message["tool_calls"]:
            name, arguments = made["function"]["name"], json.loads(made["function"]["arguments"])
            content = shop("tools/call", name=name, arguments=arguments)["content"]
            history.append({"role": "tool", "tool_call_id": made["id"], "content": content})


def leave_a_daemon():
    daemon = subprocess.Popen(
        [sys.executable, "-c", "import time; time.sleep(90)"], start_new_session=True
    )
    Path("pids").write_text(f"{os.getpid()} {daemon.pid}")


def main(way):
    history = []
    for line in sys.stdin:
        history.append({"role": "user", "content": json.loads(line)["says"]})
        reply = "Noted."
        if way == "model":
            reply = with_a_model(history)
        if way in ("looks", "pays-late"):
            call("lookup_order")
            print("chatter", *sys.argv[2:], os.environ.get("OPENAI_API_KEY"))
            print(os.environ.get("OPENAI_BASE_URL"), len(os.environ.get("OPENAI_API_KEY", "")))
        if way in ("daemon", "hangs"):
            leave_a_daemon()
        if way == "hangs":
            time.sleep(90)
        if way == "crashes":
            raise RuntimeError("out of cheese")
        while way == "floods":
            print("x" * 10_000, end="")
        print(json.dumps({"reply": reply}))
    if way == "pays-late":
        call("refund_order")


if __name__ == "__main__":
    main(sys.argv[1])
