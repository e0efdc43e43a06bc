"""The GitHub Action: one verification in a job, and its comments on the pull request."""
