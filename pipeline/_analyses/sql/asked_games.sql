-- One row is a stored game that lies in one of the ranges of seeds in `asked`.
select games.*
from games
semi join asked
    on games.rules = asked.rules
    and games.strategy = asked.strategy
    and games.seed between asked.low and asked.high
