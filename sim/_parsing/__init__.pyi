from .arguments import (
    one_or_many as one_or_many,
    quoted as quoted,
    read_path as read_path,
    require_type as require_type,
)
from .keywords import read_arguments as read_arguments
from .names import (
    MAX_SPEC_LENGTH as MAX_SPEC_LENGTH,
    match_keys as match_keys,
    match_name as match_name,
)
from .numbers import (
    MAX_COUNT as MAX_COUNT,
    MAX_SEED as MAX_SEED,
    Count as Count,
    read_count as read_count,
    read_flag as read_flag,
    read_number as read_number,
    read_seed as read_seed,
)
from .specs import format_value as format_value, join_spec as join_spec, split_spec as split_spec
from .text_files import (
    decode_text as decode_text,
    encoding_of as encoding_of,
    read_text as read_text,
    read_toml as read_toml,
)
