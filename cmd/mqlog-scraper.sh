#!/bin/sh
# mqlog-scraper: the four stages, with the options of IBM's dmpmqlog scraper.
set -u

usage() {
    cat <<EOT
usage: mqlog-scraper [-FHn] [-b big-endian|little-endian] [-f a,b,c] [-m QMGR] [-i DUMP] -o DIR
Writes summary.txt and a file for each message in a dmpmqlog dump.
  -b ORDER  insist on this byte order; normally it is found
  -F        overwrite files
  -f a,b,c  also print these columns of each row; "file" names its payload file
  -H        also print the rows, with the column names first
  -i DUMP   the dump; by default standard input
  -m QMGR   the queue manager's name
  -n        write only summary.txt
  -o DIR    the folder to write to
example: mqlog-scraper -b little-endian -i dump.txt -o found
EOT
}

# The other programs are looked for beside this one first.
case $0 in
*/*) PATH=${0%/*}:$PATH ;;
esac
case ${1-} in
--help) set -- -h ;;
--version) set -- -V ;;
esac

order='' input=- folder='' qmgr='' flags=- header='' columns=''
while getopts b:Ff:Hhi:m:no:V option; do
    case $option in
    b) order=$OPTARG ;;
    f) columns=$OPTARG ;;
    H) header=yes ;;
    i) input=$OPTARG ;;
    m) qmgr=$OPTARG ;;
    o) folder=$OPTARG ;;
    F | n) flags=$flags$option ;;
    h) usage && exit ;;
    V) mqlog-records -V | sed s/records/scraper/ && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
done
if [ -z "$folder" ] || [ "$OPTIND" -le $# ]; then
    usage >&2
    exit 2
fi

# A pipeline gives only its last status, so each stage also writes its own to descriptor 3.
# shellcheck disable=SC2317
stage() {
    "$@" 3>&-
    echo "$1:$?" >&3
}

# A run that finds nothing to read must not leave an empty summary.txt, which would look like an answer.
# shellcheck disable=SC2317
extract() {
    IFS= read -r first || return 2
    { printf '%s\n' "$first" && cat; } |
        mqlog-extract ${header:+-H} ${columns:+-f "why,op,$columns"} "${flags}o" "$folder"
}

# A dump that was cut between two records has no damaged row, so only the TOTAL row shows the cut.
# With -f, each row starts with the two columns that this needs, which are not passed on.
# shellcheck disable=SC2317
watch_for_cut() {
    awk -F '\t' -v chosen="${columns:+yes}" '
        chosen ? $1 == "cut" && $2 == "TOTAL" : $4 == "TOTAL" && $16 ~ /why=cut/ { status = 3 }
        chosen { sub(/^[^\t]*\t[^\t]*\t/, "") }
        { print }
        END { exit status }'
}

# Descriptor 4 takes the rows, which are printed only for -H or -f.
if [ -n "$header$columns" ]; then exec 4>&1; else exec 4>/dev/null && columns=pos; fi

statuses=$({
    stage mqlog-records -m "$qmgr" -- "$input" |
        stage mqlog-decode ${order:+-b "$order"} |
        stage mqlog-txn |
        stage extract |
        stage watch_for_cut >&4
} 3>&1)

result=0
for status in $statuses; do
    case ${status#*:}:$result in
    0:* | *:2 | 1:3) ;;
    [13]:*) result=${status#*:} ;;
    *) result=2 ;;
    esac
done

# Nor must the summary of a dump that was read only in part.
case $result:$statuses in
2:*extract:[03]*) mv -f -- "$folder/summary.txt" "$folder/summary.partial" ;;
esac
exit "$result"
