"""A regular package, so that a library's stray `tests` cannot hide it from spawned processes."""
