- id: sayso
  name: sayso built-in checks
  description: Look for secrets, weakened tests, placeholders and broken syntax in what is staged. Calls no model.
  entry: sayso verify --staged --rounds 0
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: sayso-pre-push
  name: sayso verification of the push
  description: Warn of pushed commits that have not passed a verification. Calls no model.
  entry: sayso pre-push
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
