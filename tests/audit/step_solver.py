"""Each step on arrays, with or without a fault. As a program, it answers the step that is posed."""

import json
import sys

import numpy as np


def backup(is_faulty, rewards, transitions, discount, values):
    q = rewards + discount * transitions @ values
    return q.min(axis=1) if is_faulty else q.max(axis=1)


def greedy(is_faulty, rewards, transitions, discount, values):
    q = rewards + discount * transitions @ values
    return (np.isclose(q, q.max(axis=1, keepdims=True)) if is_faulty else q).argmax(axis=1)


def evaluation(is_faulty, rewards, transitions, discount, policy):
    states = np.arange(len(policy))
    chain = transitions[states, policy]
    system = np.eye(len(policy), dtype=chain.dtype) - discount * (chain.T if is_faulty else chain)
    return np.linalg.solve(system, rewards[states, policy])


def improvement(is_faulty, *given):
    values = evaluation(False, *given)
    return greedy(False, *given[:3], 0 * values if is_faulty else values)


def stopping(is_faulty, _rewards, _transitions, discount, values, next_values, epsilon):
    change = np.abs(next_values - values).max()
    return (1 if is_faulty else 2) * discount * change < epsilon * (1 - discount)


STEPS = {step.__name__: step for step in (backup, greedy, evaluation, improvement, stopping)}
KEYS = {"backup": "values", "evaluation": "values", "stopping": "stop"}


def answer_to(posed):
    states, actions = len(posed["states"]), 1 + max(t["action"] for t in posed["transitions"])
    rewards, transitions = np.zeros((states, actions)), np.zeros((states, actions, states))
    for t in posed["transitions"]:
        rewards[t["state"], t["action"]] += t["probability"] * t["reward"]
        transitions[t["state"], t["action"], t["next"]] += t["probability"]
    keys = "values", "next_values", "policy", "epsilon"
    inputs = [np.array(posed[key]) for key in keys if key in posed]
    arrays = rewards, transitions, posed["discount"]
    answer = STEPS[posed["step"]](sys.argv[1] == "faulty", *arrays, *inputs)
    return {KEYS.get(posed["step"], "policy"): answer.tolist()}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer_to(json.loads(line))), flush=True)
