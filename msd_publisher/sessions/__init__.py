"""Coding agents: what their hooks tell, and the state of each session.

The two shortcuts in `quick` rest on this, so it loads no library, nor pathlib, dataclasses or typing.
"""
