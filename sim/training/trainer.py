"""Training a network by a recipe, in rounds of play and learning, so that it can stop and resume.

Each round plays new deals, from seeds above 2^62, far from any that figures are reported on. It
then learns from the positions of the last few rounds.
"""

import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from sim.errors import InputError
from sim.parsing.values import FIRST_TUNING_SEED
from sim.rules import Rules, presets, values_to_try
from sim.search.network import Network, NetworkKind, new_network
from sim.training.learner import Learner
from sim.training.self_play import Played, self_play

_GAMES_A_JOB, _GAMES_A_VARIANT = 50, 5
_POSITIONS_KEPT = 250_000
_BATCH = 1024
_USES = 1.3  # how often each position is learnt from, on average
_SECONDS_BETWEEN_SAVES = 20


class Stage(NamedTuple):
    games: int
    effort: int
    # Each of these has a value for the stage's start and one for its end.
    rate: Sequence[float]  # of learning
    td_lambda: Sequence[float]


class Recipe(NamedTuple):
    """recipes.toml says what these mean."""

    usual: Mapping[str, int]
    variants: int
    stages: Sequence[Stage]

    @property
    def rules(self) -> Rules:
        return Rules.parse(next(iter(self.usual)))

    @property
    def network(self) -> NetworkKind:
        return self.rules.family.network(self.rules)

    @property
    def round_games(self) -> int:
        return sum(self.usual.values()) + self.variants

    def rounds(self) -> list[tuple[int, float, float]]:
        """The effort, the learning rate and the lambda of each."""
        return [
            (stage.effort, rate, td_lambda)
            for stage in self.stages
            for rate, td_lambda in np.linspace(
                (stage.rate[0], stage.td_lambda[0]),
                (stage.rate[1], stage.td_lambda[1]),
                num=-(-stage.games // self.round_games),
                endpoint=False,
            ).tolist()
        ]


def shipped_recipes() -> dict[str, Recipe]:
    recipes = tomllib.loads(Path(__file__).with_name("recipes.toml").read_text("utf-8"))
    return {
        name: Recipe(recipe["usual"], recipe["variants"], [Stage(**s) for s in recipe["stages"]])
        for name, recipe in recipes.items()
    }


class Trainer:
    def __init__(self, recipe: Recipe, start: Network | None, saved: Path) -> None:
        """It goes on from `saved`, if that file exists. With no `start`, it knows nothing."""
        self._recipe, self._saved, self._kind = recipe, saved, recipe.network
        inputs, scratch = self._kind.inputs, self._kind.scratch
        self._learner = Learner(start, inputs, scratch, np.random.default_rng(0))
        self.rounds_done = 0
        if saved.exists():
            self._resume()

    @property
    def network_file(self) -> bytes:
        """The content of a file that holds the network as it is now."""
        layers: Any = self._learner.layers
        np.savez_compressed(file := BytesIO(), family=self._recipe.rules.family.name, **layers)
        return file.getvalue()

    def train(self, threads: int) -> Iterator[dict[str, float]]:
        """After each round, yield its win rate in each of the usual games."""
        kind = self._recipe.rules.family.engine.new_board(self._recipe.rules).dtype
        boards, targets = np.empty(_POSITIONS_KEPT, kind), np.empty(_POSITIONS_KEPT, np.float32)
        kept, due = 0, time.monotonic() + _SECONDS_BETWEEN_SAVES
        with ThreadPoolExecutor(threads) as pool:  # compiled code lets other threads run
            for effort, rate, td_lambda in self._recipe.rounds()[self.rounds_done :]:
                rng, network = (
                    np.random.default_rng(self.rounds_done),
                    new_network(self._learner.layers),
                )
                jobs, before = list(self._jobs(rng)), kept
                wins = dict.fromkeys(self._recipe.usual, 0.0)
                playing = [
                    pool.submit(self_play, rules, network, effort, td_lambda, s)
                    for _, rules, s in jobs
                ]
                for (name, _, _), job in zip(jobs, playing, strict=True):
                    played: Played = job.result()
                    places = (kept + np.arange(len(played.boards))) % _POSITIONS_KEPT
                    boards[places], targets[places] = played.boards, played.targets
                    kept += len(places)
                    if name:
                        wins[name] += played.wins / self._recipe.usual[name]
                for _ in range(round(_USES * (kept - before) / _BATCH)):
                    batch = rng.integers(min(kept, _POSITIONS_KEPT), size=_BATCH)
                    self._learner.step(boards.take(batch), targets[batch], rate)
                self.rounds_done += 1
                if time.monotonic() > due:
                    due = time.monotonic() + _SECONDS_BETWEEN_SAVES
                    self.save()
                yield wins

    def save(self) -> None:
        state: Any = self._learner.state
        with (draft := self._saved.with_name(f".{self._saved.name}.new")).open("wb") as file:
            np.savez(file, recipe=repr(self._recipe), rounds=self.rounds_done, **state)
        draft.replace(self._saved)

    def _resume(self) -> None:
        try:
            with np.load(self._saved) as saved:
                if saved["recipe"] != repr(self._recipe):
                    raise ValueError
                for name, array in self._learner.state.items():
                    array[...] = saved[name]
                self.rounds_done = int(saved["rounds"])
        except (ValueError, KeyError, EOFError, BadZipFile):
            raise InputError(
                f"{self._saved} is not from this same training. Give the same rules and games as "
                "before to go on with that one, or delete the file to start again."
            ) from None

    def _jobs(self, rng: np.random.Generator) -> Iterator[tuple[str, Rules, range]]:
        """This round's games, each lot with its name if it is of a usual game."""
        seed = FIRST_TUNING_SEED + self.rounds_done * self._recipe.round_games
        for name, games in self._recipe.usual.items():
            seeds, seed = range(seed, seed + games), seed + games
            for start in range(0, games, _GAMES_A_JOB):
                yield name, Rules.parse(name), seeds[start : start + _GAMES_A_JOB]
        for start in range(seed, seed + self._recipe.variants, _GAMES_A_VARIANT):
            rules = self._random_rules(rng)
            while rules.family.network(rules).file != self._kind.file:
                rules = self._random_rules(rng)
            yield "", rules, range(start, start + _GAMES_A_VARIANT)

    def _random_rules(self, rng: np.random.Generator) -> Rules:
        """A preset of the family, most often a best known one, with up to two options changed."""
        family = self._recipe.rules.family
        names = [name for name, rules in presets().items() if rules.family is family]
        rules = presets()[rng.choice([*family.best_known, rng.choice(names), rng.choice(names)])]
        for option in rng.choice(list(family.options), size=2):
            variants = _variants(rules, option)
            rules = variants[rng.integers(len(variants))]
        return rules


@cache
def _variants(rules: Rules, option: str) -> list[Rules]:
    return [rules.replace(**{option: value}) for value in values_to_try(rules, option)]
