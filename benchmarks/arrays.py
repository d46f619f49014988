"""Speed and memory of the array interfaces on one core, beside another checkout's.

    python benchmarks/arrays.py ../release

Each work runs in a process of its own, in turn for the two checkouts. Its speed is the median of
five runs, by the CPU's clock. Memory is the growth of the process's peak.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np

import sim
import sim.policy

ID = "sim.gym:Onirim-v0"


def vector(rules, flat=False):
    env = gymnasium.make_vec(ID, 1024, rules=rules, **({"flat": True} if flat else {}))
    masks = env.reset(seed=1)[1]["action_mask"]

    def run(size):
        nonlocal masks
        for _ in range(size):
            masks = env.step(masks.argmax(axis=1))[-1]["action_mask"]
        return 1024 * size

    return run


def single():
    env = gymnasium.make(ID)

    def run(size):
        steps = 0
        for game in range(size):
            info, is_over = env.reset(seed=game)[1], False
            while not is_over:
                _, _, is_over, _, info = env.step(info["action_mask"].argmax())
                steps += 1
        return steps

    return run


def discard_policy():
    """Return runs of a linear model's discards: batched, if the checkout can, or one at a time."""
    weights = np.random.default_rng(1).normal(size=(64, 63)).astype(np.float32)

    def one(view, card):
        return float(np.dot(np.ctypeslib.as_array(view.hand), weights[:, card]))

    def many(observations, masks):
        return np.where(masks, observations["hand"] @ weights, -np.inf).argmax(axis=1)

    policy = sim.policy.batched(many) if hasattr(sim.policy, "batched") else one
    strategy = sim.strategy("expert", discard=policy)
    options = {"seed": 1, "workers": 1, "progress": False}
    return lambda size: sim.run(strategy, games=100 * size, **options) and 100 * size


def recording(strategy, flat=False):
    return lambda size: len(sim.record(strategy, games=20 * size, seed=1, flat=flat))


def table(verb):
    return lambda size: verb("expert", seed=1, game=range(size)) is not None and size


SPEEDS = {
    "`make_vec`, 1,024 base games, steps": lambda: vector("base"),
    "The same, flat": lambda: vector("base", True),
    "The same under `all`": lambda: vector("all"),
    "The single environment, steps": single,
    "A numpy `discard` policy in `expert`, games": discard_policy,
    "`sim.record` of `expert`, decisions": lambda: recording("expert"),
    "The same, flat ": lambda: recording("expert", True),
    "`sim.record` of `basic`, decisions": lambda: recording("basic"),
    "`sim.replay`, games": lambda: table(sim.replay),
}
MEMORIES = {"`sim.replay`, MB for 5,000 games": ("replay", 5000)}
MEMORIES["`sim.review`, MB for 10,000 games"] = "review", 10_000


def speed(name):
    run, size, speeds = SPEEDS[name](), 1, []
    run(size)
    while len(speeds) < 5:
        began = time.process_time()
        count = run(size)
        if (seconds := time.process_time() - began) > 0.15:
            speeds.append(count / seconds)
        else:
            size *= 2
    return np.median(speeds)


def memory(name):
    verb, games = MEMORIES[name]
    run = table(getattr(sim, verb))
    run(2)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    run(games)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def measure(checkout, name):
    """Return a work's figure in a checkout, or None if it lacks the interface."""
    variables = os.environ | {"PYTHONPATH": str(checkout.resolve()), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--work", name]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    return float(done.stdout) if done.stdout else None


def main(other, *names):
    print("| Work, a second | Now | Other | Ratio |\n|---|--:|--:|--:|")
    for name in (one for one in (*SPEEDS, *MEMORIES) if not names or any(n in one for n in names)):
        ours, theirs = (measure(Path(one), name) for one in (Path(__file__).parents[1], other))
        beside = f"{theirs:,.0f} | {ours / theirs:.3g}" if theirs else " | "
        print(f"| {name.strip()} | {ours:,.0f} | {beside} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--work":
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        print(speed(sys.argv[2]) if sys.argv[2] in SPEEDS else memory(sys.argv[2]))
    else:
        main(*sys.argv[1:])
