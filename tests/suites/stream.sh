# shellcheck shell=sh disable=SC2016
# What every filter does with a stream: as people save it, of the wrong stage, or from a release.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/dumps/payments.txt .
mqlog-records payments.txt >raw.tsv
mqlog-decode raw.tsv >decoded.tsv
mqlog-txn decoded.tsv >ops.tsv

for way in crlf bom ticket indented no-final-newline; do
    check "a stream saved as $way reads the same" 'saved_as $way <ops.tsv >saved && mqlog-decode saved 2>/dev/null >read && cmp read ops.tsv'
done
check 'a stream saved as UTF-16 reads the same' 'mqlog-decode -n ops.tsv >plain && saved_as utf16le <plain | mqlog-decode | cmp - plain'
check 'a line of column names is skipped wherever it is' 'mqlog-decode -H ops.tsv | sort -n | mqlog-decode | cmp - ops.tsv'

for filter in decode txn where depth dlq 'extract -c' 'extract -o x' 'extract -u y' route; do
    check "$filter names a compressed file" -s 2 -e "xz -dc FILE | mqlog-${filter%% *}" 'printf "\3757zXZ\0\0\0" | mqlog-$filter'
    check "$filter says that columns were cut" -s 2 -e '5 columns, not 18' 'cut -f1-5 ops.tsv | mqlog-$filter'
done
check 'a refused run leaves no file' 'find x y -type f'
check 'one column is no stream' -s 2 -e 'or stream of 18 columns' 'cut -f4 ops.tsv | mqlog-txn'
check 'a broken row is named, and the rest goes on, but is not vouched for' -s 2 -e 'broken.tsv:3:' \
    'sed "3s/PUT./PUT/" decoded.tsv >broken.tsv; mqlog-txn -f op,partial broken.tsv >out 2>&2; status=$?; tail -n 1 out; exit $status' <<'EOT'
TOTAL yes
EOT
check 'an empty stream is pointed out' -e 'input is empty' 'mqlog-decode | mqlog-txn'

check 'a closed pipe ends every stage quietly' 'gendump -n 3000 | pipeline | head -n 1 | cut -f4' <<'EOT'
HEADER
EOT
check 'also where SIGPIPE is ignored' 'trap "" PIPE; gendump -n 3000 | pipeline | head -n 1 | cut -f4' <<'EOT'
HEADER
EOT

# The writer does not go on until the reader has seen a row, so a stage that waits would hang.
check 'rows are passed on when the input pauses' '
    mkfifo seen && { sed 130q payments.txt && read -r _ <seen && sed 1,130d payments.txt; } | pipeline |
        { read -r _ && read -r _ && read -r _ lsn _ && echo "$lsn" && echo >seen && cat >/dev/null; }' <<'EOT'
0:0:1:4724
EOT

for saved in "$FIXTURES"/streams/*.tsv; do
    check "the stream of ${saved##*/} is read whole" 'mqlog-decode "$saved" | mqlog-txn | cmp - "$saved"'
    check "the stream of ${saved##*/} gives the same answers" 'mqlog-where "$saved" 2>/dev/null | cmp - "${saved%.tsv}.where"'
done
