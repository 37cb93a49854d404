- id: msd-mark
  name: refresh .planning/state.json in the background
  description: Leaves a marker and returns. The publish follows when git and the hook runner are done.
  entry: msd-mark
  args: [pre-commit]
  language: python
  always_run: true
  pass_filenames: false
  # It runs at those that the user has installed. Leave post-commit out: a rebase starts the runner there for each commit.
  stages: [pre-commit, post-commit, post-checkout, post-merge, post-rewrite]
  minimum_pre_commit_version: "3.2.0"
- id: msd-publish
  name: keep the tracked .planning/state.json fresh
  description: For teams that commit the file. Like a formatter, it rewrites a stale file and fails once.
  entry: msd-publish --pre-commit
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
