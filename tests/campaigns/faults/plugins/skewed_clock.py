"""The wall clock is off by as many seconds as the install's file `skew` says at that moment. File times stay true."""

import sys
import time

_true_time_ns = time.time_ns


def _time_ns():
    with open(f"{sys.prefix}/skew", "rb") as file:
        return _true_time_ns() + int(file.read()) * 10**9


time.time_ns = _time_ns
time.time = lambda: _time_ns() / 10**9
