# shellcheck shell=sh disable=SC2016
# mqlog-dlq: which letters are waiting, unwrapping, and rules tables.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
stream_of 'put - D 1 1 header=dlh:2053:PAY.IN:QM1; get - D 1; wait 60' \
    'put - D 1 1 header=dlh:2053:PAY.IN:QM1' \
    'put - D 2 2 user=bob replyq=BACK ccsid=500 text=Zoë header=zdlh:2035:PAY.OUT:QM2' \
    'start 1; put 1 D 3 3 header=dlh:2053:PAY.IN:QM1; rollback 1' \
    'put - D 4 4 body=PAY.IN header=rfh2:<usr><a>1</a></usr> header=dlh:65540:LOG%00:' \
    'put - BO 1 5 header=rfh2:<jms><Dst>queue://QM1/JMS.IN?x=1</Dst></jms>; put - BO 2 6' >ops.tsv

dlq() {
    mqlog-dlq "$@" ops.tsv >found
    status=$?
    short_ids <found
    return $status
}

check 'by default, those still waiting' 'dlq -f msgid,live' <<'EOT'
01 yes
02 yes
04 yes
EOT
check '-a takes all' 'dlq -a -R 2053 -f msgid,outcome,live' <<'EOT'
01 COMMITTED no
01 COMMITTED yes
03 ROLLEDBACK no
EOT
check '-d looks at the header, not the payload' 'dlq -d "PAY.?N" -f msgid && dlq -d "PAY.*" -R mqrc_not_authorized -f msgid' <<'EOT'
01
02
EOT
check 'no match is status 1' -s 1 -e 'no dead letter' 'dlq -d PAY'
check 'an unknown reason is refused' -s 2 -e 'MQRC_NONSENSE is neither' 'dlq -R MQRC_NONSENSE'
check 'a filtered stream does not show a letter as waiting' -e 'grep or awk only on its output' 'grep -v GET ops.tsv | mqlog-dlq -R 2053 -f live' <<'EOT'
unknown
unknown
EOT
check 'what an earlier run found stands' 'mqlog-dlq -a ops.tsv | grep PAY.IN | mqlog-dlq -x -R 2053 -f queue,live' <<'EOT'
PAY.IN yes
EOT
check 'a letter held by a pending get is not known to be waiting' -e 'live=unknown' \
    'stream_of "put - D 1 1 header=dlh:1:Q:M; start xa1; get xa1 D 1; prepare xa1" | mqlog-dlq -f live' <<'EOT'
unknown
EOT
check '-s counts, advises and flags a repeat' -e 'more than once' 'dlq -a -s -d "PAY.*"' <<'EOT'
PAY.IN QM1 MQRC_Q_FULL 3 2025-06-02T09:00:00.000Z 2025-06-02T09:01:00.000Z 01 the queue reached MAXDEPTH; get its consumer going or raise the limit, then retry
PAY.OUT QM2 MQRC_NOT_AUTHORIZED 1 2025-06-02T09:01:00.000Z 2025-06-02T09:01:00.000Z - the channel's user may not put to the queue; grant it with setmqaut (on z/OS, in RACF), then retry
EOT

check '-x restores Format, Encoding and CCSID, and nothing else' -e 'left out 1 message with no known destination' \
    'dlq -x -q BO -f queue,destqm,format,encoding,ccsid,length,headers,appl,puttime,text,prop.usr.a,dlh.destq' <<'EOT'
PAY.IN QM1 MQSTR 546 1208 9 - pay-api 2025-06-02T09:01:00.000Z - - -
PAY.OUT QM2 MQSTR 546 500 3 - pay-api 2025-06-02T09:01:00.000Z Zoë - -
LOG - MQHRF2 546 819 66 RFH2 pay-api 2025-06-02T09:01:00.000Z - 1 -
JMS.IN QM1 MQHRF2 546 819 93 RFH2 pay-api 2025-06-02T09:01:00.000Z - - -
EOT

cat >table.rul <<'EOT'
* A comment.
inputq(D), retryint(5) +
    wait(NO)

USERID('bob') REPLYQ(?*) ACTION(FWD) FWDQ(&REPLYQ) FWDQM(&replyqm) HEADER(NO)
  REASON (MQRC_Q_FULL) , ACTION( RETRY ) RETRY(3) PUTAUT(CTX)
DESTQ(PAY.*) FORMAT(MQSTR) PERSIST(MQPER_PERSISTENT) MSGTYPE(*) ACTION(FWD) FWDQ('Pay.-
Held')
DESTQ(LOG) ACTION(IGNORE)
DESTQ(LOG*) APPLTYPE(MQAT_JAVA) AC+
   TION(DISCARD)
EOT
check 'a dry run gives the rule, its target and the fallbacks' -e 'DISCARD is a fallback' 'dlq -q BO -r table.rul -f msgid,rule,action,target,targetqm,fallback' <<'EOT'
01 6 RETRY PAY.IN QM1 7
02 5 FWD BACK PAYQM1 7
04 10 DISCARD - - -
05 none IGNORE - - -
06 none IGNORE - - -
EOT
check '-s counts for each rule' -e 'more than once' 'dlq -s -r table.rul -f rule,action,count' <<'EOT'
5 FWD 1
6 RETRY 1
7 FWD 0
9 IGNORE 0
10 DISCARD 1
EOT
check '-x does what the first rule would' -e 'left out 1 message that the rules would discard' \
    'sed 6d table.rul >keeps.rul && dlq -x -r keeps.rul -f queue,format,length' <<'EOT'
Pay.Held MQDEAD 181
BACK MQSTR 3
EOT
check 'likely mistakes are pointed out' -e 'odd.rul:1: runmqdlq turns unquoted lower case' -e 'odd.rul:3: this DISCARD is a fallback of the rule on line 2' \
    -e 'odd.rul:4: this rule can never be reached' -e 'odd.rul:2: FWDQ(&REPLYQ)' '
    printf "%s\n" "USERID(mqm) ACTION(IGNORE)" "DESTQ(PAY.*) ACTION(FWD) FWDQ(&REPLYQ)" "DESTQ(P*) ACTION(DISCARD)" \
        "DESTQ(PAY.IN) ACTION(RETRY)" >odd.rul && dlq -r odd.rul >/dev/null'

while IFS='|' read -r place rule; do
    check "a syntax error is placed: $rule" -s 2 -e "line ${place%:*}, column ${place#*:}:" \
        'printf "%b\n" "$rule" >bad.rul && dlq -r bad.rul' </dev/null
done <<'EOT'
1:1|COLOUR(RED) ACTION(IGNORE)
1:8|ACTION(EXPLODE)
1:1|DESTQ(A)
1:1|ACTION(FWD)
1:15|ACTION(RETRY) FWDQ(A)
1:10|DESTQ(A) DESTQ(B) ACTION(RETRY)
1:8|FORMAT() ACTION(RETRY)
1:8|FORMAT('MQSTR) ACTION(RETRY)
1:8|FORMAT(ABCDEFGHI) ACTION(RETRY)
1:8|REASON(20*) ACTION(RETRY)
1:21|ACTION(RETRY) RETRY(0)
2:8|ACTION(FWD) +\n  FWDQ(A*)
2:1|ACTION(IGNORE)\nWAIT(NO)
1:16|ACTION(IGNORE) +
2:1|WAIT(NO)
EOT
check 'a first line that may be a password is not quoted' -s 1 'echo "hunter2" >bad.rul; dlq -r bad.rul 2>&1 | grep hunter'

check 'a replay without -x is told that the header is still there' -e '1 message would be loaded with a dead-letter header' \
    'mqlog-dlq -R MQRC_Q_FULL "$FIXTURES/messages/dead.mq" | mqlog-extract -u still-dead >/dev/null'
