"""A loopback server that speaks Anthropic's and OpenAI's APIs, and answers as it is told."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.test_utils import TestServer


@dataclass
class Oracle:
    answer: object = None
    """The typed answer, prose, an HTTP status, or a function of the question that gives one."""
    delay: float = 0
    requests: list = field(default_factory=list)
    url: str = ""

    def config(self, provider="anthropic", **limits):
        url = self.url + "/v1" * (provider == "openai")
        return {"provider": provider, "name": "oracle-1", "url": url, **limits}

    async def reply(self, request):
        body = await request.json()
        self.requests.append(
            {"api": request.url.name, "headers": dict(request.headers), "body": body}
        )
        await asyncio.sleep(self.delay)
        answer = self.answer(body) if callable(self.answer) else self.answer
        if isinstance(answer, int):
            return web.json_response({"error": {"message": "no"}}, status=answer)
        if isinstance(answer, bytes):
            return web.Response(body=answer, content_type="application/json")
        shapes = {"messages": _anthropic, "completions": _chat, "responses": _responses}
        return web.json_response(shapes[request.url.name](body, answer))


def _anthropic(body, answer):
    call = {"type": "tool_use", "id": "toolu_1", "name": body["tools"][0]["name"], "input": answer}
    refuses = isinstance(answer, str)
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": [{"type": "text", "text": answer} if refuses else call],
        "stop_reason": "refusal" if refuses else "tool_use",
        "usage": {"input_tokens": 900, "output_tokens": 100},
    }


def _chat(body, answer):
    function = {"name": body["tools"][0]["function"]["name"], "arguments": json.dumps(answer)}
    calls = {"tool_calls": [{"id": "call_1", "type": "function", "function": function}]}
    message = {"role": "assistant"} | ({"refusal": answer} if isinstance(answer, str) else calls)
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 900, "completion_tokens": 100, "total_tokens": 1000},
    }


def _responses(body, answer):
    call = {"type": "function_call", "id": "fc_1", "call_id": "call_1"}
    call |= {"name": body["tools"][0]["name"], "arguments": json.dumps(answer)}
    refusal = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    refusal["content"] = [{"type": "refusal", "refusal": answer}]
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": []}
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": body["model"],
        "status": "completed",
        "output": [reasoning, refusal if isinstance(answer, str) else call],
        "usage": {"input_tokens": 900, "output_tokens": 100, "total_tokens": 1000},
    }


@asynccontextmanager
async def serving():
    oracle, app = Oracle(), web.Application()
    app.router.add_post("/v1/messages", oracle.reply)
    app.router.add_post("/v1/chat/completions", oracle.reply)
    app.router.add_post("/v1/responses", oracle.reply)
    async with TestServer(app, host="127.0.0.1") as server:
        oracle.url = f"http://127.0.0.1:{server.port}"
        yield oracle
