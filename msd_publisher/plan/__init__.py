"""Text to facts. Nothing here touches the disk, the clock or git.

`lines` scans a document once. `phases` and `milestones` read a roadmap's lines, and `position` reads STATE.md's.
`reader` puts those together. `stages` reads a phase's folder.
"""
