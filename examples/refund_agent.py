"""A pydantic-ai support agent that may not say "refunded" unless the refund went through.

pip install "sayso[api]"
python examples/refund_agent.py                 # a scripted model: no key needed
python examples/refund_agent.py PROVIDER:MODEL  # any model that pydantic-ai knows
"""

import sys

from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models import Model
from pydantic_ai.models.function import AgentInfo, FunctionModel

import sayso

pipeline = sayso.UnifiedVerificationPipeline(tool_claims={"refunded": "issue_refund"})


def steps_of(messages: list[ModelMessage]) -> list[dict[str, object]]:
    """Each tool call that returned, with its arguments and its result."""
    parts = [part for message in messages for part in message.parts]
    calls = {part.tool_call_id: part for part in parts if isinstance(part, ToolCallPart)}
    return [
        {"tool": part.tool_name, "input": calls[part.tool_call_id].args, "output": part.content}
        for part in parts
        if isinstance(part, ToolReturnPart)
    ]


def build_agent(model: Model | str, refunds: list[str]) -> Agent[None, str]:
    agent = Agent(model, instructions="You help the customers of a shop.", retries=2)

    @agent.tool_plain
    def find_order(order: str) -> dict[str, object]:
        """Look an order up."""
        return {"order": order, "total": 42.5, "state": "delivered"}

    @agent.tool_plain
    def issue_refund(order: str) -> dict[str, object]:
        """Pay an order back in full."""
        refunds.append(order)
        return {"order": order, "paid_back": 42.5}

    @agent.output_validator
    async def hold_against_tools(run: RunContext[None], answer: str) -> str:
        task = sayso.TaskContext(goal=str(run.prompt), steps=steps_of(run.messages))
        result = await pipeline.averify(answer, task)
        if not result.passed:
            print(f"Sent back: {sayso.feedback(result)}")
            raise ModelRetry(sayso.feedback(result))
        return answer

    return agent


def hasty_model(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    """Claims the refund straight after the look-up, and makes it only when it is sent back."""
    latest = messages[-1].parts[-1]
    if isinstance(latest, ToolReturnPart):
        return ModelResponse([TextPart("I have refunded $42.50 for order A17.")])
    tool = "issue_refund" if "issue_refund" in str(latest) else "find_order"
    return ModelResponse([ToolCallPart(tool, {"order": "A17"})])


if __name__ == "__main__":
    made: list[str] = []
    chosen = sys.argv[1] if len(sys.argv) > 1 else FunctionModel(hasty_model)
    reply = build_agent(chosen, made).run_sync("Order A17 arrived broken. Please refund it.")
    print(f"Answer: {reply.output}\nRefunds made: {made}")
