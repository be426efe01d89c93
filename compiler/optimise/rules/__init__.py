"""The algebra that the pass `simplify` applies, by kind of operation."""
