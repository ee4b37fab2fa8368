-- One row is the game's review, if it has one.
select chances, mistakes, luckiest, unluckiest, outcome
from _either.reviews
where rules = $rules and strategy = $strategy and game = $game
