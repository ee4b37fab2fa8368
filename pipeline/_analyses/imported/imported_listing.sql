-- One row is an imported game that fits the filters, of which a null one lets all pass.
select
    name, id, rules, won, moves, home, fatal_move is not null as has_fatal_move,
    count(*) over () as count_of_all
from (from imported_games where name = $name and rules = $rules)
left join (from imported_postmortems where name = $name) using (name, id, rules)
where ($won::boolean is null or won = $won)
    and ($cause::varchar is null or cause = $cause)
    and ($player::varchar is null or coalesce(player, '') = $player)
    and ($outcome::varchar is null or outcome = $outcome)
    and ($fatal_kind::varchar is null or fatal_kind = $fatal_kind)
    and ($ids::varchar[] is null or list_contains($ids::varchar[], id))
order by id
limit $games
