#!/bin/bash
LIMIT=10
export SEARCH="$HOME/bin:${PATH#*:} tail"

fit() {
	local size=$1 spare
	echo ${#size} $(( size << 2 )) 'plain $quoted' it\'s # comment
	for item in $(list "$size"); do
		total="$(measure "$item") text"
	done
	cat <<-TEXT
		here $size doc it's
	TEXT
	cat <<'TEXT'
here $literal
TEXT
}

function finish {
	case $1 in
	ok) LANG=C fit $'escaped \' quote' ;;
	esac
}
run_test 'title' '
	inner=1
'
finish ok
