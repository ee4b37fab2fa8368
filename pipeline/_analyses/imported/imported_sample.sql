-- One row is a game of a sample of an import. A hash of the id picks it, whatever the file's order.
select rules, id, seed, position, won
from _store.imported_games
where name = $name and rules = $rules
order by md5(id)
limit $games
