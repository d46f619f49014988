"""Train MaskablePPO on the vector environment, and compare it with two built-in strategies."""

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import sim
from sim.policy import BASE_SLOTS, batched, policy


class Games(VecEnv):
    """Stable-Baselines3's own kind of vector environment. Each Door gained is rewarded."""

    def __init__(self, count):
        self.env = gymnasium.make_vec(
            "sim.gym:Onirim-v0", count, flat=True, autoreset_mode="SameStep"
        ).unwrapped
        self.doors = self.env.places.index("door_count")
        super().__init__(count, self.env.single_observation_space, self.env.single_action_space)

    def reset(self):
        self.seen, _ = self.env.reset(seed=1)
        return self.seen

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        before = self.seen[:, self.doors].copy()
        self.seen, won, over, *_ = self.env.step(self.actions)
        rewards = won + (self.seen[:, self.doors] - before) * ~over
        return self.seen, rewards, over, [{}] * self.num_envs

    def env_method(self, name, *_, **__):
        return getattr(self.env, name)()

    def get_attr(self, name, indices=None):
        return [getattr(self.env, name)] * self.num_envs

    set_attr = env_is_wrapped = close = lambda *_: None


torch.distributions.Distribution.set_default_validate_args(False)
model = MaskablePPO("MlpPolicy", Games(1024), 1e-3, n_steps=32, batch_size=2048, n_epochs=2, seed=1)
model.learn(15_000_000)


@batched(flat=True)
@policy(*BASE_SLOTS)
def ppo(observations, masks):
    return model.predict(observations, action_masks=masks, deterministic=True)[0]


print(sim.compare(sim.strategy(ppo).named("ppo"), "first-fit", "basic", games=20_000, seed=2026))
