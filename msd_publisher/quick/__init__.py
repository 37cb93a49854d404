"""The two shortcuts, for what runs all day: a hook that follows no change, and `msd-state line`.

Each finds the project, compares the stamps in the last publish's record, and answers from that record.
Whatever is unusual is left to the ordinary code, which is always right without this package's answer.

The code here may look odd: it loads no library, nor pathlib, dataclasses or typing, each of which costs more than
the whole answer. An import contract in `pyproject.toml` holds it to that.
"""
