-- One row is a lost game of the sample whose post-mortem is missing, or could say more with these
-- limits. It has what any earlier one proved. Key: id.
with sample as (
    select id, rules, seed, position, line, ending, abandoned
    from _store.imported_games
    where name = $name and not won
    order by md5(id)
    limit $games
)
select sample.*, last_winnable_ply, first_lost_ply, winning_line
from sample
left join (from imported_postmortems where name = $name) as earlier using (id)
where earlier.budget is null or (
    fatal_kind is null and first_lost_ply is distinct from 0
    and (earlier.budget < $budget or coalesce(earlier.conflicts, 0) < $conflicts)
)
order by md5(id)
