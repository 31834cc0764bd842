"""Trains Q-learning on Taxi, and reports the exact regret of its greedy policy as it learns."""

import gymnasium
import numpy as np

import exactmdp

DISCOUNT, STEP_SIZE, EXPLORATION = 0.99, 0.5, 0.1

version = max(spec.version for spec in gymnasium.registry.values() if spec.name == "Taxi")
env = gymnasium.make(f"Taxi-v{version}")
model = exactmdp.Model.from_gymnasium(env, discount=DISCOUNT)
q = np.zeros((model.state_count, model.action_count))
random = np.random.default_rng(1)


def learn_from_episode(seed: int) -> None:
    state, _ = env.reset(seed=seed)
    ended = truncated = False
    while not (ended or truncated):
        explores = random.random() < EXPLORATION
        action = int(random.integers(model.action_count) if explores else q[state].argmax())
        successor, reward, ended, truncated, _ = env.step(action)
        future = 0 if ended else DISCOUNT * q[successor].max()
        q[state, action] += STEP_SIZE * (reward + future - q[state, action])
        state = successor


for episode in range(1, 5001):
    learn_from_episode(seed=episode)
    if episode in (100, 500, 1000, 5000):
        verdict = exactmdp.judge(model, policy=q.argmax(axis=1), states="start")
        assert verdict.policy is not None and verdict.policy.regret is not None
        print(f"Regret after {episode} episodes: {float(verdict.policy.regret):.4f}")

# A good policy needs the Q-values to be in the right order, and not to be right.
print(exactmdp.judge(model, q_values=q, states="reachable", tolerance=0.01))
