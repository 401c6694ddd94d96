"""A proof search as numbers, with no names in them: what the pointer model reads of it."""
