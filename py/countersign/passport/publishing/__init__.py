"""What leaves the ledger: the Passport, the inquiry that answers it, and the files for a static host."""
