-- One row is a strategy under a rule set. Key: rules, strategy.
-- It reads the numeric codes in the files, which is quicker than reading the names in `games`.
select
    rules,
    strategy,
    count(*) as losses,
    count(*) filter (ending = $blocked) as blocked,
    count(*) filter (ending = $stalled and not abandoned) as stalled,
    avg(home) as mean_home,
    avg(waste) as mean_waste,
    avg(moves) as mean_moves,
    avg(last_home_ply) as mean_last_home_ply,
    avg(last_space_ply) as mean_last_space_ply,
    avg(last_space_stock) as mean_last_space_stock,
    count(*) - count(last_space_ply) as never_a_space,
    avg(face_down) as mean_face_down,
    avg(breaks) as mean_breaks,
    min(game, $examples) as seeds
from _either.games_of($rule_sets, $strategies)
where not won
group by all
