-- One row is an examined game. Key: seed.
select seed, least_drawn_after, most_drawn_after
from postmortems
where rules = $rules and strategy = $strategy
order by seed
