-- One row is a cause of an import's losses. Key: name, rules, cause.
select
    name,
    rules,
    cause,
    count(*) as losses,
    avg(key_depth) as mean_depth,
    min(id, $examples) as ids
from imported_games
where name = coalesce($name, name) and not won
group by name, rules, cause
order by name, rules, list_position($priorities, cause)
