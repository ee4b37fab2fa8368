-- One row is a way in which some of a level's games ended. Key: level, result, moves, cause.
-- The level `perfect` has the solver's verdicts.
select
    list_extract($levels, list_position($players, strategy)) as level,
    if(won, 'won', 'lost') as result,
    if(won, moves, null) as moves,
    cause,
    count(*) as games
from games
where rules = $rules and list_contains($players, strategy)
group by all
union all
select
    'perfect',
    case verdict when 'winnable' then 'won' when 'unwinnable' then 'lost' else 'unknown' end,
    null,
    null,
    count(*)
from verdicts
where rules = $rules and sampled
group by all
