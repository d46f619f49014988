"""The part of a cluster job that runs on a Dask worker."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from distributed import get_worker

from sim.cluster.serialisation import unpack
from sim.errors import InputError, PolicyError, RunError
from sim.runner import identity
from sim.runner.chunk import Chunk, play_chunk
from sim.runner.player import Player

STAGES_KEPT = 4

_unpacking = threading.Lock()


@dataclass(frozen=True)
class Payload:
    """A stage's packed strategies. It is compared by key alone, which is cheap."""

    key: str  # the hash of its content
    content: bytes = field(compare=False)


def play(engine: str, *request: object) -> tuple[Chunk, bool] | Exception | dict[str, str]:
    """Return a chunk and whether it ran compiled, or an error, or this engine if it differs.

    Every version must keep the name, the first argument and that last reply. An error is
    returned, since Dask would log one that is raised, and pickle the user's objects in its cause.
    """
    if engine != identity.ENGINE:
        return {get_worker().address: identity.ENGINE}
    try:
        return _play(*request)  # type: ignore[arg-type]
    except (InputError, PolicyError) as error:
        return type(error)(str(error))
    except (Exception, KeyboardInterrupt) as error:
        where = get_worker().address
        return RunError(f"the Dask worker at {where} failed ({type(error).__name__}: {error})")


def _play(key: str, payload: bytes, *task: Any) -> tuple[Chunk, bool]:
    """Return a chunk, and whether all its policies ran compiled."""
    with _unpacking:  # outside the chunk's clock, so that compiling does not shrink the chunks
        players = _players(Payload(key, payload))
    return play_chunk(players, *task), all(one.is_compiled for one in players)


@lru_cache(STAGES_KEPT)
def _players(payload: Payload) -> list[Player]:
    """Return a payload's players, which are kept for the stage's later chunks."""
    return unpack(payload.content)
