#!/bin/sh
# A desktop notification for each thing that comes to need you: notify.sh [FOLDER…]
# What waits at the start is not told. It needs jq, and notify-send or macOS.

if command -v notify-send >/dev/null; then
	notify() { # notify-send reads markup and backslashes in its text.
		notify-send -- "$1" "$(printf '%s\n' "$2" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/\\/\&#92;/g')"
	}
elif command -v osascript >/dev/null; then
	notify() { # As arguments, the texts are never read as AppleScript.
		osascript -e 'on run argv' -e 'display notification (item 2 of argv) with title (item 1 of argv)' -e 'end run' "$1" "$2"
	}
else
	echo "notify.sh: there is no notify-send to notify with. On Debian and Ubuntu it is in libnotify-bin." >&2
	exit 1
fi

msd-state projects --json --follow "$@" |
	jq --unbuffered --null-input --raw-output '
		def name: [(.path | split("/") | last), .workstream // empty] | join(":");

		# The items of agents come first, in the order of .agents. Worktrees may share any other need.
		def identity($plan; $index):
			if .kind == "agent" then $plan.agents[$index] | [.session, .state]
			elif .kind == "loop" then [.file, .message]
			else [$plan.repository // $plan.path, $plan.workstream, .message] end;

		def needs: [
			.[] as $plan | $plan.attention | to_entries[] | .key as $index | .value
			| {key: (identity($plan; $index) | tojson), value: "\($plan | name): \(.message)"}
		] | from_entries;

		foreach (inputs | needs) as $now (null; {before: (.now // $now), now: $now};
			.before as $before | $now | to_entries[] | select($before[.key] | not) | .value)
		| gsub("[[:cntrl:]]"; " ")' |
	while IFS= read -r need; do
		notify "GSD needs you" "$need"
	done
