# shellcheck shell=sh disable=SC2016
# The examples in the README and the manual, and the installed copy.
#
# In a literal block, "$ " starts a command, which goes on while a line ends in | or \. The lines
# after it are its output, with blanks squeezed; those that start with "mqlog-...:" are its standard
# error. The commands of one page run in turn, in one shell, among copies of the fixtures.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

make_here() {
    (cd "$ROOT" && unset MAKEFLAGS && ${MAKE:-make} -s BUILD="$BUILD_AS_GIVEN" "$@")
}

check 'install puts each program and page in place' '
    make_here install DESTDIR="$PWD/stage" PREFIX=/opt/mq >/dev/null && cd stage/opt/mq &&
    for page in share/man/man1/*.1; do test -x "bin/$(basename "$page" .1)" || echo "$page"; done
    ls bin | wc -l | tr -d " " && ls share/man/man[57]/*' <<'EOT'
15
share/man/man5/mqlog-layout.5
share/man/man5/mqlog.5
share/man/man7/mqlog-changes.7
share/man/man7/mqlog-performance.7
share/man/man7/mqlog-reference.7
share/man/man7/mqlog-runbooks.7
share/man/man7/mqlog.7
EOT
sh "$ROOT/tests/watch.sh" "$PWD/stage/opt/mq/bin" installed && PATH=$PWD/installed:$PATH || exit

# PAYQM1 runs, and its log is the payments fixture. DUMMY is as mqlog.7 says to make it. Unless the
# examples start with that page, DUMMY also has a copy of the log. mqlog.7 explains $logs and $data.
make_queue_managers() {
    export QUEUES="$PWD" logs="$PWD/log" data="$PWD/qmgrs"
    crtmqm -ll PAYQM1 && crtmqm -ll DUMMY && rm log/*/active/*
    cp payments.txt PAYQM1.qmgr/dump
    strmqm PAYQM1 && endmqm -w PAYQM1 && strmqm PAYQM1
    [ "$1" = mqlog.7 ] || { cp -R log/PAYQM1/* log/DUMMY && cp -R qmgrs/PAYQM1/* qmgrs/DUMMY; }
}

# The examples name one zone, in July. Where the system lacks it, a file that says +02:00 will do.
if [ ! -f /usr/share/zoneinfo/Europe/Berlin ]; then
    mkdir -p zones/Europe
    printf 'TZif%032d0001000500ab00CEST0' 0 | tr 015ab '\000\001\005\034\040' >zones/Europe/Berlin
    export TZDIR="$PWD/zones"
fi

# Writes the pages' commands to "commands", and what they should print to want.out and want.err.
split_examples() {
    awk -v has_sqlite="$(have sqlite3 && echo yes)" -v has_gzip="$(have gzip && echo yes)" '
        /^\.Bd -literal/ || /^```console/ { inside = 1; started = 0; next }
        /^\.Ed/ || /^```$/ { inside = 0 }
        !inside { next }
        { gsub(/\\e/, "\001"); gsub(/\\&/, ""); gsub(/\\-/, "-"); gsub(/\001/, "\\\\"); gsub(/\\\\/, "\\") }
        /^\$ / && !goes_on { started = 1; goes_on = 1; $0 = substr($0, 3); skip = /^sqlite3/ && !has_sqlite || /gzip/ && !has_gzip }
        goes_on { goes_on = /[|\\]$/; if (!skip) print >"commands"; next }
        started && !skip { print >(/^mqlog-[a-z]*: / ? "want.err" : "want.out") }' "$@"
}

squeeze() {
    tr '\t' ' ' | sed -e 's/  */ /g' -e 's/^ //' -e 's/ $//'
}

for page in "$ROOT/README.md" "$ROOT"/man/*; do
    [ "${page##*/}" != mqlog-performance.7 ] || continue # it has no examples
    mkdir page && cd page || exit
    cp "$FIXTURES"/dumps/* "$FIXTURES"/messages/* "$FIXTURES"/r*/* .
    : >want.out && : >want.err
    set -- "$page"
    # The runbooks go on from GETTING A DUMP, and use its dump.txt and copy_log.
    [ "${page##*/}" != mqlog-runbooks.7 ] || set -- "$ROOT/man/mqlog.7" "$page"
    make_queue_managers "${1##*/}"
    split_examples "$@"
    { squeeze <want.out && echo 'standard error:' && squeeze <want.err; } >want
    check "the examples in ${page##*/} print what it shows" '
        test -s commands && HOME=$PWD sh commands 2>got | squeeze
        echo "standard error:" && squeeze <got' <want
    cd .. && rm -rf page
done
have gzip || skip 'the runbook for compressed nights' 'no gzip'
have sqlite3 || skip 'the sqlite3 runbook' 'no sqlite3'

check 'mqlog.7 is read in a few minutes: it has under 2,200 words' 'test $(wc -w <"$ROOT/man/mqlog.7") -lt 2200'

check 'the stand-ins show the mistakes that a runbook could make' '
    mkdir mistakes && cd mistakes && cp "$FIXTURES/dumps/payments.txt" . && make_queue_managers other
    dmpmqlog -m PAYQM1 -n 12 | grep -c AMQ7005
    for start in "-n 12" -b "-s 0:0:1:15000"; do dmpmqlog -m DUMMY $start | grep "LOG RECORD" | count; done
    dspmqrte -n -rq TRACES && count <TRACES.queue' <<'EOT'
1
59
24
0
0
EOT

# Like the old compilers of AIX, it refuses -std=c11. It makes empty files.
printf '%s\n' '#!/bin/sh' 'case "$*" in *-std=*) exit 1 ;; esac' \
    'while [ $# -gt 1 ]; do [ "$1" != -o ] || : >"$2"; shift; done' >xlc
chmod +x xlc
check 'the build line for the old xlc passes no -std' '
    BUILD_AS_GIVEN=$PWD/aix && ! make_here CC="$PWD/xlc" >/dev/null 2>&1 &&
    make_here CC="$PWD/xlc" STD=-qlanglvl=extc1x >/dev/null 2>&1 && test -f aix/bin/mqlog-where'

check 'mqlog.5 names every key that the fixtures give' '
    cat "$FIXTURES"/streams/* | cut -f16 | tr " " "\n" | sed -n "s/=.*//p" | sort -u |
        sed -e "/^prop\./d" -e "/^log\./d" -e "s/\.[0-9]*$//" -e "s/^[a-z0-9]*\.//" |
        while read -r key; do grep -q "Li .*$key" "$ROOT/man/mqlog.5" || echo "$key"; done'

for program in stage/opt/mq/bin/*; do
    name=${program##*/}
    check "$name has a version, and a usage with an example" \
        '$name --version && $name -V && $name --help | grep -c -e ^usage: -e ^example: && $name -h >/dev/null' <<EOT
$name 2.0.0
$name 2.0.0
2
EOT
    check "$name refuses an unknown option" -s 2 -e usage '$name -Y'
done

cp "$FIXTURES/dumps/payments.txt" ./-p
check 'options may be grouped, joined to their values, and follow files, up to --' '
    mqlog-records ./-p -qHfop,qmgr -m -x -- -p | awk "NR == 1 || /^HEADER/" | tr "\t" " "' <<'EOT'
op qmgr
HEADER %2Dx
HEADER %2Dx
EOT
check 'an option without its value is refused' -s 2 -e '-m needs a value' 'mqlog-records ./-p -qm'

check 'uninstall leaves no file' \
    'make_here uninstall DESTDIR="$PWD/stage" PREFIX=/opt/mq >/dev/null && find stage -type f'

if [ -z "${EMULATOR:-}" ]; then
    check 'the demo starts with the overview, and ends with an explanation' '
        make_here demo >demo && grep "^[$] " demo | sed 1q | cut -d " " -f 2 && grep -c "It is a dead letter" demo' <<'EOT'
mqlog-overview
1
EOT
fi
