#!/bin/sh
# Shows the main job on a fixture. usage: tests/demo.sh BUILD
set -eu
PATH=$(cd "$1/bin" && pwd):$PATH
rm -rf "$1/demo"
mkdir "$1/demo"
cp fixtures/dumps/payments.txt "$1/demo"
cd "$1/demo"

show() {
    printf '\n# %s\n$ %s\n' "$1" "$2"
    eval "$2"
}

show 'What went wrong in this dump (a constructed one)? Status 1 means that something did.' \
    'mqlog-overview -f kind,queue,detail payments.txt || [ $? -eq 1 ]'
show 'Turn the dump into a stream, for further questions.' \
    'mqlog-txn payments.txt > ops.tsv'
show 'What became of each payment?' \
    'mqlog-where -H -q PAY.IN -f put_time,backouts,fate ops.tsv'
show 'Get a payload back.' \
    'grep CUST-4004 ops.tsv | mqlog-extract -c; echo'
show '"MQ lost the payment for CUST-2002."' \
    'mqlog-where -e -g CUST-2002 ops.tsv'
