#!/bin/sh
# Writes a wrapper for each program of a folder, so that no crash can pass unseen.
#
# usage: tests/watch.sh PROGRAMS WRAPPERS [PREFIX]
#
# A test that hides standard error, or runs a program inside a pipeline, does not notice its death.
# So the wrapper notes any fatal signal in the folder $CRASHES, where sanitizers leave their reports
# too, and tests/run.sh fails the suite. SIGPIPE is no crash, nor is the SIGKILL of FAIL=kill:N.
# A test that sends a signal itself sets UNWATCHED=1, and the program then takes the wrapper's place.
set -eu

# The wrapper of $program. Its folder is written into it, as a test may clear the environment.
wrapper() {
    cat <<EOT
#!/bin/sh
export ASAN_OPTIONS="\${ASAN_OPTIONS:-}:abort_on_error=1:log_path='$CRASHES/report'"
export UBSAN_OPTIONS="\${UBSAN_OPTIONS:-}:halt_on_error=1:abort_on_error=1:log_path='$CRASHES/report'"
[ -z "\${UNWATCHED:-}" ] || exec ${EMULATOR:-} "$program" "\$@"
${EMULATOR:-} "$program" "\$@"
set -- \$? "\$*"
[ \$1 -gt 128 ] || exit \$1
case \$(kill -l \$1),\${FAIL:-} in
PIPE,* | KILL,kill:*) ;;
*) printf '%s\\n' "SIG\$(kill -l \$1) killed ${program##*/} \$2" >>"$CRASHES/signals" ;;
esac
exit \$1
EOT
}

mkdir -p "$2"
for program in "$1"/*; do
    if [ "${program##*/}" = mqlog-scraper ]; then
        cp "$program" "$2" # a script, which runs the wrappers beside it
    elif [ -f "$program" ]; then
        wrapper >"$2/${3:-}${program##*/}"
        chmod +x "$2/${3:-}${program##*/}"
    fi
done
