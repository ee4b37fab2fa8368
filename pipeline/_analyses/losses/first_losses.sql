-- One row is one of a pairing's lost games with the lowest seeds, with its packed moves. Key: seed.
select seed, line
from _store.games_of([$rules], [$strategy])
where not won
order by seed
limit $games
