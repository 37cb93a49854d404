"""Every wait, pause and time limit, in seconds. The fast path imports this."""

# Files
COARSEST_TICK = 2.0  # of a file system's clock, on FAT
FILE_CLOCK_LAG = 0.02  # by which a file's time may lag behind the clock
CLOCK_SLACK = 2.0  # by which two machines that share a folder may differ
IN_USE_PATIENCE = 1.0  # with a program that has a file open, on Windows
LOCK_PATIENCE = 30.0

# Other programs
GIT_TIMEOUT = 2.0
GIT_TIMEOUT_IN_FOREGROUND = 30.0  # for msd-hooks, where someone waits for the answer
HOST_TIMEOUT = 5.0
HOST_LOCK_PATIENCE = 2.0
HOST_LOCK_AGE = 60.0  # An older lock was left by a crash, and its pid may be someone else's by now.

# How old a process may be, and still hold up a publish
GIT_AGE = 10.0  # A pager keeps git alive for as long as a person reads.
REMOVER_AGE = 600.0
RUNNER_AGE = 1800.0

# A plan that is half saved, or is being taken away
QUIET = 0.4
QUIET_AT_FIRST = 0.05  # with no earlier look to compare with
QUIET_AFTER_GIT = 1.0  # on Windows, before we open a file that git has swapped
FLUX_PATIENCE = 2.0  # A plan that stays in flux for longer is published as it is.

# Serving markers
PROCESS_WAIT = 1.0  # before we publish without the end of the process that a marker names
GIVE_UP = 1800.0  # on that process, and on whoever is in the way of a write
LOOK_SOON = 0.005
LOOK_LATER = 0.1

# Coding agents
PAYLOAD_PATIENCE = 2.0  # with a stdin that is neither whole nor closed
LATEST_EVENT = 60.0  # after its hook's start, by which an event has been stored or never will be
AGENT_SILENCE = 12 * 3600.0  # after which a session is dropped, if its process proves nothing
COMMAND_PROOF = 0.5  # A child that is born this long after a dialog, and lives this long, is the approved command.
TMUX_TIMEOUT = 1.0
AGENT_RECHECK = 1.0  # between looks at what no file event tells: titles, and whether processes live
ROUND_OF_JUMPS = 30.0  # For so long after a jump, the next one goes on from there and does not start anew.

# Notifying
NEED_HOLDS = 3.0  # before it is told; one that is gone for as long is new when it comes back
NEEDS_GATHER = 0.15  # for others to come due with it
USER_IS_THERE = 60.0  # after their last input in an agent's pane
NOTIFIER_TIMEOUT = 30.0
DESKTOP_TIMEOUT = 10.0

# Installing
HOOK_TRIAL = 10.0  # for a hook that is tried to publish
GIT_CONFIG_LOCK = 1.0  # After 2 s, filelock would take git's lock for abandoned.
WATCHER_START = 10.0
LOOK_FOR_RESULT = 0.02  # of either

# The views
PROGRESS_DELAY = 0.5  # before a search shows a bar
READER_PAUSE = 0.5  # between a follower's looks at whether its reader is gone
AGES_LAST = 60.0  # before a live view draws them anew; they are shown in whole minutes
IDLE_AFTER = 14 * 24 * 3600.0

# The watcher and followers
EVENT_QUIET = 0.001  # after an event, for those that belong to it
EVENT_CEILING = 0.1  # Steady writes cannot put a look off for longer.
OPEN_FILE_CEILING = 0.5  # for a writer to close its file
POLL_INTERVAL = 0.5  # where there are no events
SAFETY_INTERVAL = 5.0  # between looks for what lost events would have told
WORK_TREE_INTERVAL = 5.0  # between questions to git about whether a work tree is dirty
SECOND_SEARCH_AFTER = 1.0  # A new folder may take a moment to become a project.
LOOK_HANGS_AFTER = 0.25  # Other looks then start beside it.
FIRST_RETRY = 1.0  # after a failure
LONGEST_RETRY = 30.0
FOLLOWER_PATIENCE = 1.0  # with a plan that is half saved, or changes while it is read
FOLLOWER_RETRY = 0.02
BURST_PATIENCE = 0.5  # before a follower answers though more projects have changed
PACKAGE_RECHECK = 3.0  # between a watcher's looks at whether its package has been replaced
SIGNAL_DELAY = 1.0  # at most, when a signal has reached another thread than the main one
LAST_OUTPUT_PATIENCE = 2.0  # with a reader that has stopped reading, at the exit
SERVICE_TIMEOUT = 30.0  # for systemd or launchd
