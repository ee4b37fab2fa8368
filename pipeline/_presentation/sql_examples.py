"""Example queries, by what they answer."""

SQL_EXAMPLES = {
    "Win rates": """\
select rules, strategy, count(*) as games, round(100 * avg(won::int), 2) as percent_won
from games
group by all
order by games desc, percent_won desc""",
    "The shortest wins": """\
select rules, strategy, seed, moves
from games
where won and rules = 'forty-thieves'
order by moves
limit 20""",
    "Deals that only the solver won": """\
select rules, seed, positions
from verdicts
anti join (from games where won and strategy not like 'solver%') using (rules, seed)
where verdict = 'winnable'
order by positions desc""",
    "What a player spends its moves on": """\
select kind, count(*) / count(distinct seed) as per_game_that_has_any
from sampled_moves
where rules = 'forty-thieves' and strategy = 'tips' and seed < 1000
group by all
order by 2 desc""",
    "Fatal moves, and what would have won": """\
select rules, strategy, seed, first_lost_ply, fatal_move, saving_move
from postmortems
where fatal_move is not null""",
    "Win rate by number of columns": """\
select strategy, columns, round(100 * avg(won::int), 2) as percent_won
from games
join rule_sets using (rules)
where rules similar to 'forty-thieves(\\+columns=\\d+)?' and strategy = 'tips'
group by all
order by all""",
}
