-- One row counts the deals that two strategies both played, but not with the same moves.
select count(*) as games
from (select seed, hash(line) as line from _store.games_of([$rules], [$strategy])) as first
join (select seed, hash(line) as line from _store.games_of([$rules], [$other])) as second using (seed)
where first.line != second.line
