"""The change under review: git, snapshots, diffs and working copies."""
