-- One row is an examined game that had a fatal move, even if it is not known which. Key: seed.
select seed, least_drawn_after, most_drawn_after
from postmortems
where rules = $rules and strategy = $strategy
    and last_winnable_ply is not null and first_lost_ply is not null
order by seed
