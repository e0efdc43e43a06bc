"""A blind judge and a fixed policy for dismissing a finding."""
