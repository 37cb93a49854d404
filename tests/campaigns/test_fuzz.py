"""A short run of the fuzzer, without its limit on time."""

import random

from tests.campaigns import fuzz
from tests.support import DATA, schema


def test_mutated_plans_give_snapshots_that_fit_the_contract(tmp_path):
    samples = fuzz.samples_in([DATA / "cases"])
    chance = random.Random(1)
    contract = schema("state-1.1")
    for _ in range(100):
        fuzz.write_mutant(tmp_path, samples, chance)
        assert list(contract.iter_errors(fuzz.read(tmp_path))) == []
