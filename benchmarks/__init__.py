"""Measurements of speed, memory and size: `python -m benchmarks`. See docs/performance.md."""
