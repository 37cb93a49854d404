#!/bin/sh
# A desktop notification for each thing that needs you, now or later: notify.sh [FOLDER…]
# notify-send reads markup and backslashes in its text, so both are escaped.
msd-state projects --json --follow "$@" |
	jq --unbuffered --null-input --raw-output '
		def needs: [.[] | (.path | split("/") | last) as $name | .attention[] | "\($name): \(.message)"];
		foreach (inputs | needs) as $now ({all: []}; {all: $now, new: ($now - .all)}; .new[])
		| gsub("[[:cntrl:]]"; " ") | @html | gsub("\\\\"; "&#92;")' |
	while IFS= read -r need; do
		notify-send -- "GSD needs you" "$need"
	done
