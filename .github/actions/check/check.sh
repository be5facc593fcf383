#!/usr/bin/env bash
# Runs the program $1 on $RANGE, or on the commits of the event. If $SARIF is set, it writes that file too.
# action.yml sets BASE, PULL_REQUEST_HEAD and DEFAULT_BRANCH from the event, and the runner sets GITHUB_*.
set -euo pipefail
symhist=$1

# print_annotation LEVEL MESSAGE prints a workflow command.
print_annotation() {
	local message=${2//%/%25}
	message=${message//$'\r'/%0D}
	echo "::$1::${message//$'\n'/%0A}"
}

fail() {
	print_annotation error "$1"
	exit 2
}

# resolve_commit REVISION prints the commit's hash, and fails if the checkout lacks it.
resolve_commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# The event's base SHA can be older than the commit that GitHub merged the pull request into,
# and the base branch's own commits would then be checked too.
select_pull_request_range() {
	local head=${PULL_REQUEST_HEAD:-}
	if [ -n "$head" ] && ! git merge-base --is-ancestor "$head" HEAD 2>/dev/null; then
		fail "the checkout does not contain the pull request's head $head; check it out with fetch-depth: 0"
	elif [ -n "$head" ] && [ "$(resolve_commit HEAD^2)" = "$head" ]; then
		RANGE=HEAD^1..HEAD
	elif resolve_commit "refs/remotes/origin/$GITHUB_BASE_REF" >/dev/null; then
		RANGE="refs/remotes/origin/$GITHUB_BASE_REF...HEAD"
	elif resolve_commit "${BASE:-}" >/dev/null; then
		print_annotation warning "the checkout lacks origin/$GITHUB_BASE_REF, so the range may include commits of that branch"
		RANGE="$BASE...HEAD"
	else
		fail "the checkout lacks the base branch $GITHUB_BASE_REF; set fetch-depth: 0"
	fi
}

# The first push of a branch has an all-zero base SHA, and a force push has an unreachable one.
select_push_range() {
	local branch=${DEFAULT_BRANCH:-}
	local remote_branch="refs/remotes/origin/$branch"
	if resolve_commit "${BASE:-}" >/dev/null; then
		RANGE="$BASE...HEAD"
	elif [[ -n ${GITHUB_REF:-} && $GITHUB_REF != "refs/heads/$branch" ]] && resolve_commit "$remote_branch" >/dev/null; then
		print_annotation notice "the event has no base commit in the checkout, so all commits that are not in $branch are checked"
		RANGE="$remote_branch...HEAD"
	elif [[ ${BASE:-} =~ ^0*$ ]]; then
		fail "this event has no base commit; set the action's range input, such as origin/main...HEAD"
	else
		fail "the checkout lacks the base commit $BASE, as after a force push; set fetch-depth: 0, or set the range input"
	fi
}

if [ -z "${RANGE:-}" ]; then
	if [ -n "${GITHUB_BASE_REF:-}" ]; then
		select_pull_request_range
	else
		select_push_range
	fi
fi

if [ -n "${SARIF:-}" ]; then
	# The run below reports the same status and messages.
	"$symhist" check "$RANGE" --format sarif >"$SARIF" 2>/dev/null || true
fi

status=0
{ messages=$("$symhist" check "$RANGE" --format github 2>&1 >&3) || status=$?; } 3>&1
if [ "$status" = 2 ]; then
	fail "$messages"
fi
[ -z "$messages" ] || echo "$messages" >&2
exit "$status"
