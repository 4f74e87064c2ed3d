"""The shop in SQLite: orders, notes, refund rules and the ledger."""
