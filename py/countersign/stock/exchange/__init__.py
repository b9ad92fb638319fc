"""What passes between two owners: stock sheets, requests, answers and receipts."""
