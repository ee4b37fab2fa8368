-- One row is a game, with its packed moves. Key: seed.
select seed, line
from _store.games
where rules = $rules and strategy = $strategy and seed in ({seeds})
