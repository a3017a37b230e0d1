name: fixlens
description: Fails a pull request that undoes an earlier bug fix, and says in one comment what was lost.
branding:
  icon: search
  color: orange
inputs:
  fail-on:
    description: What fails the job, as for `fixlens change --fail-on`. Leave it empty to report only.
    default: undo
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  token:
    description: The token with which to comment and to download fixlens.
    default: ${{ github.token }}
runs:
  using: node24
  main: packaging/action/main.mjs
