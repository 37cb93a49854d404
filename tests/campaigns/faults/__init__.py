"""The fault campaign: whatever goes wrong, the last marker wins and the user loses nothing.

It mixes edits, GSD commands, git commands and markers with a watcher that comes and goes, kill -9, a hanging git, a
full disk, git clean and jumps of the clock. The seed fixes the moves; their timing is the machine's. It checks that:

- no reader sees a torn or invalid file;
- once things settle the file is fresh, unless it is tracked and held;
- no command's exit status or output, and no user's file, differs from that of a bare copy;
- no process or temporary file is left.
"""
