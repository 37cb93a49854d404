"""Events and timers to "look again".

`loop` decides when each job looks, and `watches` which events concern it. There are three kinds of job:
`watched_project` keeps a project's files fresh for the `watcher`, `follow` keeps a view's answer, and
`discovery` finds projects for both.
"""
