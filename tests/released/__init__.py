"""What release 0.1.0 offered and stored, held against today's code. Additions are allowed.

`record.py` made the data in `tests/data/released` from an install of that release. Never edit the data by hand.
"""
