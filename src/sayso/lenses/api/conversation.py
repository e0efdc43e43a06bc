"""Asks a model, and serves its tool calls until it answers."""

import asyncio
import contextlib
import time
import uuid

import msgspec
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from sayso.config.lens import Lens
from sayso.errors import CancelledError
from sayso.lenses.accounts import host
from sayso.lenses.api import tools
from sayso.lenses.api.providers import PROVIDERS, connect, server
from sayso.lenses.causes import CUT_OFF
from sayso.lenses.model import MAX_TURNS, LensError, Reply, Request, Task, Usage

_POLL_SECONDS = 0.05
_UNFINISHED = {
    "length": CUT_OFF,
    "content_filter": "the provider's content filter stopped the reply",
    "error": "the provider gave up on the reply",
}
_SMALLEST_CONTEXT = 2_000
_MOST_CHARACTERS_PER_TOKEN = 8


def converse(lens: Lens, request: Request) -> Reply:
    conversation = _Conversation(lens, request)
    text = asyncio.run(conversation.answer_in_time())
    thread = request.thread.id if request.thread else str(uuid.uuid4())
    return Reply(text, thread, conversation.usage)


class _Conversation:
    def __init__(self, lens: Lens, request: Request) -> None:
        self.usage = Usage()
        self._lens, self._request = lens, request
        self._server = host(server(lens) or f"//{PROVIDERS[str(lens.provider)].host}")
        self._tools = _definitions(request.task) if lens.tools else []
        self._messages = _opening(request)

    async def answer_in_time(self) -> str:
        cancel, timeout = self._request.cancel, self._request.timeout
        deadline = time.monotonic() + timeout
        task = asyncio.create_task(self._answer())  # asyncio.run cancels it if it is left
        while not task.done():
            if cancel and cancel.is_set():
                raise CancelledError("cancelled")
            if time.monotonic() > deadline:
                raise LensError(f"{self._server} timed out after {timeout:g} s", self.usage)
            await asyncio.wait([task], timeout=_POLL_SECONDS)
        try:
            return task.result()
        except LensError as error:
            raise LensError(str(error), self.usage) from error
        except Exception as error:  # three clients, each with errors of its own for odd replies
            raise LensError(f"{self._server}: {_cause(error)}", self.usage) from error

    async def _answer(self) -> str:
        async with connect(self._lens) as model:
            for _ in range(MAX_TURNS):
                response = await self._respond(model)
                self.usage += self._usage(response)
                self._require_whole(response)
                if not response.tool_calls:
                    return response.text or ""
                if (limit := self._request.token_limit) and self.usage.tokens >= limit:
                    raise LensError("the token budget ran out before the model answered")
                results = [self._serve(call) for call in response.tool_calls]
                self._messages += [response, ModelRequest(results)]
        raise LensError(f"the model gave no answer in {MAX_TURNS} turns")

    async def _respond(self, model: Model) -> ModelResponse:
        if self._request.task == "fix" and not self._tools:
            raise LensError("a fixer needs tools, and this model is offered none")
        try:
            return await model_request(
                model,
                self._messages,
                model_settings={"timeout": self._request.timeout + 1},
                model_request_parameters=ModelRequestParameters(function_tools=self._tools),
            )
        except ModelHTTPError as error:
            # Servers refuse tools with all kinds of status, but each says what it refuses.
            if not (self._tools and not self.usage.tokens and "tool" in str(error.body).lower()):
                raise
        self._tools = []
        return await self._respond(model)

    def _serve(self, call: ToolCallPart) -> ToolReturnPart:
        task, copy = self._request.task, self._request.copy
        output = tools.call(call.tool_name, call.args_as_json_str(), task, copy)
        return ToolReturnPart(call.tool_name, output, call.tool_call_id)

    def _require_whole(self, response: ModelResponse) -> None:
        if cause := _UNFINISHED.get(response.finish_reason or ""):
            raise LensError(cause)
        # Ollama drops what does not fit its context, and says so only through the count.
        read, sent = response.usage.input_tokens, len(self._request.prompt)
        if _SMALLEST_CONTEXT <= read < sent / _MOST_CHARACTERS_PER_TOKEN:
            raise LensError(
                f"{self._server} read only {read:,} tokens of a prompt of {sent:,} characters; "
                "raise its context length, or lower `part_bytes`"
            )

    def _usage(self, response: ModelResponse) -> Usage:
        counts = response.usage
        if not counts.input_tokens:
            return Usage.estimate(self._request.prompt, response.text or "")
        cost = None
        if not self._lens.base_url:  # list prices say nothing of somebody's own server
            with contextlib.suppress(LookupError):
                cost = float(response.cost().total_price)
        return Usage(counts.input_tokens, counts.output_tokens, cost)


def _opening(request: Request) -> list[ModelMessage]:
    question = ModelRequest.user_text_prompt(request.prompt)
    if not (thread := request.thread):
        return [question]
    earlier = ModelRequest.user_text_prompt(thread.prompt)
    return [earlier, ModelResponse([TextPart(thread.reply)]), question]


def _definitions(task: Task) -> list[ToolDefinition]:
    return [
        ToolDefinition(
            name=name,
            description=tool.__doc__,
            parameters_json_schema=msgspec.json.schema(tool)["$defs"][tool.__name__],
        )
        for name, tool in tools.tools_for(task).items()
    ]


def _cause(error: BaseException) -> str:
    if isinstance(error, ModelHTTPError):
        body = error.body
        while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
            body = inner
        return f"HTTP {error.status_code}: {body}"
    # "Connection error" hides whether it was refused, cut or not trusted.
    root = error
    while root.__cause__:
        root = root.__cause__
    said = dict.fromkeys(str(each) or type(each).__name__ for each in (error, root))
    return " ".join(said)
