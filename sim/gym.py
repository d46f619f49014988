"""This module holds a Gymnasium environment: `gymnasium.make("sim.gym:Onirim-v0")`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.coach.game import Game
from sim.compiler import Pile, Record
from sim.game.box import BASE_BYTES, BOX_BYTES, TABLE_BYTES, Table
from sim.game.cards import KINDS, PASS
from sim.game.new_cards.card_set import set_of
from sim.jobs import inputs
from sim.parsing import MAX_SEED

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        f"sim.gym needs Gymnasium ({error}); in a clone, run: pip install '.[gym]'"
    ) from None

ACTIONS = PASS + 1
NONE, MOST = -1, 1000  # the bounds of every number; NONE also fills a pile past its end
SETS = ("held", "goals_met", "premonitions", "completed")
ONLY_IN_LOOK_AHEADS = ("pending", "missed_goal")
MAX_STEPS = 10_000  # only masked actions can make a game this long
UNKNOWN_SEED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned

Observation = dict[str, NDArray[np.int16]]


class OnirimEnv(gymnasium.Env[Observation, int]):
    """An action is a choice's number. A masked one changes nothing, and `info` says so."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rules: inputs.RulesLike = "base",
        render_mode: str | None = None,
        cards: inputs.CardSources = None,
    ) -> None:
        self.game, self.render_mode = Game(rules, cards=cards), render_mode
        self._next_game = 0
        boxes = {
            name: gymnasium.spaces.Box(NONE, MOST, numbers.shape, np.int16)
            for name, numbers in self._observation().items()
        }
        self.observation_space = gymnasium.spaces.Dict(boxes)  # type: ignore[arg-type,assignment]
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin game 0 of a seed, or with no seed the next game. `options` may name a "game".

        If a generator was assigned to `np_random`, each episode's seed is drawn from it.
        """
        super().reset(seed=seed)
        if self.np_random_seed == UNKNOWN_SEED:
            seed = int(self.np_random.integers(MAX_SEED))
        if seed is None:
            seed = self.np_random_seed
        else:
            self._next_game = 0
        number = (options or {}).get("game", self._next_game)
        # The seeds that Gymnasium chooses have 128 bits, which is more than a game's.
        self.game = Game(self.game.rules, seed=seed % (MAX_SEED + 1), game=number)
        self._next_game = self.game.game + 1
        return self._observation(), self._info(was_masked=False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make a choice. The reward is 1 for the choice that wins, and otherwise 0."""
        is_legal = int(action) in self.game.choices
        if is_legal:
            self.game.step(int(action))
        reward = float(is_legal and self.game.won)
        return self._observation(), reward, self.game.over, False, self._info(not is_legal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action is legal. sb3-contrib's MaskablePPO calls this by name."""
        mask = np.zeros(ACTIONS, np.bool_)
        mask[self.game.choices] = True
        return mask

    def render(self) -> Any:
        """Return the game as text."""
        return repr(self.game) if self.render_mode == "ansi" else None

    def _observation(self) -> Observation:
        """Return the view's public fields that these rules use, as arrays by name."""
        end = Table.offset_of("acting") if self.game.rules.is_expanded else BASE_BYTES
        view = self.game.view
        if self.game.rules.cards_in_play:
            end = TABLE_BYTES if set_of(view).lasts else BOX_BYTES
        names = [name for name in _public_fields(view) if 0 < Table.offset_of(name) < end]
        return {
            key: np.array(numbers, np.int16)
            for name in names
            if name not in ONLY_IN_LOOK_AHEADS
            for key, numbers in _flattened(name, getattr(view, name))
        }

    def _info(self, was_masked: bool) -> dict[str, Any]:
        """Return the legal actions, the slot being asked, and whether the action was illegal."""
        mask = self.action_masks().astype(np.int8)  # the type that `Discrete.sample` requires
        return {"action_mask": mask, "slot": self.game.slot or "", "was_masked": was_masked}


def _public_fields(record: Any) -> list[str]:
    return [name for name, _ in record._fields_ if not name.startswith("_")]


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield a field of the view as named rows of numbers, such as `partner_doors`.

    The names hold no dots, because torch's `ModuleDict` refuses them as keys.
    """
    if name in SETS:
        yield name, [value >> place & 1 for place in range(KINDS)]
    elif isinstance(value, int):
        yield name, [value]
    elif isinstance(value, Pile):
        yield name, [*value, *[NONE] * (len(value.items) - len(value))]
    elif not isinstance(value, Record) and isinstance(value[0], int):
        yield name, np.ctypeslib.as_array(value).clip(NONE, MOST)
    elif not isinstance(value, Record):
        for place, item in enumerate(value):
            yield from _flattened(f"{name}_{place}", item)
    else:
        for field in _public_fields(value):
            yield from _flattened(f"{name}_{field}", getattr(value, field))


gymnasium.register("Onirim-v0", f"{__name__}:OnirimEnv", max_episode_steps=MAX_STEPS)
