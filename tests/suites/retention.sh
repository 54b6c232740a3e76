# shellcheck shell=sh disable=SC2016
# mqlog-audit -v on a trail whose nights have been compressed or removed.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

steps='put - Q 1 1'
for night in 2 3 4; do
    stream_of "$steps" | mqlog-audit whole
    steps="$steps; put - Q $night $night"
done

# Runs the commands in a copy of the trail, and prints what is then not OK.
after() {
    rm -rf trail && cp -R whole trail && (cd trail && eval "$1") && mqlog-audit -v trail >rows
    status=$?
    grep -v OK rows | sed 's/^[0-9-]*-00000//'
    return $status
}

check 'the oldest nights may go' 'after "rm ./*1.* ./*2.tsv"' <<'EOT'
2.tsv ABSENT
1.sum ABSENT
EOT
check 'a file may not go before an older one of its kind' -s 1 'after "rm ./*2.tsv ./*3.stays"' <<'EOT'
3.stays MISSING
2.tsv MISSING
EOT
check 'nor may the open stays' -s 1 'after "rm open.stays"' <<'EOT'
open.stays MISSING
EOT
check 'a night in a form that cannot be read does not pass' -s 1 -e 'compress it with gzip' \
    'after "set -- ./*1.tsv; mv \$1 \$1.xz"' <<'EOT'
1.tsv UNREAD
EOT

if have gzip; then
    check 'compressed nights are read' 'after "gzip ./2*" && count <rows' <<'EOT'
10
EOT
    check 'so an edit is found' -s 1 'after "echo >>\$(echo ./*2.tsv); gzip ./*.tsv"' <<'EOT'
2.tsv CHANGED
EOT
    check 'also beside a sound copy' -s 1 'after "set -- ./*2.tsv; sed 1d \$1 | gzip >\$1.gz"' <<'EOT'
2.tsv CHANGED
EOT
    check 'a compressed night is an older one too' -s 1 'after "gzip ./*.tsv; rm ./*2.tsv.gz"' <<'EOT'
2.tsv MISSING
EOT
    check 'one that no run wrote' -s 1 'after "echo x | gzip >extra.tsv.gz"' <<'EOT'
extra.tsv UNLISTED
EOT
    check 'one that is cut short' -s 2 -e gzip 'after "set -- ./*2.tsv; gzip <\$1 | dd bs=60 count=1 >\$1.gz 2>/dev/null; rm \$1"' <<'EOT'
2.tsv UNREAD
EOT
else
    skip 'compressed nights' 'no gzip'
fi
