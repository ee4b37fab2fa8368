"""The clock for time limits and waits. Tests replace these two, and so need not wait."""

import time

now = time.monotonic
sleep = time.sleep
