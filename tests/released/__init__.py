"""What users stored with each release, opened by today's code.

`record.py` made the data in `tests/data/released` from an install of each release. Never edit the data by hand.
"""
