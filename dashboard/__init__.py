"""The Streamlit dashboard, started by `thieves dashboard`. It draws; `pipeline` computes.

It has no public Python interface.
"""
