from .amounts import (
    read_bytes as read_bytes,
    read_percent_range as read_percent_range,
    read_seconds as read_seconds,
    read_thousandths as read_thousandths,
    read_time_limit as read_time_limit,
)
from .loading import load_study as load_study
from .requests import PostmortemRequest as PostmortemRequest, Request as Request, Study as Study
from .schema import MAX_POSTMORTEMS as MAX_POSTMORTEMS
