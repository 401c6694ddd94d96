"""Episodes as text: the record, its two formats, replay against the engine, and datasets."""
