"""From a document to its text and the claims that it makes."""
