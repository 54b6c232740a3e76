#!/bin/sh
# The linters. usage: tests/lint.sh COMPILER-FLAG ...
# shellcheck disable=SC2016,SC2317 # functions and commands are run through step and each
set -u
status=0

step() {
    echo "lint: $1"
    shift
    "$@" || status=1
}

each() {
    files=$1
    shift
    echo "$files" | xargs -n 1 -P 2 sh -c "$*"' || exit 1' sh
}

# The library is linked from archives, where a second definition would pass unseen.
names_are_unique() {
    mkdir -p build/lint
    # shellcheck disable=SC2086
    cc -O2 -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wcast-qual \
        -pedantic -Werror $flags -o build/lint/all cmd/mqlog-records.c lib/*/*.c
}

makefile_is_complete() {
    for file in cmd/* lib/*/*.c lib/*/*.inc tests/*/*.c; do
        grep -q -F "$file" Makefile || echo "$file is not in the Makefile"
    done | awk '{ print } END { exit NR > 0 }'
}

flags=$*
export flags
code=$(find cmd lib tests -name '*.[ch]' | sort)

# shellcheck disable=SC2086
step clang-format clang-format --dry-run --Werror $code
step clang-tidy each "$(echo "$code" | grep '\.c$')" 'clang-tidy --quiet "$@" -- $flags 2>/dev/null'
step shellcheck shellcheck -x cmd/*.sh tests/*.sh tests/suites/*.sh tests/standins/* .ci/run .ci/samples .ci/*.sh
step mandoc mandoc -Tlint -Wwarning man/*
step 'the Makefile' makefile_is_complete
step 'the library as one program' names_are_unique
for compiler in gcc clang; do
    step "$compiler warnings" each "$(echo cmd/*.c lib/*/*.c)" \
        "$compiler"' -fsyntax-only -Wall -Wextra -Wconversion -pedantic -Werror $flags "$@"'
done
exit $status
