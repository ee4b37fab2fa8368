-- One row is an imported game, with its post-mortem if it has one.
select
    games.*,
    found.* exclude (name, id, rules)
from (from _store.imported_games where name = $name and id = $id) as games
left join (from imported_postmortems where name = $name and id = $id) as found on true
