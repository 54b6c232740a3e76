# shellcheck shell=sh
# What a suite is written with. tests/run.sh starts each suite in an empty folder, with the
# programs on PATH and with ROOT and FIXTURES set.
set -u

# check NAME [-s STATUS] [-e TEXT]... COMMAND [<<EOF]
#
# Runs COMMAND. Its standard output must be this function's standard input, where a space stands
# for a tab as well. Its status must be STATUS, or 0. Its standard error must hold each TEXT, or be
# empty if none is given.
check() {
    check_name=$1
    check_status=0
    shift
    : >"$RESULTS.texts"
    while [ $# -gt 1 ]; do
        case $1 in
        -s) check_status=$2 ;;
        -e) printf '%s\n' "$2" >>"$RESULTS.texts" ;;
        *) exit 2 ;;
        esac
        shift 2
    done
    tr '\t' ' ' >"$RESULTS.want"
    (eval "$1") >"$RESULTS.out" 2>"$RESULTS.err" </dev/null
    check_got=$?
    {
        [ "$check_got" -eq "$check_status" ] || echo "status $check_got, not $check_status"
        tr '\t' ' ' <"$RESULTS.out" | diff "$RESULTS.want" -
        while IFS= read -r check_text; do
            grep -F -q -e "$check_text" "$RESULTS.err" || echo "standard error lacks: $check_text"
        done <"$RESULTS.texts"
        [ -s "$RESULTS.texts" ] || [ ! -s "$RESULTS.err" ] || echo "standard error is not empty"
    } >"$RESULTS.why"
    if [ -s "$RESULTS.why" ]; then
        echo "FAIL $SUITE: $check_name" | tee -a "$RESULTS"
        cat "$RESULTS.why" "$RESULTS.err" | sed -e 's/^/    /' -e 40q
    else
        echo "ok $SUITE: $check_name" >>"$RESULTS"
    fi
}

# skip NAME REASON
skip() {
    echo "skip $SUITE: $1 ($2)" >>"$RESULTS"
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# The first three stages, on the files named or on standard input.
# shellcheck disable=SC2120
pipeline() {
    mqlog-records "$@" | mqlog-decode | mqlog-txn
}

# Prints the rows for which an awk condition holds.
rows_where() {
    awk -F '\t' "$1"
}

# The ways in which people save a text file. saved_as WAY rewrites its input in one of them.
# shellcheck disable=SC2034
WAYS_OF_SAVING='crlf bom utf16le utf16be ticket indented trimmed no-empty-lines no-final-newline'

saved_as() {
    case $1 in
    crlf) awk '{ printf "%s\r\n", $0 }' ;;
    bom) printf '\357\273\277' && cat ;;
    utf16le | utf16be) saved_as crlf | widen "$1" ;;
    ticket) printf 'Hi, here is the output you asked for:\n\nmqm@host:~$ cat saved.txt\n' && cat &&
        printf 'mqm@host:~$ \nThanks, and please call me when you know more.\n' ;;
    indented) sed 's/^/    /' ;;
    trimmed) sed 's/ *$//' ;;
    squeezed) tr -s ' ' ;;
    no-empty-lines) sed '/^ *$/d' ;;
    no-final-newline) printf '%s' "$(cat)" ;;
    esac
}

# The constructed dump for some steps of tests/tools/script-dump.c, and its finished stream.
dump_of() {
    printf '%s\n' "$@" | script-dump
}

stream_of() {
    dump_of "$@" | pipeline -
}

# show CONDITION FIELDS: some columns or keys of the rows for which an awk condition holds. The
# long start that all test ids share is left out, so message 10 is 0a.
show() {
    rows_where "$1" | mqlog-decode -f "$2" | short_ids
}

short_ids() {
    sed 's/414d5120504159514d31202020202020683d6a50000000//g'
}

# The whole id of a test message.
id_of() {
    printf '414d5120504159514d31202020202020683d6a50%08x' "$1"
}

# Counts lines, without the blanks that some versions of wc print.
count() {
    awk 'END { print NR }'
}
