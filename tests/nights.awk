# A night of payments on PAY.IN of QM1, each with a random fate, and the truth about it.
#
# usage: awk -v seed=N -v payments=N -f nights.awk
#
# It writes qm1.script and qm2.script for script-dump, the business's list done.csv, and "truth".
# That has a row for each put on PAY.IN: its MsgId's number, its references, whether it was got
# (yes, held or no), and one of these:
#   dropped  nothing came of it, and the log shows that
#   lost     nothing came of it, though the log may not show that
#   paid     a replay would pay it twice, now or later
# It has no rule in common with the programs: it acts out stories, and knows how each ends.

function below(limit) {
    state = state * 16807 % 2147483647
    return int(state / 2147483647 * limit)
}

# A story's steps keep their order, but those of several stories are shuffled together.
function step(text) {
    steps[story, ++step_count[story]] = text
}

function new_ref() {
    return "PAY-" (++refs)
}

function json(list,    names, n, i, text) {
    n = split(list, names, ",")
    for (i = 1; i <= n; i++)
        text = text (i > 1 ? "," : "") "{\"ref\":\"" names[i] "\"}"
    return " body=" (n > 1 ? "[" text "]" : text)
}

# Every message has a slot of its own, by which it is got.
function put(txn, queue, id, words) {
    slot++
    return "put " txn " " queue " " slot " " id words
}

function arrival(txn, id, list, got, truth, words) {
    print id "\t" list "\t" got "\t" truth >"truth"
    return put(txn, "PAY.IN", id, json(list) words)
}

function arrive(id, list, got, truth, words) {
    step(arrival("-", id, list, got, truth, words))
    return slot
}

function get(txn, queue, at) {
    return "get " txn " " queue " " at
}

# "@" in the steps stands for the unit of work.
function unit(text, ending) {
    gsub(/@/, ++txns, text)
    return "start " txns "; " text "; " (ending ? ending : "commit") " " txns
}

function drop(at) {
    step(below(2) ? get("-", "PAY.IN", at) : unit(get("@", "PAY.IN", at)))
}

# The application gets the message and puts another, in one unit of work or apart.
function handle(at, queue, id, words) {
    if (below(2)) {
        step(unit(get("@", "PAY.IN", at) "; " put("@", queue, id, words)))
    } else {
        drop(at)
        step(put("-", queue, id, words))
    }
}

function book(ref) {
    printf "1,50;%s\r\n", ref >"done.csv"
}

function tell(kind,    ref, id, at, other, i, text) {
    ref = new_ref()
    id = ++ids
    if (kind == "dropped") {
        drop(arrive(id, ref, "yes", "dropped"))
    } else if (kind == "booked") {
        drop(arrive(id, ref, "yes", "paid"))
        book(ref)
    } else if (kind == "waiting") {
        arrive(id, ref, "no", "paid")
    } else if (kind == "prepared") {
        at = arrive(id, ref, "held", "paid")
        step(unit(get("@", "PAY.IN", at), "prepare"))
    } else if (kind == "rolled-back") {
        at = arrive(id, ref, "yes", "dropped")
        step(unit(get("@", "PAY.IN", at) "; " put("@", "PAY.OUT", id, json(ref)), "rollback"))
        drop(at)
    } else if (kind == "forwarded") {
        handle(arrive(id, ref, "yes", "paid"), "PAY.OUT", below(2) ? id : ++ids, json(ref))
    } else if (kind == "forward-pending") {
        drop(arrive(id, ref, "yes", "paid"))
        step(unit(put("@", "PAY.OUT", ++ids, json(ref)), "prepare"))
    } else if (kind == "answered") {
        handle(arrive(id, ref, "yes", "paid"), "PAY.REPLY", ++ids, " corr=" id)
    } else if (kind == "correlid") {
        other = ++ids
        handle(arrive(id, ref, "yes", "paid", " corr=" other), "PAY.REPLY", ++ids, " corr=" other)
    } else if (kind == "shared-ids") {
        for (i = 0; i < 3; i++)
            drop(arrive(id, new_ref(), "yes", "dropped", " corr=999999"))
        handle(arrive(id, ref, "yes", "paid", " corr=999999"), "PAY.OUT", id, json(ref))
    } else if (kind == "dead") {
        handle(arrive(id, ref, "yes", "paid"), "DLQ", id, json(ref) " header=dlh:2053:PAY.IN:QM1")
    } else if (kind == "dead-and-back") {
        handle(arrive(id, ref, "yes", "paid"), "DLQ", id, json(ref) " header=dlh:2053:PAY.IN:QM1")
        step(get("-", "DLQ", slot))
        drop(arrive(id, ref, "yes", "dropped"))
    } else if (kind == "resend-waits") {
        drop(arrive(id, ref, "yes", "paid"))
        arrive(++ids, ref, "no", "paid")
    } else if (kind == "resend-dropped") {
        drop(arrive(id, ref, "yes", "lost"))
        drop(arrive(++ids, ref, "yes", "lost"))
    } else if (kind == "paid-then-again") {
        handle(arrive(id, ref, "yes", "paid"), "PAY.REPLY", ++ids, " corr=" id)
        drop(arrive(below(2) ? id : ++ids, ref, "yes", "paid"))
    } else if (kind == "replayed") {
        drop(arrive(id, ref, "yes", "paid"))
        drop(arrive(id, ref, "yes", "paid"))
        book(ref)
    } else if (kind == "batch-unit") {
        text = get("@", "PAY.IN", arrive(id, ref, "yes", "paid"))
        for (i = 0; i < 3; i++)
            text = text "; " get("@", "PAY.IN", arrive(++ids, new_ref(), "yes", "lost"))
        step(unit(text "; " put("@", "PAY.OUT", ++ids, json(ref))))
    } else if (kind == "note") {
        at = arrive(id, ref, "yes", "lost")
        step(unit(get("@", "PAY.IN", at) "; " put("@", "APP.LOG", ++ids, "")))
    } else if (kind == "copied") {
        text = arrival("@", id, ref, "yes", "dropped")
        at = slot
        step(unit(text "; " put("@", "PAY.COPY", id, json(ref))))
        drop(at)
        step(unit(get("@", "PAY.COPY", at + 1) "; " put("@", "ARCHIVE", id, json(ref))))
    } else if (kind == "copy-archived-apart") {
        text = arrival("@", id, ref, "yes", "lost")
        at = slot
        step(unit(text "; " put("@", "PAY.COPY", id, json(ref))))
        drop(at)
        step(get("-", "PAY.COPY", at + 1) "; " put("-", "ARCHIVE", ++ids, json(ref)))
    } else if (kind == "batch") {
        drop(arrive(id, ref "," new_ref(), "yes", "dropped"))
    } else if (kind == "batch-half-booked") {
        drop(arrive(id, ref "," new_ref(), "yes", "paid"))
        book(ref)
    } else if (kind == "batch-half-forwarded") {
        handle(arrive(id, new_ref() "," ref, "yes", "paid"), "PAY.OUT", ++ids, json(ref))
    } else if (kind == "zeros") {
        drop(arrive(id, "00" refs, "yes", "paid"))
        drop(arrive(++ids, refs, "yes", "lost"))
        book(refs)
    } else if (kind == "group" || kind == "group-half-waits") {
        other = kind == "group"
        at = arrive(id, ref, "yes", other ? "dropped" : "lost", " group=" id " appl=member:1:0:8")
        arrive(++ids, new_ref(), other ? "yes" : "no", other ? "dropped" : "paid", " group=" id " appl=member:2:0:24")
        drop(at)
        if (other)
            drop(at + 1)
    } else if (kind == "paid-elsewhere") {
        drop(arrive(id, ref, "yes", "paid"))
        step("QM2 " put("-", below(2) ? "PAY.IN" : "PAY.OUT", ++ids, json(ref)))
    } else if (kind == "by-channel") {
        step("QM2 " put("-", "QM1", ++ids, json(ref) " header=xqh:PAY.IN:QM1:" id) "; " get("-", "QM1", slot))
        drop(arrive(id, ref, "yes", "dropped"))
    } else {
        print "unknown story " kind
        exit 2
    }
}

function both(text) {
    print text >"qm1.script"
    print text >"qm2.script"
}

BEGIN {
    state = seed * 7919 + 1
    below(1)
    kind_count = split("booked dropped waiting prepared rolled-back forwarded forward-pending answered correlid " \
        "shared-ids dead dead-and-back resend-waits resend-dropped paid-then-again replayed batch-unit note copied " \
        "copy-archived-apart batch batch-half-booked batch-half-forwarded zeros group group-half-waits " \
        "paid-elsewhere by-channel", kinds, " ")
    printf "Amount;Reference\r\n" >"done.csv"
    for (story = 1; story <= payments; story++)
        tell(kinds[story <= kind_count ? story : 1 + below(kind_count)])

    # The second queue manager's clock is a little behind or ahead.
    both("at 02:00; put - TICK 1 900001; at 02:15")
    print "at 02:" (below(2) ? "14:55" : "15:05") >"qm2.script"
    for (left = payments; left > 0; left--)
        open[left] = left
    for (left = payments; left > 0;) {
        pick = 1 + below(left)
        story = open[pick]
        text = steps[story, ++told[story]]
        print (sub(/^QM2 /, "", text) ? "" : text) >"qm1.script"
        if (text != steps[story, told[story]])
            print text >"qm2.script"
        both("wait 0.5")
        if (told[story] == step_count[story])
            open[pick] = open[left--]
    }
    both("at 03:00; put - TICK 2 900002")
}
