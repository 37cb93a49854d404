"""What each release offered and stored, held against today's code. Additions are allowed.

`record.py` made the data in `tests/data/released` from an install of each release. Never edit the data by hand.
"""
