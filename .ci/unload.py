"""usage: unload.py EXPECTED.jsonl [FIELD ...] < FILE.mq

Compares an unload file, as mqlog-extract writes them, with the expected messages. It shares no
code with the programs. The fields named are not compared.
"""
import json
import sys

CODES = dict(zip(
    "VER RPT MST EXP FDB ENC CCS FMT PRI PER MSI COI BOC RTQ RTM USR ACC AIX PAT PAN PTD PTT AOX "
    "GRP MSQ OFF MSF ORL".split(),
    "Version Report MsgType Expiry Feedback Encoding CodedCharSetId Format Priority Persistence "
    "MsgId CorrelId BackoutCount ReplyToQ ReplyToQMgr UserIdentifier AccountingToken "
    "ApplIdentityData PutApplType PutApplName PutDate PutTime ApplOriginData GroupId MsgSeqNumber "
    "Offset MsgFlags OriginalLength".split()))

with open(sys.argv[1], encoding="utf-8") as file:
    expected = [json.loads(line) for line in file]
messages = sys.stdin.buffer.read().decode("latin-1").split("\n\n")[1:-1]
assert len(messages) == len(expected), len(messages)

for text, want in zip(messages, expected):
    lines = text.split("\n")
    assert "".join(line[2:] for line in lines if line[0] == "X") == want["body_hex"]
    fields = {CODES[line[2:5]]: line[6:] for line in lines if line[0] == "A"}
    for name in set(CODES.values()) - set(sys.argv[2:]):
        got, value = fields[name], str(want["md"][name])
        if name in ("ApplIdentityData", "ApplOriginData"):
            got = bytes.fromhex(got).decode("latin-1")
        elif isinstance(want["md"][name], str):
            value = value.split("\0")[0].ljust(len(got))
        assert got == value, (name, got, value)
