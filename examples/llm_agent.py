"""A language model as an agent, through any server with OpenAI's interface.

It needs arena's Python package and `pip install openai`. Set OPENAI_API_KEY, and for another
server than OpenAI's also OPENAI_BASE_URL. Save this as llm.py, with a spec like this beside it:

    game = "tictactoe"
    runs = 20
    opponents = ["random"]

    [[agents]]
    type = "llm.py:LanguageModel"
    model = "gpt-4o-mini"
    concurrency = 8       # games that wait at once
    illegal_retries = 2
    patience = 60         # seconds for one request, which must be under move_timeout
    move_timeout = 70
"""

import asyncio
import json
import math
from typing import Any

import openai

import arena

# arena asks again, and counts no waiting against the agent.
client = openai.AsyncOpenAI(max_retries=0)
PASSING_TROUBLE = (openai.RateLimitError, openai.InternalServerError, openai.APIConnectionError)


class LanguageModel:
    """Asks for one of the legal moves."""

    def __init__(self, model: str, patience: float = 8) -> None:
        self.model = model
        self.patience = patience
        self.tokens = 0

    async def choose(self, state: arena.State) -> Any:
        """The move that the model names. Any other reply is passed on, and is an illegal move."""
        moves = {str(move): move for move in state.legal()}
        prompt = (
            f"You are playing {state.game.name} in seat {state.seat}. The position is "
            f'{json.dumps(state.view())}. Reply {{"move": M}}, with M the best of {list(moves)}.'
        )
        if state.illegal:
            prompt += f" Last time you {state.illegal}."

        reply = await self.ask(prompt, list(moves))
        try:
            return moves[str(json.loads(reply)["move"])]
        except (ValueError, TypeError, KeyError):
            return reply

    def end(self, result: dict[str, Any]) -> dict[str, int]:
        """What this game has cost, which becomes the figure `avg_tokens`."""
        return {"tokens": self.tokens}

    async def ask(self, prompt: str, choices: list[str]) -> str:
        """The model's reply. Trouble with the server is no fault of the model's."""
        schema = {
            "type": "object",
            "properties": {"move": {"type": "string", "enum": choices}},
            "required": ["move"],
            "additionalProperties": False,
        }
        request = client.chat.completions.create(
            model=self.model,
            messages=[{"role": "user", "content": prompt}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "move", "strict": True, "schema": schema},
            },
        )
        try:
            completion = await asyncio.wait_for(request, self.patience)
            self.tokens += completion.usage.total_tokens if completion.usage else 0
            return completion.choices[0].message.content or ""
        except (*PASSING_TROUBLE, asyncio.TimeoutError) as error:
            raise arena.Retry(after=retry_after(error)) from error
        except Exception as error:
            # A wrong key or model does not get better by waiting.
            raise arena.Retry(after=math.inf) from error


def retry_after(error: Exception) -> float:
    """The seconds that the server asks for, or one."""
    headers = error.response.headers if isinstance(error, openai.APIStatusError) else None
    try:
        return float(headers["retry-after"]) if headers else 1
    except (KeyError, ValueError):
        return 1
