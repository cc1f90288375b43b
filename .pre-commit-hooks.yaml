# Runners leave deletions out of the file list and skip a hook with no files, so every hook always runs and asks git.
# language_version keeps a project's default_language_version, which may be older than we need, from applying to us.
- id: bencium-pre-commit
  name: bencium-gates (plan, ticks, integrity)
  description: Refuses source changes while planning or without an approved plan, unproved ticks, and a lowered bar.
  entry: bencium-gates hook pre-commit
  language: python
  language_version: python3
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
- id: bencium-commit-msg
  name: bencium-gates (decisions)
  description: Refuses a real decision that no accepted record names.
  entry: bencium-gates hook commit-msg
  language: python
  language_version: python3
  stages: [commit-msg]
  always_run: true
  pass_filenames: true
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
- id: bencium-backstop
  name: bencium-gates (backstop)
  description: Runs the gates when the other commit hooks were skipped.
  entry: bencium-gates hook prepare-commit-msg
  language: python
  language_version: python3
  stages: [prepare-commit-msg]
  always_run: true
  pass_filenames: true
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
- id: bencium-pre-push
  name: bencium-gates (audit)
  description: Audits what is about to be pushed.
  entry: bencium-gates hook pre-push
  language: python
  language_version: python3
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
