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

# The library is linked from an archive, where a second definition would pass unseen.
names_are_unique() {
    mkdir -p build/lint
    # shellcheck disable=SC2086
    cc -O2 -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wcast-qual \
        -pedantic -Werror $flags -o build/lint/all cmd/mqlog-records.c lib/*/*.c
}

# A layer includes only those before it. Any other folder of lib/ belongs to one program: it lies
# between the shared layers and cli, and no other folder includes it.
layers_depend_one_way() {
    awk -v shared='base chart stream mq input decode log model ledger verdict txn' '
        function level(folder) { return folder in rank ? rank[folder] : folder == "cli" ? top + 2 : top + 1 }
        BEGIN { top = split(shared, names, " "); for (i = 1; i <= top; i++) rank[names[i]] = i }
        /^# *include *".*\// {
            split(FILENAME, from, "/")
            split($0, to, /["\/]/)
            if (to[2] != from[2] && (level(to[2]) >= level(from[2]) || level(to[2]) > top)) {
                print FILENAME ":" FNR ": " from[2] "/ may not include " to[2] "/"
                bad = 1
            }
        }
        END { exit bad }' lib/*/*.[ch]
}

tags_are_unique() {
    awk 'match($0, /(struct|union|enum) [a-z_0-9]+ [{]/) {
            split(substr($0, RSTART), word, " ")
            if (word[2] in first) {
                print FILENAME ":" FNR ": the tag " word[2] " is also defined in " first[word[2]]
                bad = 1
            }
            first[word[2]] = FILENAME
        }
        END { exit bad }' cmd/*.c lib/*/*.[ch]
}

flags=$*
export flags
code=$(find cmd lib tests -name '*.[ch]' | sort)

# shellcheck disable=SC2086
step clang-format clang-format --dry-run --Werror $code
step clang-tidy each "$(echo "$code" | grep '\.c$')" 'clang-tidy --quiet "$@" -- $flags 2>/dev/null'
step shellcheck shellcheck -x cmd/*.sh lib/*.sh tests/*.sh tests/suites/*.sh tests/standins/* .ci/run .ci/samples .ci/*.sh
step mandoc mandoc -Tlint -Wwarning man/*
step layers layers_depend_one_way
step 'struct tags' tags_are_unique
step 'the library as one program' names_are_unique
for compiler in gcc clang; do
    step "$compiler warnings" each "$(echo cmd/*.c lib/*/*.c)" \
        "$compiler"' -fsyntax-only -Wall -Wextra -Wconversion -pedantic -Werror $flags "$@"'
done
exit $status
