# shellcheck shell=sh disable=SC2016,SC2034
# The text that mqlog-decode gives to PCF.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# unload FORMAT SCRIPT prints a file with one message, in the style that STYLE gives to make-pcf.
unload() {
    printf '* DMPMQMSG\nA FMT %s\n' "$1"
    case ${STYLE:-} in
    -e) printf 'A ENC 785\nA CCS 500\n' ;;
    -b) printf 'A ENC 273\nA CCS 819\n' ;;
    *) printf 'A ENC 546\nA CCS 819\n' ;;
    esac
    printf '%s\n' "$2" | make-pcf ${STYLE:+"$STYLE"}
}

text() {
    mqlog-records | mqlog-decode -f text
}

# The text of a command's parameters, without that of its header.
parameters() {
    unload MQADMIN "pcf 1 13; $1" | text | sed 's/.*Reason=MQRC_NONE *//'
}

EVENT='pcf 7 44 2035; string 2015 LEEDS; int 1020 2; int 1 6; string 3024 pay run'
cat >event.txt <<EOF
Type=MQCFT_EVENT Command=MQCMD_Q_MGR_EVENT CompCode=MQCC_WARNING Reason=MQRC_NOT_AUTHORIZED MQCA_Q_MGR_NAME=LEEDS MQIACF_REASON_QUALIFIER=2 MQIA_APPL_TYPE=MQAT_UNIX MQCACF_APPL_NAME='pay run'
EOF

for STYLE in '' -b -e; do
    check "an event, style '$STYLE'" 'unload MQEVENT "$EVENT" | text' <event.txt
    check "an event with the wrong Encoding and no CCSID, style '$STYLE'" \
        'unload MQPCF "$EVENT" | sed -e "s/ENC .*/ENC 0/" -e "s/CCS .*/CCS 0/" | text' <event.txt
    check "an event in an MQEPH, style '$STYLE'" \
        'unload MQHEPCF "eph; $EVENT" | text' <event.txt
    check "lists, filters and groups, style '$STYLE'" \
        'parameters "parameter 5 1002; words 2 2016 -3; end
            parameter 6 2020; words 0 2 3; text 3 A; text 3 BCD; end; bytes 7013 00a1ff
            parameter 13 3; words 4 100; end; parameter 14 2016; words 18 0 2; text 0 P*; end
            parameter 15 7013; words 2 1; hex 7f; end
            group 8001; group 8002; end; int 1021 8; end; string 2013"' <<EOF
MQIACF_Q_ATTRS=2016,-3 MQCA_NAMES=A,BCD MQBACF_MSG_ID=00a1ff MQIA_CURRENT_Q_DEPTH=MQCFOP_GREATER:100 MQCA_Q_NAME=MQCFOP_LIKE:P* MQBACF_MSG_ID=MQCFOP_EQUAL:7f MQGACF_COMMAND_CONTEXT={ MQGACF_COMMAND_DATA={ } MQIACF_COMMAND=MQCMD_CHANGE_Q } MQCA_Q_DESC=''
EOF
done

STYLE=-b
check '64-bit integers, big-endian' \
    'parameters "parameter 23 747; words 0 1 2; end; parameter 25 703; words 2 0 7 -1 -2"' <<EOF
MQIAMO64_GET_BYTES=4294967298 MQIAMO_AVG_Q_TIME=7,-2
EOF
STYLE=
check '64-bit integers, little-endian' 'parameters "parameter 23 747; words 0 2 1"' <<EOF
MQIAMO64_GET_BYTES=4294967298
EOF

check 'a string follows its own CCSID, and ends at a NUL or at its padding' \
    'parameters "parameter 4 2016; words 37 4; hex d7c1e840; end
        parameter 4 2016; words 819 4; hex 41e90042; end
        parameter 4 2016; words 1200 6; hex 410042002000; end; string 2013 it'\''s"' <<EOF
MQCA_Q_NAME=PAY MQCA_Q_NAME=Aé MQCA_Q_NAME=AB MQCA_Q_DESC='it''s'
EOF
check 'unknown ids and types are shown, and filler is counted' \
    'parameters "int 99999 5; parameter 77 2016; hex 01020304; end; int 3 1; hex 000000"' <<EOF
99999=5 MQCA_Q_NAME=type77:01020304 MQIA_CURRENT_Q_DEPTH=1 TrailingBytes=3
EOF
check 'a huge list of empty strings takes no room' \
    'parameters "parameter 6 2020; words 0 2000000000 0"' <<EOF
MQCA_NAMES=
EOF
check 'chained MQEPHs and a PCF payload are all shown' \
    'unload MQHEPCF "eph MQHEPCF; pcf 1 2; end; eph MQADMIN; pcf 1 7; end; pcf 1 13" | text |
        tr " " "\n" | grep Command' <<EOF
Command=MQCMD_INQUIRE_Q_MGR
Command=MQCMD_INQUIRE_PROCESS
Command=MQCMD_INQUIRE_Q
EOF

# broken NAME SCRIPT WARNING: the first parameter is still shown, and the row says what is wrong.
broken() {
    script=$2
    check "$1" -e "$3" 'unload MQADMIN "pcf 1 13; int 3 9; $script" | mqlog-records |
        mqlog-decode >broken.tsv && grep -c "warning=.*MQIA_CURRENT_Q_DEPTH=9" broken.tsv' <<EOF
1
EOF
}

nested() {
    awk -v depth="$1" 'BEGIN { while (depth--) print "group 8001" }'
}

broken 'a string longer than its parameter' 'parameter 4 2016; words 0 5; text 4 A' 'do not fit'
broken 'a count that overflows 32 bits' 'parameter 25 703; words 536870912' 'do not fit'
broken 'a negative length' 'parameter 9 7013; words -1' 'do not fit'
broken 'a parameter without its fields' 'parameter 6 2020' 'too short for its type'
broken 'a group that lacks members' 'parameter 20 8001; words 2' 'ends before its last parameter'
broken 'groups 33 deep' "$(nested 33)" 'limit of 32 deep'
check 'groups 32 deep' 'parameters "$(nested 32)" | tr " " "\n" | grep -c "}"' <<EOF
32
EOF
check 'a body that is no PCF gets no text' -e 'PCF header' 'unload MQADMIN "text 40 hello" | text' <<EOF
-
EOF
