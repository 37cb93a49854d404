"""Git's hooks. We take none that another tool needs, and ours change no command's output or exit status."""
