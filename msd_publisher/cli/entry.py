"""Where `msd-publish` and `msd-state` start: the fast path first, and the ordinary command if that has no answer.

Each imports only once it knows its way, since the ordinary code takes ten times as long to load.
The sh marker reaches Python through `msd-publish`, which always stands beside it.
"""

import sys


def publish() -> int:
    match sys.argv[1:]:
        case ["--serve", folder]:
            from msd_publisher.quick import claims

            if not claims.serve_if_quiet(folder):
                from msd_publisher.publisher import serve

                serve.serve(folder)
        case ["--serve-subfolders", top]:
            from msd_publisher.publisher import serve

            serve.serve_subfolders(top)
        case ["--leave", place, boundary, pid] if pid.isdecimal():
            from msd_publisher.marker import leave

            leave(place, boundary, int(pid))
        case ["--marker", "-C", plan, "--agent", *words]:
            _answer_agent(plan, words)
        case ["--marker", *words]:
            from msd_publisher.marker import command

            command.main(words)
        case words:
            from msd_publisher.cli import publish

            return publish.main(words)
    return 0


def _answer_agent(plan: str, words: list[str]) -> None:
    from msd_publisher.quick import agent_hook

    call = agent_hook.Call(plan, *words)
    if not agent_hook.answer_if_quiet(call):
        from msd_publisher.marker import command

        command.answer_agent(call)


def state() -> int:
    if sys.argv[1:2] == ["line"] and _has_shown_the_line():
        return 0
    from msd_publisher.cli import state

    return state.main()


def _has_shown_the_line() -> bool:
    from msd_publisher.quick import line

    words, own_session = sys.argv[2:], ""
    if "--agent" in words and not any(word.startswith("-C") for word in words):
        from msd_publisher.quick import payload

        words = [word for word in words if word != "--agent"] + ["-C", payload.read().folders[0]]
        own_session = payload.read().session
    try:
        return line.show_from_record(words, own_session)
    except OSError:  # The current folder is gone, or the reader is.
        return False
