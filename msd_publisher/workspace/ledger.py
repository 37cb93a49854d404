"""The ledger has moved to `quick.ledger`."""

from msd_publisher.quick.ledger import FILE, FOLDER, PRESENCE, VARIABLE, Ledger, is_settled

__all__ = ["FILE", "FOLDER", "PRESENCE", "VARIABLE", "Ledger", "is_settled"]
