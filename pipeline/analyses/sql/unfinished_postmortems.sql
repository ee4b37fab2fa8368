-- One row counts the post-mortems that a deep search might finish.
select count(*) as games
from _either.postmortems
where rules = coalesce($rules, rules) and strategy = $strategy
    and fatal_kind is null and outcome != 'dealt-lost' and not deep
