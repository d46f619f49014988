"""Gymnasium environments: `gymnasium.make("sim.gym:Onirim-v0")`, and `make_vec` for many games."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim import parsing
from sim.arrays.games import DEAL, KEEP, STEP, Games, Observed
from sim.arrays.observer import ACTIONS, NONE, Observation, Observer, OneRow, observer
from sim.coach.game import Game
from sim.errors import InputError
from sim.game import formatting
from sim.game.box import DECISIONS
from sim.game.new_cards import LARGEST_COUNT
from sim.game.state import Position
from sim.jobs import inputs
from sim.output import positions
from sim.parsing import MAX_SEED

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError(
        f"sim.gym needs Gymnasium 1.1 or later ({error}); in a clone, run: pip install '.[gym]'"
    ) from None

MOST = 1000  # of any raw number but a counter
MAX_STEPS = 10_000  # only masked actions can make a game this long
MAX_ENVS = 1 << 17
UNKNOWN_SEED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned
SLOT_NAMES = np.array([*(one.slot for one in DECISIONS), ""], object)  # the last is for no decision

Info = dict[str, Any]


def _space(its_observer: Observer) -> Any:
    if its_observer.is_flat:
        shape = (len(its_observer.places),)
        return gymnasium.spaces.Box(-LARGEST_COUNT, LARGEST_COUNT, shape, np.float32)
    boxes: dict[str, Any] = {}
    for row in its_observer.rows:
        low, high = (-LARGEST_COUNT, LARGEST_COUNT) if row.name == "counters" else (NONE, MOST)
        boxes[row.name] = gymnasium.spaces.Box(low, high, (row.length,), np.int16)
    return gymnasium.spaces.Dict(boxes)


def _game_seed(seed: int) -> int:
    """Return the seed of a game. Those that Gymnasium chooses have 128 bits, which is too many."""
    return seed % (MAX_SEED + 1)


class OnirimEnv(gymnasium.Env[Observation, int]):
    """One game. An action is a choice's number. A masked one changes nothing."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rules: inputs.RulesLike = "base",
        render_mode: str | None = None,
        cards: inputs.CardSources = None,
        flat: bool = False,
    ) -> None:
        self.game, self.render_mode = Game(rules, cards=cards), render_mode
        self._next_game, self._is_flat = 0, flat
        self._start_observing()
        self.places = self._observer.places
        self.observation_space = _space(self._observer)
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)  # type: ignore[assignment]

    def _start_observing(self) -> None:
        self._observer = observer(self.game.rules, self._is_flat)
        self._row = OneRow(self._observer)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_observer", "_row")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_observing()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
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
        self.game = Game(self.game.rules, seed=_game_seed(seed), game=number)
        self._next_game = self.game.game + 1
        return self._observe(was_masked=False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        """Make a choice. The reward is 1 for the choice that wins, and otherwise 0."""
        game = self.game
        is_legal = game._step_if_legal(int(action))
        observation, info = self._observe(was_masked=not is_legal)
        return observation, float(is_legal and game.won), game.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action is legal. sb3-contrib's MaskablePPO calls this by name."""
        return self._row.of(self.game._position.view)[1]

    def render(self) -> Any:
        """Return the game as text."""
        return repr(self.game) if self.render_mode == "ansi" else None

    def _observe(self, was_masked: bool) -> tuple[Observation, Info]:
        view = self.game._position.view
        numbers, mask = self._row.of(view)
        info = {
            "action_mask": mask.view(np.int8),  # the type that `Discrete.sample` requires
            "slot": SLOT_NAMES[view.decision],
            "was_masked": was_masked,
        }
        return self._observer.named(numbers), info


class OnirimVectorEnv(VectorEnv[Observation, NDArray[np.int64], NDArray[Any]]):
    """Many games, stepped by one compiled call. Each behaves as an `OnirimEnv` of its own would."""

    def __init__(
        self,
        num_envs: int = 1,
        rules: inputs.RulesLike = "base",
        render_mode: str | None = None,
        cards: inputs.CardSources = None,
        flat: bool = False,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = MAX_STEPS,
    ) -> None:
        self.num_envs = parsing.whole(num_envs, "num_envs", 1, MAX_ENVS)
        self.rules, self.render_mode = inputs.rules(rules, cards), render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = OnirimEnv.metadata | {"autoreset_mode": self.autoreset_mode}
        self._games = Games(self.rules, self.num_envs, flat)
        self._last_step = max_episode_steps or np.iinfo(np.int64).max
        self._is_done = np.zeros(self.num_envs, bool)
        self._masks: NDArray[np.bool_] | None = None  # until the first reset
        self.places = self._games.observer.places
        self.single_observation_space = _space(self._games.observer)
        self.single_action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Begin game 0 of `seed + i` in place `i`, or with no seed each place's next game.

        `seed` may also be a list. `options` may hold a "game" and a "reset_mask".
        """
        lanes, options = self._games.lanes, options or {}
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != lanes.shape or chosen.dtype != bool:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans")
        if self._masks is None and not chosen.all():
            raise InputError("the first reset() must begin every game; drop the reset_mask")
        if "game" in options:
            game = parsing.whole(options["game"], "the game", 0, parsing.MAX_GAMES)
        seeds = self._seeds(seed)
        lanes["game"][chosen] += 1
        for place in np.flatnonzero(chosen):
            if (its_seed := seeds[place]) is not None:
                lanes["seed"][place], lanes["game"][place] = its_seed, 0
        if "game" in options:
            lanes["game"][chosen] = game
        lanes["order"] = np.where(chosen, DEAL, KEEP)
        self._is_done[chosen] = False
        return self._present(self._games.run())

    def _seeds(self, given: int | Sequence[int | None] | None) -> list[int | None]:
        """Return each place's new seed, or None if it keeps its own."""
        seeds: list[Any] = [None] * self.num_envs
        if isinstance(given, Integral):
            super().reset(seed=int(given))
            seeds = [int(given) + place for place in range(self.num_envs)]
        elif given is not None:
            seeds = list(given)  # type: ignore[arg-type]
            if len(seeds) != self.num_envs:
                raise InputError(f"give one seed, or a list of {self.num_envs}")
        if self._masks is None:
            drawn = self.np_random.integers(MAX_SEED, size=self.num_envs).tolist()
            seeds = [new if own is None else own for own, new in zip(seeds, drawn, strict=True)]
        return [None if one is None else _game_seed(int(one)) for one in seeds]

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, Info]:
        """Make a choice in each game."""
        lanes, is_done, actions = self._games.lanes, self._is_done, np.asarray(actions)
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if actions.shape != lanes.shape or actions.dtype.kind not in "iu":
            raise InputError(
                f"the actions must be {self.num_envs} integers, not {actions.dtype} of shape "
                f"{actions.shape}"
            )
        if self.autoreset_mode == AutoresetMode.DISABLED and is_done.any():
            raise gymnasium.error.ResetNeeded('a game is over; reset it with a "reset_mask"')
        lanes["action"] = actions
        observation, info = self._present(self._deal_or(STEP, is_done))
        rewards = lanes["has_won"].astype(np.float64)
        terminated, truncated = lanes["is_over"] & ~is_done, lanes["steps"] >= self._last_step
        self._is_done = terminated | truncated
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._is_done.any():
            observation, info = self._reset_finished(observation, info)
        return observation, rewards, terminated, truncated, info

    def _deal_or(self, order: int, is_dealt: NDArray[np.bool_]) -> Observed:
        """Order a new deal in the places that `is_dealt` marks, and `order` in the others."""
        self._games.lanes["game"] += is_dealt
        self._games.lanes["order"] = np.where(is_dealt, DEAL, order)
        return self._games.run()

    def _reset_finished(self, last: Observation, last_info: Info) -> tuple[Observation, Info]:
        """Begin new games at once, and put how the old ones ended into the info."""
        is_done, self._is_done = self._is_done, np.zeros(self.num_envs, bool)
        final = np.full(self.num_envs, None, object)
        for place in np.flatnonzero(is_done):
            if isinstance(last, dict):
                final[place] = {key: rows[place].copy() for key, rows in last.items()}
            else:
                final[place] = last[place].copy()
        observation, info = self._present(self._deal_or(KEEP, is_done))
        last_info |= {key: is_done.copy() for key in last_info if key.startswith("_")}
        info |= {"final_obs": final, "_final_obs": is_done}
        return observation, info | {"final_info": last_info, "_final_info": is_done.copy()}

    def _present(self, observed: Observed) -> tuple[Observation, Info]:
        lanes, self._masks = self._games.lanes, observed.masks
        info = {"action_mask": observed.masks.view(np.int8), "slot": SLOT_NAMES[lanes["decision"]]}
        info |= {key: lanes[key].copy() for key in ("was_masked", "seed", "game")}
        info |= {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return self._games.observer.named(observed.numbers), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action is legal, with a row for each game."""
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset() before action_masks()")
        return self._masks.copy()

    def render(self) -> Any:
        """Return each game's position as text."""
        if self.render_mode != "ansi":
            return None
        views = (Position.inside(row).view for row in self._games.positions)
        return tuple(positions.position(formatting.whole_position(view)) for view in views)


gymnasium.register(
    "Onirim-v0",
    f"{__name__}:OnirimEnv",
    max_episode_steps=MAX_STEPS,
    vector_entry_point=f"{__name__}:OnirimVectorEnv",
)
