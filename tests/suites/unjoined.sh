# shellcheck shell=sh disable=SC2016
# A long message that lacks pieces has a key that says so, and mqlog-audit goes by that key.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

stream_of 'put - Q 1 1 size=1500 pieces=700; put - Q 2 2 size=1500 pieces=700 drop=3' >ops.tsv 2>/dev/null

check 'only the message that lacks a piece has the key' 'show "\$4 == \"PUT\"" msgid,unjoined <ops.tsv 2>/dev/null' <<'EOT'
01 -
02 yes
EOT

# kept_after EDIT: the messages that a new trail takes from the stream, once sed has changed it.
kept_after() {
    rm -rf trail
    sed "$1" ops.tsv | mqlog-audit trail
    cat trail/*.stays | cut -f1 | short_ids
}

check "the trail waits for the rest, whatever the error's words" -e 'ends inside a message' \
    'kept_after "s/error=pieces[^ 	]*/error=reworded/"' <<'EOT'
01
EOT
check 'also in a stream of 1.1.0, which lacks the key' -e 'ends inside a message' \
    'kept_after "s/ unjoined=yes//"' <<'EOT'
01
EOT
check 'but not for a message with other damage' \
    'kept_after "s/ unjoined=yes//; s/error=pieces[^ 	]*/error=other/" 2>/dev/null' <<'EOT'
01
02
EOT
