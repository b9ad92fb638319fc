"""The ledger page, a module for each stage."""
