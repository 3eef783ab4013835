"""One request to a language model. It needs `klaud[llm]`, so import it only when that is on."""

import asyncio
import os
from dataclasses import dataclass

import httpx2
import pydantic_ai
from anthropic import AsyncAnthropic
from openai import AsyncOpenAI
from pydantic_ai import Agent, ModelHTTPError, UnexpectedModelBehavior
from pydantic_ai.models import Model as Server
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import (
    OpenAIChatModel,
    OpenAIResponsesModel,
    OpenAIResponsesModelSettings,
)
from pydantic_ai.profiles.openai import openai_model_profile
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.usage import RunUsage, UsageLimits

from klaud.config.repair import Model
from klaud.messages import Message, say
from klaud.network import certificates
from klaud.remedies.advice import INSTRUCTIONS, Advice

KEY = "KLAUD_MODEL_KEY"

pydantic_ai.BANNER_ENABLED = False


@dataclass(frozen=True)
class Reply:
    advice: Advice | Message
    """The answer, or why there is none."""
    tokens: int
    """0 if the server did not say."""


async def ask(model: Model, question: str, *, seconds: float, output_tokens: int) -> Reply:
    """Send exactly one request, with no tool but the typed answer. Never raises."""
    usage = RunUsage()
    advice: Advice | Message
    try:
        async with (
            asyncio.timeout(seconds),
            httpx2.AsyncClient(timeout=None, verify=certificates()) as http,
        ):
            agent = Agent(
                _server(model, http), instructions=INSTRUCTIONS, output_type=Advice, retries=0
            )
            run = await agent.run(
                question,
                model_settings={"max_tokens": output_tokens},
                usage=usage,
                usage_limits=UsageLimits(request_limit=1),
            )
            advice = run.output
    except TimeoutError:
        advice = say("repair.model-slow")
    except ModelHTTPError as error:
        advice = say("repair.model-status", status=error.status_code)
    except UnexpectedModelBehavior:
        advice = say("repair.model-bad-reply")
    except Exception as error:
        # Whatever a server sends, the bump goes on. The text may repeat the key, so it is left out.
        advice = say("repair.model-error", error=type(error).__name__)
    return Reply(advice, usage.total_tokens)


def _server(model: Model, http: httpx2.AsyncClient) -> Server:
    # The clients insist on a key, which a local server may not want. Retries would go uncounted.
    key = os.environ.get(KEY) or "none"
    if model.provider == "anthropic":
        anthropic = AsyncAnthropic(api_key=key, base_url=model.url, max_retries=0, http_client=http)
        return AnthropicModel(model.name, provider=AnthropicProvider(anthropic_client=anthropic))
    openai = AsyncOpenAI(api_key=key, base_url=model.url, max_retries=0, http_client=http)
    provider = OpenAIProvider(openai_client=openai)
    if (model.api or _default_api(model)) == "chat":
        return OpenAIChatModel(model.name, provider=provider)
    # This API keeps each request unless told not to, and the request holds logs.
    settings = OpenAIResponsesModelSettings(openai_store=False)
    return OpenAIResponsesModel(model.name, provider=provider, settings=settings)


def _default_api(model: Model) -> str:
    """Choose the API. OpenAI's reasoning models need Responses, which many servers lack."""
    reasons = openai_model_profile(model.name).get("openai_supports_reasoning")
    return "responses" if reasons or not model.url else "chat"
