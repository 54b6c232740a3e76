# shellcheck shell=sh disable=SC2016
# reload.sh: its account, its sums and counts, whose messages it loads, and its journal.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
QUEUES=$PWD
export QUEUES
# shellcheck disable=SC2034
journal=$HOME/.mqlog/journal

# unload QMGR QUEUE NUMBER...: the rows of an unload file with those messages. QMGR may be empty.
unload() {
    printf '* DMPMQMSG\n%s* Queue = %s\n\n' "${1:+* Qmgr = $1
}" "$2" >unload.mq
    shift 2
    for number; do
        printf 'A MSI %s\nA PTD 20250715\nA PTT 00100000\nX 4%s\n\n' "$(id_of "$number")" "$number"
    done >>unload.mq
    mqlog-records unload.mq | mqlog-decode
}

# with WORDS: adds them to the attrs of each row.
with() {
    awk -F '\t' -v OFS='\t' -v words="$1" '{ $16 = words " " $16; print }'
}

folder() {
    mqlog-extract -u "$@" >/dev/null 2>&1
}

{ unload QM1 A 1 2 && unload QM1 B 3; } | folder first.new
{ unload QM1 C 4 && unload QM1 D 2; } | folder second.new

afresh() {
    rm -rf first second calls "$HOME/.mqlog" && : >calls && cp -R first.new first && cp -R second.new second
}

# run ARGUMENT...: prints the script's status, and the queues of all loads that were tried so far.
run() {
    $shell "$@" >/dev/null
    echo "$?:$(awk '{ printf " %s", $4 }' calls)"
}

for shell in sh ksh mksh 'busybox sh'; do
    if ! have "${shell% *}"; then
        skip "the journal under $shell" "no $shell"
        continue
    fi
    check "$shell: a second folder with a repeat loads nothing, unless -r says so" \
        -e "D.mq: MsgId $(id_of 2) was sent to A on QM1 at 2" -e '1 message(s) were loaded before' '
        afresh; run first/reload.sh -y QM1; run second/reload.sh QM1; run second/reload.sh -y QM1
        run second/reload.sh -r -y QM1' <<'EOT'
0: A B
1: A B
1: A B
0: A B C D
EOT
    check "$shell: a load that failed early is not in the journal" -e 'A.mq was not loaded' '
        afresh; (export FULL_QUEUE=A; run first/reload.sh -y QM1); run second/reload.sh -y QM1' <<'EOT'
1: A
0: A C D
EOT
    check "$shell: an unclear one is, until its mark is removed and it is tried again" -e 'may have been' '
        afresh; (export ENDING="exit 5"; run first/reload.sh -y QM1); run second/reload.sh -y QM1
        rmdir first/A.mq.loading; touch -t 202001010000 first/reload.sh; run first/reload.sh -y QM1
        ls first "$journal" | grep -c -e entry -e Z-' <<'EOT'
1: A
1: A
0: A A B
2
EOT
    check "$shell: a file that was changed stops every load" -e 'B.mq does not match its checksum' '
        afresh; sed "s/^X 43/X 44/" first.new/B.mq >first/B.mq; run first/reload.sh -y QM1' <<'EOT'
1:
EOT
    check "$shell: the loader's count must be right" -e 'wrote 1 message(s), but A.mq has 2' '
        afresh; export LOST=0; run second/reload.sh -y QM1; afresh; LOST=1; run first/reload.sh -y QM1
        test -d first/A.mq.loading' <<'EOT'
0: C D
1: A
EOT
done

shell='sh'
check 'a preview writes nothing, and a load keeps its journal private' '
    afresh; sh first/reload.sh QM1 >/dev/null; ls -A "$HOME"; umask 0; run first/reload.sh -y QM1
    find "$HOME/.mqlog" -exec ls -ld {} + | cut -c 1-10 | sort -u' <<'EOT'
0: A B
-rw-------
drwx------
EOT
check 'of many folders that start at once, one loads the message' '
    afresh; unload QM1 A 1 | folder copy1
    for n in 2 3 4; do cp -R copy1 copy$n; done
    for n in 1 2 3 4; do sh copy$n/reload.sh -y QM1 >/dev/null 2>&1 & done; wait; count <calls' <<'EOT'
1
EOT
check 'the journal is asked again just before each load' -e 'D.mq: MsgId' '
    afresh; export ENDING="ENDING= sh ../first/reload.sh -y QM1"; run second/reload.sh -y QM1' <<'EOT'
1: C A B
EOT
check 'making a folder again does not settle an unclear load' -e 'may have been' '
    afresh; (export ENDING="exit 5"; run first/reload.sh -y QM1); rmdir first/A.mq.loading
    unload QM1 A 1 2 | folder first -F; run first/reload.sh -y QM1' <<'EOT'
1: A
1: A
EOT
check 'nothing is loaded without a journal, or while it is locked' -e 'HOME must' -e 'the journal of what' -e 'journal.lock. If' '
    afresh; (unset HOME; run first/reload.sh -y QM1); (HOME=$PWD/calls; run first/reload.sh -y QM1)
    mkdir -p "$journal.lock"; { echo "sleep() { :; }" && cat first.new/reload.sh; } >first/reload.sh
    run first/reload.sh -y QM1; rmdir "$journal.lock"; run first/reload.sh -y QM1' <<'EOT'
1:
1:
1:
0: A B
EOT
check 'a script that has lost its last lines loads nothing' -e 'cut short' '
    afresh; sed "\$d" first.new/reload.sh >first/reload.sh; run first/reload.sh -y QM1' <<'EOT'
1:
EOT
check 'another put time or body makes another message' '
    afresh; run first/reload.sh -y QM1; unload QM1 E 1 | sed s/T00:10/T00:11/g | folder later
    unload QM1 F 1 | sed "s/A\$/Z/" | folder other; run later/reload.sh -y QM1; run other/reload.sh -y QM1' <<'EOT'
0: A B
0: A B E
0: A B E F
EOT
check 'a message is the same whether its properties are stored or in an MQRFH2' -e 'loaded before' '
    afresh; stream_of "put - A 1 1 props=usr.a:b" | folder logged -a; pipeline logged/A.mq | folder unloaded
    run logged/reload.sh -y QM1; run unloaded/reload.sh -y QM1' <<'EOT'
0: A
1: A
EOT
check 'a folder does not refuse its own second copy' '
    afresh; { unload QM1 A 1 && unload QM1 B 1; } | folder both -a; run both/reload.sh -y QM1' <<'EOT'
0: A B
EOT

check 'the preview counts the messages by the reasons of the manifest' '
    { unload QM1 A 5 && unload QM1 SYSTEM.A 6 7 && unload QM1 A 8 | with live=no; } | folder mixed
    sh mixed/reload.sh QM1 | sed -e "s/^ *//" -e 4q' <<'EOT'
4 message(s) given: 1 written, 3 held back
2 held back: system
1 held back: gone
A.mq: 1 message(s) to put on A
EOT
check 'without -m, each message is loaded only on the queue manager of its row' -e 'can load on QM3' '
    afresh; { unload QM1 A 1 && unload QM2 B 2 && unload QM1 C 3 | with destqm=QM2; } | folder two
    for qmgr in QM3 QM1 QM2; do run two/reload.sh -y $qmgr; done' <<'EOT'
1:
0: A
0: A B C
EOT
check 'nor is a dead letter for another loaded where nothing names the local one' '
    afresh; { unload "" A 1 | with destqm=QM9 && unload "" A 2; } | folder unnamed; run unnamed/reload.sh -y QM1; cat calls' <<'EOT'
0: A
-m QM1 -o A -f A-2.mq -t-1
EOT

DEAD=SYSTEM.DEAD.LETTER.QUEUE
check 'dead letters that were not chosen all go back, each time, and are not in the journal' '
    afresh
    for name in back again; do
        unload QM1 $DEAD 1 1 2 | with unchosen=yes | folder $name; run $name/reload.sh -y QM1
    done
    grep -c "^A MSI" back/$DEAD.mq.loaded; ls -A "$HOME"' <<EOT
0: $DEAD
0: $DEAD $DEAD
3
EOT
check "that is no way round for a log's put, or a message that is redirected, in doubt or gone" '
    { stream_of "put - $DEAD 1 1" && for word in destqm=QM1 doubt=lossy live=no; do unload QM1 $DEAD 2 | with $word; done; } |
        with unchosen=yes | folder sneaked; sh sneaked/reload.sh QM1 | sed -n 1p' <<'EOT'
4 message(s) given: 0 written, 4 held back
EOT
