# shellcheck shell=sh disable=SC2016
# A large dump in a plain file is read by a second process. From a pipe it is not, and must give the same.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# same_as_piped FILE COMMAND...: compares output, diagnostics and status. Prints the last.
same_as_piped() {
    file=$1
    shift
    { "$@" <"$file" 2>file.err; echo "status $?"; } >file.out
    # shellcheck disable=SC2002
    { cat "$file" | "$@" 2>pipe.err; echo "status $?"; } >pipe.out
    cmp file.out pipe.out && diff file.err pipe.err && tail -n 1 file.out
}

gendump -w eventful -m 2 >sound.txt
check 'a sound dump' 'same_as_piped sound.txt mqlog-txn && same_as_piped sound.txt mqlog-where' <<'EOT'
status 0
status 0
EOT
check 'damage is reported in order, and counted' '
    awk "/^00032:/ && ++n % 20 == 0 { next } 1" sound.txt >damaged.txt
    same_as_piped damaged.txt mqlog-txn && grep -c "more like" file.err | grep -q -v "^0"' <<'EOT'
status 3
EOT
check 'what follows the dump in its file is read too' '
    cat sound.txt "$FIXTURES/messages/dead.mq" >mixed.txt
    same_as_piped mixed.txt mqlog-txn && grep -c "	MSG	" file.out | grep -q -v "^0"' <<'EOT'
status 0
EOT
check 'a fault in the second process ends the first' '
    { cat sound.txt && awk "BEGIN { for (i = 0; i < 17 * 1024; i++) printf \"%1024s\", \"x\" }"; } >long.txt
    same_as_piped long.txt mqlog-where && grep -c "longer than the limit" file.err' <<'EOT'
status 2
1
EOT
check 'a reader that stops early stops both' 'mqlog-txn -f op sound.txt | sed 1q && mqlog-txn sound.txt | sed 1q | cut -f4' <<'EOT'
HEADER
HEADER
EOT
check 'a message may be larger than all the memory that the two share' '
    gendump -w large -n 2 -b bodies >large.txt && mqlog-extract -c large.txt | cmp - bodies'
check 'with no room for that memory, one process reads the dump' '
    mqlog-decode sound.txt >two.tsv && TMPDIR=$PWD/absent mqlog-decode sound.txt | cmp - two.tsv'
