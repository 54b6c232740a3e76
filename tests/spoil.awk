# Spoils a dump in one way, as a surprise in a real one might.
#
# usage: awk -v how=WAY -v seed=N -f spoil.awk dump.txt
#
# The first and last records are never the only ones lost, since nothing could show that.

function below(limit) {
    state = state * 16807 % 2147483647
    return int(state / 2147483647 * limit)
}

function one_of(list,    count, items) {
    count = split(list, items, ",")
    return items[1 + below(count)]
}

function inner_record() {
    return 2 + below(records - 2)
}

function pos_of(record,    words) {
    match(text[record], /<[0-9:]*>/)
    split(substr(text[record], RSTART + 1, RLENGTH - 2), words, ":")
    return words[3] * 65536 + words[4]
}

# Nor could anything show the loss of those just before the LSN jumps to the next extent.
function lose(record) {
    if (!(record in is_before_jump))
        text[record] = ""
}

function find_jumps(    i, size) {
    for (i = 1; i < records; i++) {
        size = text[i]
        sub(/.*lrecsize /, "", size)
        if (pos_of(i + 1) - pos_of(i) > size * 1.1 + 200)
            is_before_jump[i] = 1
    }
}

function replace(from, to, percent,    i) {
    for (i = 1; i <= records; i++)
        if (below(100) < percent)
            sub(from, to, text[i])
}

function keep_only(pattern,    i) {
    for (i = 2; i <= records; i++)
        if (text[i] !~ pattern)
            text[i] = ""
}

function swap(a, b,    saved) {
    saved = text[a]
    text[a] = text[b]
    text[b] = saved
}

function move_slots(type, by,    i, slot) {
    for (i = 1; i <= records; i++) {
        if (text[i] ~ type && match(text[i], /MapIndex[ .]*: [0-9]+/)) {
            slot = substr(text[i], RSTART, RLENGTH)
            sub(/.*: /, "", slot)
            sub(/MapIndex[ .]*: [0-9]+/, "MapIndex  . . . : " (by ? slot + by : 7), text[i])
        }
    }
}

# The hex lines of a stored message, with its header's bytes from "at" on moved back by "by".
function with_header_moved(hex, at, by,    lines, count, size, bytes, pairs, i, j, result) {
    count = split(hex, lines, "\n")
    for (i = 1; i <= count; i++)
        for (j = 1; j <= split(substr(lines[i], 9, 48), pairs, " "); j++)
            bytes[size++] = pairs[j]
    for (i = HEADER_SIZE - 1; i >= at; i--)
        bytes[i] = i - by < at ? "00" : bytes[i - by]
    for (i = 0; i < size; i++)
        result = result (i % 16 ? "" : sprintf("%05d: ", i)) " " bytes[i] (i % 16 == 15 || i == size - 1 ? "\n" : "")
    return result
}

function move_offsets(at, by,    i) {
    for (i = 1; i <= records; i++)
        if (match(text[i], /00000:  41 51 52 48[^\n]*\n([0-9]+:[^\n]*\n)*/))
            text[i] = substr(text[i], 1, RSTART - 1) with_header_moved(substr(text[i], RSTART, RLENGTH), at, by) \
                substr(text[i], RSTART + RLENGTH)
}

BEGIN { HEADER_SIZE = 448 }
/^LOG RECORD/ { records++ }
/^AMQ77(02|16|22)/ { closing = closing $0 "\n"; next }
{ text[records + 0] = text[records + 0] $0 "\n" }

END {
    state = seed * 104729 + 7
    for (i = 0; i < 5; i++)
        below(1)
    find_jumps()
    if (how == "lose-one") {
        lose(inner_record())
    } else if (how == "lose-some") {
        for (i = 2 + below(8); i > 0; i--)
            lose(inner_record())
    } else if (how == "lose-a-run") {
        first = inner_record()
        for (i = first + below(6); i >= first; i--)
            if (i < records)
                lose(i)
    } else if (how == "filter") {
        keep_only(one_of("Put Message,Put Message|Get Message,: PAY.IN,: DLQ,Low 1[}],Message|Commit"))
    } else if (how == "reorder") {
        swap(inner_record(), inner_record())
    } else if (how == "rename-type") {
        replace(one_of("Get Message,Put Message,Commit Transaction,Rollback Transaction,Start Transaction," \
            "Prepare Transaction,End Transaction,Undo Put Message,Purge Queue,Put Part"), "Novel Thing",
            one_of("100,100,20") + 0)
    } else if (how == "rename-label") {
        replace(one_of("MapIndex,QueueName,Qid ,PrevLSN,XTranid,HLG Header,LogRecdType,Data.Length"), "Novel ",
            one_of("100,100,10") + 0)
    } else if (how == "move-slots") {
        move_slots(one_of("Get Message,Put Message"), one_of("1,2,1000,0") + 0)
    } else if (how == "move-offsets") {
        # Up to PutDate. The fields after it may hold anything, so a move there need leave no trace.
        move_offsets(4 * (2 + below(101)), one_of("4,8,16") + 0)
    } else if (how == "cut") {
        records = inner_record()
        text[records] = substr(text[records], 1, below(2) ? below(length(text[records])) : 1000000)
        closing = ""
    } else if (how == "start-late") {
        for (i = inner_record(); i > 0; i--)
            text[i] = ""
    } else {
        exit 2
    }
    for (i = 0; i <= records; i++)
        printf "%s", text[i]
    printf "%s", closing
}
