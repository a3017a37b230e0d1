# Hooks for pre-commit.com. Use one of the two; docs/review.md compares them.
- id: fixlens
  name: undone fixes
  description: Stops a commit that undoes an earlier bug fix.
  entry: fixlens change --staged --fail-on undo
  language: rust
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"
- id: fixlens-commit-msg
  name: undone fixes
  description: Stops a commit that undoes an earlier bug fix, unless its message acknowledges that.
  entry: fixlens change --staged --fail-on undo --message
  language: rust
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
