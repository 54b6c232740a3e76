# shellcheck shell=sh disable=SC2016,SC2034
# Code pages where iconv differs from IBM, and what AIX needs.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# text_of CCSID HEX
text_of() {
    printf 'A FMT MQSTR\nA CCS %s\nX %s\n\n' "$1" "$2" | mqlog-records | mqlog-decode -f text
}

# Only glibc is known to have them all.
if [ "$(text_of 9030 C1 2>/dev/null)" = A ]; then
    while read -r ccsid hex text; do
        echo "$text" | check "CCSID $ccsid has IBM's characters" 'text_of "$ccsid" "$hex"'
    done <<'EOT'
278 C171E0 A%5CÉ
871 4AC0 Þþ
285 A1 ¯
870 B0 ˙
838 42C1 กA
290 6281 aｱ
1027 8159 aｱ
EOT
    check 'a table that is only near to that of IBM is pointed out' -e "table for CCSID 949" -e "table for CCSID 950" \
        'text_of 949 B0A1 && text_of 950 A440' <<'EOT'
가
一
EOT
    check 'but not for text in ASCII' 'text_of 950 41' <<'EOT'
-
EOT
else
    skip "IBM's characters" 'this iconv lacks the code pages'
fi

aix='ISO8859-2 ISO8859-15 IBM-1252 IBM-eucJP IBM-eucCN IBM-930 IBM-278 IBM-838 IBM-950'
check "an iconv with AIX's names is asked for those" \
    'for ccsid in 912 923 1252 5348 954 1383 5026 278 838 950; do iconv-name $ccsid $aix; done' <<'EOT'
ISO8859-2
ISO8859-15
IBM-1252
IBM-1252
IBM-eucJP
IBM-eucCN
IBM-930
IBM-278
IBM-838
IBM-950
EOT
check "Microsoft's 949 is not taken for IBM's" 'iconv-name 949 CP949 EUC-KR' <<'EOT'
EUC-KR near
EOT

# Says whether all or none of the commands that link would name libiconv on a system.
links_iconv_on() {
    mkdir "$1" && printf '#!/bin/sh\necho %s\n' "$1" >"$1/uname" && chmod +x "$1/uname" &&
        (here=$PWD && cd "$ROOT" && PATH=$here/$1:$PATH sh lib/rules.sh "$here/$1") &&
        awk '/echo link/ { print /LDLIBS\) -liconv$/ ? "yes" : "no" }' "$1/rules.mk" | sort -u
}
check 'libiconv is linked where uname says AIX, and only there' 'links_iconv_on AIX && links_iconv_on Linux' <<'EOT'
yes
no
EOT
