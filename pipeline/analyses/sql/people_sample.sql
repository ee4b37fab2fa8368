-- One row is a game of a sample of an import. Key: game.
select game, deal, seed, position, won, count(*) over () as imported_games
from _imports.games_of([$rules], [$strategy])
order by turn
limit $games
