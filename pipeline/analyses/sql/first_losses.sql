-- One row is one of a pairing's first lost games, with its deal and packed moves. Key: game.
select game, seed, position, line
from _either.games_of([$rules], [$strategy])
where not won
order by turn
limit $games
