"""What a packing must obey. The checker and the repack model both read it from here, so they cannot disagree."""
