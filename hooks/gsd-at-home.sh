# shellcheck shell=sh disable=SC2034,SC2154,SC3013 # It shares variables with msd-mark, which is sourced first.
#
# Whether an agent's session may get our gsd_run on its PATH. GSD's launcher prefers a gsd_run to every install
# but three at the top of the work tree, so ours must stand in only for the agent's install in the home folder.

msd_tool=gsd-core/bin/gsd-tools.cjs

# Succeeds, and sets $msd_obstacle, when a folder has an install of GSD, such as in `.opencode/`.
msd_has_own_gsd() {
	for msd_path in "$1/$msd_tool" "$1"/.[!.]*/"$msd_tool"; do
		[ ! -f "$msd_path" ] || { msd_obstacle="this project has a GSD of its own" && return; }
	done
	return 1
}

# The same for the current folder, those above it in its work tree, and that repository's main checkout.
msd_project_has_own_gsd() {
	msd_resolve . && msd_dir=$msd_path || return 0
	until [ -z "$msd_dir" ] || [ "$msd_dir" -ef "${HOME-}" ]; do
		! msd_has_own_gsd "$msd_dir" || return 0
		if msd_is_top "$msd_dir"; then
			msd_has_own_gsd "${msd_git%/.git/worktrees/*}"
			return
		fi
		msd_dir=${msd_dir%/*}
	done
	return 1
}

# `msd_may_stand_in AGENT_FOLDER OUR_FOLDER`, in the session's folder. When it fails, $msd_obstacle says why.
msd_may_stand_in() {
	msd_obstacle="GSD is not installed in $1"
	[ -f "$1/$msd_tool" ] || return
	if msd_locate gsd_run && ! [ "$msd_program" -ef "$2/gsd_run" ]; then
		msd_obstacle="GSD takes $msd_program from PATH"
		return 1
	fi
	! msd_project_has_own_gsd
}

# `msd_offer_to_claude OUR_FOLDER MARKER_COMMAND` prints the lines that Claude Code runs before each of its commands.
msd_offer_to_claude() {
	msd_tools=${CLAUDE_CONFIG_DIR:-${HOME-}/.claude}
	msd_quote "$1"
	if msd_may_stand_in "$msd_tools" "$1"; then
		# shellcheck disable=SC2016 # They are for the other shell.
		printf 'case :$PATH: in *:%s:*) ;; *) export PATH="$PATH":%s ;; esac\n' "$msd_quoted" "$msd_quoted"
		msd_quote "$msd_tools/$msd_tool" && printf 'export MSD_GSD_TOOLS=%s\n' "$msd_quoted"
		msd_quote "$2" && printf 'export MSD_RUN_MARKER=%s\n' "$msd_quoted"
	elif [ -n "${MSD_GSD_TOOLS-}" ]; then # A session that has our folder has started this one.
		# shellcheck disable=SC2016
		printf 'case $PATH in *:%s*) PATH=${PATH%%%%:%s*}${PATH#*:%s} ;; esac\n' "$msd_quoted" "$msd_quoted" "$msd_quoted"
	fi
}

# Sets $msd_quoted to a text as one word of sh.
msd_quote() {
	msd_rest=$1 msd_quoted=
	while [ "$msd_rest" != "${msd_rest#*\'}" ]; do
		msd_quoted="$msd_quoted${msd_rest%%\'*}'\\''" msd_rest=${msd_rest#*\'}
	done
	msd_quoted="'$msd_quoted$msd_rest'"
}
