"""Offers solutions to both checkers, and counts what they say."""

import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from forgeries import TINY, Draft, Plan
from programs import BOUNDS, Exactmdp, Json, Problem, VerifiedChecker
from recipes import Recipe, claiming_no_gain

UNCHANGED = "none"
GENEROUS = Fraction(10**9)
# Over a horizon `verify` rounds, and so needs a little more than the least bounds.
MARGINS = (Fraction(0), Fraction(1, 10**9), Fraction(1, 100))


@dataclass(frozen=True)
class Trial:
    recipe: str
    forgery: str
    # "as given", "generous", "at the edge", or the name of the one bound that is too small.
    bounds: str
    verify_accepts: bool
    lean_accepts: bool


@dataclass
class Disagreement(Exception):
    complaint: str
    problem: Problem
    solution: Json


def with_bounds(solution: Json, bounds: dict[str, Fraction]) -> Json:
    return solution | {key: str(bound) for key, bound in bounds.items()}


def widened(least: dict[str, Fraction], margin: Fraction) -> dict[str, Fraction]:
    """The bound of the Q-values includes the stated error, and so grows twice."""
    extra = margin * max(least.values())
    return {key: x + (2 if key == "q_error_bound" else 1) * extra for key, x in least.items()}


def just_past(least: dict[str, Fraction], key: str) -> dict[str, Fraction]:
    """Bounds of which only one is too small. That of the Q-values must make room for the error."""
    roomy = {name: 2 * bound + GENEROUS for name, bound in least.items()}
    if key == "q_error_bound":
        roomy["error_bound"] = least["error_bound"]
    return roomy | {key: least[key] * (1 - TINY)}


@dataclass
class Bench:
    """The trials of one problem, solved by one recipe."""

    program: Exactmdp
    checker: VerifiedChecker
    rng: random.Random
    recipe: Recipe
    problem: Problem
    trials: Counter[Trial] = field(default_factory=Counter)

    def solve(self, problem: Problem) -> Json:
        return self.recipe.make(self.program, problem, self.rng)

    def offer(self, solution: Json, forgery: str, bounds: str) -> Trial:
        reply = self.checker.check(self.problem, solution)
        accepts = self.program.accepts(self.problem, solution)
        place = f"{self.recipe.name}; forgery: {forgery}; bounds: {bounds}"
        if accepts and not reply.accepted:
            complaint = f"`verify` accepts what the verified checker rejects ({place})"
            raise Disagreement(f"{complaint}: {reply.cause}", self.problem, solution)
        trial = Trial(self.recipe.name, forgery, bounds, accepts, reply.accepted)
        self.trials[trial] += 1
        return trial

    def offer_true_solution(self) -> Json:
        solution = self.solve(self.problem)
        trial = self.offer(solution, UNCHANGED, "as given")
        if not trial.verify_accepts:
            who = "`verify` alone rejects" if trial.lean_accepts else "both checkers reject"
            complaint = f"{who} a solution that should be true ({self.recipe.name})"
            raise Disagreement(complaint, self.problem, solution)
        return solution

    def offer_around_edge(self, solution: Json, forgery: str) -> None:
        """The verified checker names the least bounds. `verify` must reject anything below them."""
        least = self.checker.check(self.problem, solution).least_bounds
        if least is None:
            generous = dict.fromkeys(BOUNDS, GENEROUS) | {"q_error_bound": 2 * GENEROUS}
            self.offer(with_bounds(solution, generous), forgery, "generous")
            return
        for margin in MARGINS:
            edge = claiming_no_gain(with_bounds(solution, widened(least, margin)))
            if self.offer(edge, forgery, "at the edge").verify_accepts:
                break
        for key in BOUNDS:
            if least[key] > 0:
                self.offer(with_bounds(solution, just_past(least, key)), forgery, key)

    def offer_forgeries(self, solution: Json, plan: Plan) -> None:
        for forgery, state in plan.placed(self.rng, list(solution["values"])):
            forged = forgery.of(Draft(self.problem, solution, state, self.rng, self.solve))
            if forged is None:
                continue
            if forged["exact"]:
                self.offer(forged, forgery.name, "as given")
            else:
                self.offer_around_edge(forged, forgery.name)
