"""A workspace on disk: its manifest, its lock and every Delta write."""
