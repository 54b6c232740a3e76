# shellcheck shell=sh disable=SC2016,SC2034
# -k: how a message's keys are found, when it has many or its payload is awkward.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# A stream with a message for each line of standard input, in which %XX is a byte.
messages() {
    sed -e 's/ /%20/g' -e 's/;/%3B/g' -e 's/#/%23/g' | awk '{ print "put - Q " NR " " NR " body=" $0 }' | script-dump | pipeline -
}

# finds SPEC: each line is the keys expected, and then a payload.
finds() {
    cat >table
    spec=$1
    cut -d ' ' -f 2- table | messages >ops.tsv
    cut -d ' ' -f 1 table | check "the keys of $spec" 'mqlog-where -k "$spec" -f key ops.tsv 2>said'
}

finds json:ref <<'EOT'
A,B [{"ref":"A"},{"ref":"B"},{"ref":"A"}]
A,B {"batch":{"items":[{"ref":"A"},{"ref":"B"}]}}
A,7 {"ref":["A",7]}
A,B {"ref":"A"}%0A{"ref":"B"}
A%2C1,B [{"ref":"A,1"},{"r\u0065f":"B"}]
A {"old.ref":"no","ref":"A"}
- {"old.ref":"no","x\u0000ref":"no"}
- {"original":{"ref":"no"},"ref":null}
- {"ref":"","original":{"ref":"no"}}
- {"ref":{"n":1},"original":{"ref":"no"}}
- {"ref":true}
- {"ref":PAY-1}
- {"note":"a"b","ref":"no"}
A [09:15 INFO] {"a":[],"b":{},"c":"}\\","ref":"A"}
EOT
finds json:old.ref <<'EOT'
A {"old.ref":"A"}
B {"old":{"ref":"B"}}
- {"very.old":{"ref":"no"}}
EOT
finds xml:Ref <<'EOT'
A,B <d><t><Ref>A</Ref></t><t><p:Ref>B</p:Ref></t></d>
A <d><Ref note="1>0" other='"/>'>A</Ref></d>
A <d x="/>"><old.Ref>no</old.Ref><p:old.Ref>no</p:old.Ref><Ref >A</Ref ></d>
A <?pi a > <Ref>no</Ref> ?><d><Ref>A</Ref></d>
A <!DOCTYPE d [<!ENTITY e "x><Ref>no</Ref>"><!-- it's -->]><d><Ref>A</Ref></d>
AB <Ref>&#x0000000000041;<!-- > -->B</Ref>
- <!DOCTYPE d [<!ENTITY e "A">]><d><Ref>&e;</Ref></d>
- <d><Ref>PAY-7
EOT
finds xml:t/Ref <<'EOT'
A <d><p:t><p:Ref>A</p:Ref></p:t><t.Ref>no</t.Ref></d>
EOT
finds 're::20:([^[:cntrl:]]*)' <<'EOT'
Order-2,Order-3 :20:Order-2%0D%0A:32A:1%0D%0A:20:Order-3%0D%0A
EOT
finds 're:^([A-Z])' <<'EOT'
A,C AB%0A%0ACD
EOT
finds 're:([0-9]*)' <<'EOT'
12,3 a12bb3
EOT

messages >ops.tsv <<'EOT'
[{"ref":"A"},{"ref":"B"}]
[{"ref":"A"},{"ref":"C"}]
[{"ref":"A"},{"ref":null}]
[{"ref":"A"},{"re
{"pay":{"ref":null,"original":{"ref":"A"}}}
{"pay":{"ref":"B","original":{"ref":null}}}
EOT
check '-X excludes only a message that is shown to hold nothing but what it lists' \
    -e '2 excluded' -e '4 in doubt' -s 1 'printf "A\nB\n" | mqlog-where -k json:ref -X - ops.tsv'

# shellcheck disable=SC2034
while read -r given works; do
    check "a backslash is refused, in favour of $works" -s 2 -e "write -k 're:$works'" \
        'mqlog-where -k "re:$given" /dev/null' </dev/null
done <<'EOT'
:20:([^\r\n]*) :20:([^[:cntrl:]]*)
([\w\-\.]+) ([[:alnum:]_.-]+)
([][:upper:]\d]+) ([][:upper:]0-9]+)
\[(\d+)\] \[([0-9]+)\]
EOT
check 'a backslash that has no such form gets advice' -s 2 -e 'match a backslash with' \
    'mqlog-where -k "re:([^\\\\]*)" /dev/null'
check 'a backslash outside brackets still quotes a sign' \
    'echo "[A.1]" | messages | mqlog-where -k "re:\\[([A-Z]\\.[0-9])\\]" -f key' <<'EOT'
A.1
EOT

# The second night repeats the first, and adds a message.
echo '{"ref":["A","B"]} <Id>C</Id> :20:Order-1%0D%0A' >payloads
messages <payloads >1.tsv
echo '{"ref":"D"} <Id>D</Id><Id>E</Id> :20:Order-2%0D%0A' | cat payloads - | messages >2.tsv
check 'a trail gets the keys of every -k, and remembers them all' '
    mqlog-audit -k json:ref -k xml:Id trail 1.tsv && mqlog-audit trail 2.tsv && cut -f 16 trail/open.stays' <<'EOT'
A,B,C
D,E
EOT
check 'a trail of 1.1.0 that saved a backslash goes on, in the form that works' -e 'this run uses re::20:([^[:cntrl:]]*)' '
    mkdir old && cp "$FIXTURES"/trail-backslash/* old && printf ":20:Order-%s%%0D%%0A\n" 1 2 | messages | mqlog-audit old &&
    cut -f 16 old/open.stays' <<'EOT'
O
Order-2
EOT

keyed='put - Q 1 1 body={"ref":"A"}'
keyless="$keyed; put - Q 2 2 body=plain; put - Q 3 3 body={}; put - Q 4 4 body={\"ref\":\"B\"}"
check 'the audit is silent while each stay has a key' 'stream_of "$keyed" | mqlog-audit -k json:ref counted' </dev/null
check 'and says how many new stays have none' -e 'no key for 2 of 3 new messages' \
    'stream_of "$keyless" | mqlog-audit counted' </dev/null
check 'but only on their own night' 'stream_of "$keyless; get - Q 2" | mqlog-audit counted' </dev/null
