"""The contract versions and command prefixes that a snapshot may be written with."""

CONTRACTS = {"1.0": "1.0.0", "1.1": "1.1.0"}
PREFIXES = ("/gsd:", "/gsd-", "$gsd-", "/msd:", "/msd-", "$msd-")
