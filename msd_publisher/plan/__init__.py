"""Text to facts. Nothing here touches the disk, the clock or git.

`text` scans a document once. `roadmap` reads a roadmap's lines, and `state` reads STATE.md's.
`reader` puts those together. `folders` reads a phase's folder, and `detail` what a publish does not need.
"""
