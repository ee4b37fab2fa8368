from .deadline import TimeLimit as TimeLimit, TimeUpError as TimeUpError
from .jobs import (
    GAME_SECONDS as GAME_SECONDS,
    MAX_WORKERS as MAX_WORKERS,
    Job as Job,
    Pool as Pool,
    compile_jobs as compile_jobs,
)
from .pools import open_pool as open_pool, read_workers as read_workers
