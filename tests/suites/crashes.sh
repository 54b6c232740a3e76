# shellcheck shell=sh disable=SC2016
# tests/run.sh itself: a crash fails its suite, however well the suite hides it.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

mkdir -p inner/bin inner/tests inner/faulty

# program NAME SCRIPT: puts a program into the build that the inner runs test.
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"inner/bin/$1"
    chmod +x "inner/bin/$1"
}

run_inner() {
    EMULATOR='' SEEDS=1 sh "$ROOT/tests/run.sh" inner "$@"
}

# verdict_on COMMAND: runs a suite in which that command's status and messages are lost.
verdict_on() {
    printf '. "$ROOT/tests/lib.sh"\n{ %s | cat; } 2>/dev/null\ncheck passes true\n' "$1" >hiding.sh
    run_inner hiding.sh
}

# These two give the right answer on a spoiled stream, and only then die.
for name in mqlog-depth mqlog-dlq; do
    program $name "\"$(command -v $name)\" \"\$@\"; status=\$?
        case \$* in *spoiled*) kill -s SEGV \$\$ ;; esac; exit \$status"
done
check 'truth.sh fails if the reports segfault on every spoiled stream' '
    ! run_inner "$ROOT/tests/suites/truth.sh" >output && grep -e crashed -e SIG output | sort -u' <<'EOT'
    SIGSEGV killed mqlog-depth -s -f queue,final spoiled.tsv
    SIGSEGV killed mqlog-dlq -x spoiled.tsv
FAIL truth: a program crashed
EOT

program die 'kill -s "$1" $$'
for signal in ABRT KILL TERM; do
    check "SIG$signal in a pipeline fails the suite" -s 1 'verdict_on "die $signal"' <<EOT
FAIL hiding: a program crashed
    SIG$signal killed die $signal
hiding: 1 ok
1 passed, 1 failed
EOT
done
check 'SIGPIPE does not, nor a signal that the test asked for' \
    'verdict_on "die PIPE | FAIL=kill:1 die KILL | UNWATCHED=1 die TERM"' <<'EOT'
hiding: 1 ok
1 passed, 0 failed
EOT

echo 'die SEGV 2>/dev/null; exit 0' >bad.sh
echo '. "$ROOT/tests/lib.sh"; check passes true' | tee good.sh >better.sh
check 'each suite runs once, and only the one that crashed is blamed' \
    'run_inner good.sh bad.sh better.sh | sort' <<'EOT'
    SIGSEGV killed die SEGV
2 passed, 1 failed
FAIL bad: a program crashed
bad: 0 ok
better: 1 ok
good: 1 ok
EOT

cp "$BUILD/tests/misbehave" inner/tests
# shellcheck disable=SC2034
while read -r mistake symbol words; do
    if grep -q "$symbol" inner/tests/misbehave; then
        check "a sanitizer's report of $mistake fails the suite, and is shown" \
            '! verdict_on "misbehave $mistake" >output && grep -q "$words" output' </dev/null
    fi
done <<'EOT'
leak __asan_init detected memory leaks
overrun __asan_init heap-buffer-overflow
overflow __ubsan_handle_add_overflow signed integer overflow
EOT
