-- One row is the post-mortem of a lost game that proved most. That is the latest, since each builds
-- on the earlier ones, unless it came from another machine. Key: the game.
select
    {game},
    {run}
    case
        when first_lost_ply = 0 then 'dealt-lost'
        when last_winnable_ply is not null then 'thrown-away'
        else 'undecided'
    end as outcome,
    last_winnable_ply::integer as last_winnable_ply,
    first_lost_ply::integer as first_lost_ply,
    fatal_move,
    fatal_kind,
    saving_move,
    string_split(winning_line, ' ') as winning_line,
    least_drawn_after,
    most_drawn_after,
    budget,
    positions,
    conflicts is not null as deep,
    conflicts
from {source}
qualify row_number() over (
    partition by {game}
    order by first_lost_ply nulls last, last_winnable_ply desc nulls last, {latest} desc
) = 1
