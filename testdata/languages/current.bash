source "$HOME/base.sh"
declare -rA COLORS=([red]=1)
: "${RETRIES:=3}"

shop::open-till() {
	local -r coins=$1
	declare -g TOTAL=0
	declare -f other
	read -rp prompt -n1 first second
	mapfile -t lines
	getopts ab: option
	printf -v padded '%5s' "$first"
	(( count = 1 ))
	let doubled=count*2
	for coin in one two; do [ coin = one ]; done
}

isolated() (
	cd /
)
