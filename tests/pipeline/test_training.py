"""`thieves train`, and strategy files that have a network."""

from pathlib import Path

import pytest

import pipeline
from sim import InputError, Position, Strategy, play
from sim.training.trainer import Trainer, shipped_recipes
from tests.commands import thieves

RULES = "forty-thieves+ranks=5+columns=3+depth=3+cells=1"
TRAIN = "train", f"--rules={RULES}", "--games=2k", "--deals=300"


def test_training_resumes_and_its_player_is_stored_under_its_own_label(monkeypatch):
    rounds, train = [], Trainer.train

    def stopping(trainer, threads):
        for wins in train(trainer, threads):
            rounds.append(trainer.rounds_done)
            if rounds == [1, 2, 3]:
                raise KeyboardInterrupt
            yield wins

    monkeypatch.setattr(Trainer, "train", stopping)
    with pytest.raises(KeyboardInterrupt):
        pipeline.train(RULES, games="2k", progress=False)
    assert "not from this same training" in thieves("train", "--rules=robie", code=2).err
    result = thieves(*TRAIN, "--format=json")
    assert rounds == list(range(1, 9))
    assert "750 are done" in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["trained.npz", "trained.toml"]
    assert result.json[0]["tuned_only"] + result.json[0]["start_only"] > 0

    thieves("run", f"--rules={RULES}", "--strategy=trained.toml", "--deals=3")
    stored = pipeline.load_game(2, RULES, "trained.toml")
    assert stored == play(Position.deal(RULES, 2), "trained.toml")
    assert "trained.toml exists" in thieves(*TRAIN, code=2).err
    Path("tuned.npz").write_text("another network")
    tune = "tune", f"--rules={RULES}", "--strategy=trained.toml", "--out=tuned.toml"
    assert "tuned.npz exists" in thieves(*tune, code=2).err
    with pytest.raises(InputError, match="its network is for the family thieves"):
        play(Position.deal("crescent", 0), "trained.toml")
    Path("trained.npz").write_bytes(Path("trained.npz").read_bytes()[:-100])
    with pytest.raises(InputError, match="is damaged, or is not a network"):
        Strategy.parse("trained.toml")
    Path("trained.npz").unlink()
    with pytest.raises(InputError, match=r"trained\.npz cannot be read: No such file"):
        Strategy.parse("trained.toml")


def test_a_network_learns_from_nothing(tmp_path):
    recipe = shipped_recipes()["in-suit"]
    short = recipe._replace(
        usual={RULES: 500}, variants=0, stages=[recipe.stages[0]._replace(games=6000)]
    )
    rates = [wins[RULES] for wins in Trainer(short, None, tmp_path / "saved").train(1)]
    assert sum(rates[-3:]) > sum(rates[:3])
