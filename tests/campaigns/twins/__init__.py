"""The twin campaign: a wired repository behaves exactly like a bare one.

Two copies of one repository go through the same git, Git LFS, GSD and file commands. One has our hooks, and in every
other round a watcher too. Only the installed commands are used. The seed fixes the steps; their timing is the
machine's.

After each step, the exit status, the output and every file but state.json are equal. Most steps follow each other at
once. Now and then the campaign waits for quiet: then the folders are equal too, and each plan's state.json is what
`msd-publish --print` says of the bare copy.

It allows for these things, and no others:

- While a stash made with --all holds state.json, the file may be missing.
- A state.json that git tracks is what git has, and may be stale. One that GSD has modified is restored at once.
- A folder that only state.json kept alive may stay until it is quiet.
- Git counts state.json as an ignored file. So `git clean`, and popping a stash made with --all, run with --quiet, and
  that stash always has another file to save.
- No hook of ours fires for an edit, `rm`, GSD, `git clean` or `git reset --soft`; nor, before git 2.54, for `git push`
  or `git switch -c`. Without a watcher, and in a linked worktree, `msd-mark` follows them, as an agent's hook would.
- During a merge conflict the last good values stand, so `msd-publish --print` is asked in the wired copy.
- Each copy's own path is left out of the output. So is Git LFS's progress line; the uploaded objects are compared.
- GSD's clock is fixed, and the state.json that GSD writes into the bare copy is deleted.
"""
