# Makes up two hours on the queue managers QMA and QMB, full of what must raise no alarm, and plants
# the faults that are named in `faults`. It prints each step for script-dump as
# "MILLISECONDS ORDER QMGR STEP", to be sorted, and writes "kind queue count" for each fault to the
# file `want`. `more_queues` adds so many steady queues, of which every tenth stalls.

function random(limit) {
    state = (state * 16807) % 2147483647
    return state % limit
}

function between(low, high) {
    return low + random(high - low + 1)
}

function step(time, text) {
    if (time < END_TIME)
        printf "%d %d %s at %02d:%02d:%02d.%03d; %s\n", time, ++order, qmgr, 1 + time / 3600000,
            time / 60000 % 60, time / 1000 % 60, time % 1000, text
}

# Gives the slot. A message's reference is its id, unless `more` has a body.
function put(time, queue, more, txn, id) {
    id = id ? id : ++ids
    step(time, "put " (txn ? txn : "-") " " queue " " ++slots " " id " body={\"ref\":\"R" id "\"} " more)
    return slots
}

function get(time, queue, slot, ending) {
    step(time, "start " ++txns "; get " txns " " queue " " slot)
    step(time + 5, (ending ? ending : "commit") " " txns)
}

function pass(time, queue, wait, more) {
    get(time + wait, queue, put(time, queue, more))
}

function is_planted(fault) {
    return index(" " faults " ", " " fault " ") > 0
}

function expect(kind, queue, count) {
    print kind, queue, count >want
}

# One consumer takes `work` for each message. From `from` to `to` it takes `slow` instead, or with 0
# it stops. At `burst_at` come `burst` messages at once.
function serve(queue, gap, work, from, to, slow, burst_at, burst,    time, free, slot) {
    for (time = random(gap); time < END_TIME; time += is_in_burst ? 3 : between(gap / 2, gap * 3 / 2)) {
        slot = put(time, queue)
        free = (free > time ? free : time) + between(work / 2, work)
        if (free >= from && free < to)
            free = slow && free + slow < to ? free + slow : to
        get(free, queue, slot)
        is_in_burst = time >= burst_at && burst-- > 0
    }
}

# A length of time with that mean, as between events that come by chance. Some awks have no log().
function by_chance(mean,    ticks) {
    for (ticks = 1; random(20); ticks++)
        continue
    return int(mean * ticks / 20)
}

# One consumer, whose messages queue up now and then because both they and its work vary.
function busy(queue, gap, work,    time, free) {
    for (time = random(gap); time < END_TIME; time += by_chance(gap)) {
        free = free > time ? free : time + 10
        get(free, queue, put(time, queue))
        free += between(10, 2 * work)
    }
}

# The consumer comes every `period`, and stays for `stay`.
function batches(queue, gap, period, stay,    time, free) {
    for (time = random(gap); time < END_TIME; time += between(gap / 2, gap * 3 / 2)) {
        free = (free > time ? free : time) + 20
        if (free % period > stay)
            free += period - free % period
        get(free, queue, put(time, queue))
    }
}

function send(time, to, arrives,    id) {
    id = ++ids
    get(time + 50, to, put(time, to, "corr=" id " body={\"ref\":\"R" id "\"} header=xqh:FAR.IN:" to ":" id))
    if (!arrives)
        return
    qmgr = to
    get(time + 300, "FAR.IN", put(time + 80, "FAR.IN", "", "", id))
    qmgr = "QMA"
}

function dynamic(stem) {
    return sprintf("%s683D6A50%08X", stem, ++dynamics)
}

# Some requests are rolled back once or twice, and some replies are never fetched.
function requests(    time, slot, id, undone, reply) {
    for (time = 0; time < END_TIME; time += between(8000, 20000)) {
        slot = put(time, "PAY.IN")
        id = ids
        for (undone = 0; undone < 2 && random(12) == 0; undone++)
            get(time + 20 + 20 * undone, "PAY.IN", slot, "rollback")
        step(time + 100, "start " ++txns "; get " txns " PAY.IN " slot)
        reply = put(time + between(110, 900), "PAY.REPLY", "corr=" id " appl=ledger body={\"ref\":\"R" id "\"}", txns)
        step(time + 950, "commit " txns)
        if (random(10))
            get(time + 1000, "PAY.REPLY", reply)
    }
}

# The dump starts while an old backlog is worked off.
function older_messages(    i, free, time) {
    for (i = between(100, 200); i > 0; i--)
        get(free += 2000, "OLD.IN", ++slots)
    for (time = 1000; time < END_TIME / 2; time += between(10000, 30000))
        get(free = (free > time ? free : time) + 2000, "OLD.IN", put(time, "OLD.IN"))
}

function unit(time, queue, length_, appl,    slot) {
    step(time, "start " ++txns)
    slot = put(time, queue, "appl=" appl, txns)
    step(time + length_, "commit " txns)
    get(time + length_ + 100, queue, slot)
}

function prepare(time, queue,    slot) {
    slot = put(time - 100, queue)
    step(time, "start xa" ++txns "; get xa" txns " " queue " " slot "; prepare xa" txns)
}

function healthy(    time, queue) {
    requests()
    older_messages()
    serve("BURSTY", 40000, 2000, 0, 0, 0, between(600000, 6000000), between(80, 200))
    busy("BUSY", 14000, 10000)
    busy("DOCUMENTS", 70000, 35000)
    batches("BATCHED", 60000, between(5, 25) * 60000, 1000)
    batches("SHIFTS", 50000, between(10, 20) * 60000, between(1, 6) * 60000)
    for (time = random(300000); time < END_TIME; time += 400000) {
        put(time, "ARCHIVE")
        send(time, "QMB", 1)
        send(time + 1000, "QMC", 0)
        unit(time, "REPORTS", between(130000, 200000), "reporter")
        pass(time, "SYSTEM.ADMIN.QMGR.EVENT", 200000, "expiry=100")
        pass(time, dynamic("AMQ."), 150000, "expiry=100")
        put(time, queue = dynamic("APP.REPLY."))
        step(time + 90000, "purge " queue)
    }
    send(END_TIME - 30000, "QMB", 0)
    prepare(END_TIME - 25000, "XA.IN")
    qmgr = "QMB"
    for (time = 0; time < END_TIME; time += 30000)
        pass(time, "HEARTBEAT", 10)
    qmgr = "QMA"
}

function some_time() {
    return between(1200000, 5400000)
}

function plant_stalls(    time, i) {
    time = some_time()
    serve("STOPS", 25000, 500, time, is_planted("stop") ? time + between(150000, 900000) : 0)
    time = some_time()
    serve("SLOWS", 20000, 500, time, is_planted("slow") ? time + 1500000 : 0, 45000)
    serve("DIES", 60000, 500, between(900000, 6600000), is_planted("death") ? 2 * END_TIME : 0)
    if (is_planted("stop"))
        expect("stall", "STOPS", "-")
    if (is_planted("slow"))
        expect("stall", "SLOWS", "-")
    if (is_planted("death"))
        expect("stall", "DIES", "-")
    for (i = 1; i <= more_queues; i++) {
        time = some_time()
        serve(sprintf("BRANCH.%03d.ORDERS.IN", i), 20000 + 200 * i, 900, time, i % 10 ? 0 : time + 900000)
    }
}

function plant(fault,    time, count, i, slot, id) {
    time = some_time()
    count = between(1, 6)
    for (i = 0; i < count; i++) {
        if (fault == "lost")
            send(time + i, "QMB", 0)
        if (fault == "dead")
            put(time + i, "APP.DLQ", "header=dlh:2085:" dynamic("AMQ.") ":QMA")
        if (fault == "purged")
            put(time + i, "CLEARED")
        if (fault == "expired")
            pass(time + i, "QUOTES", 120000, "expiry=300")
        if (fault == "duplicate")
            pass(time + 1000 * i, "PAY.IN", 10, "body={\"ref\":\"R1\"}")
    }
    if (fault == "purged")
        step(time + 200000, "purge CLEARED")
    if (fault == "indoubt")
        prepare(between(600000, END_TIME - 120000), "XA.IN")
    if (fault == "longuow")
        unit(time, "LEDGER", between(180000, 1200000), "closer")
    if (fault == "poison") {
        slot = put(time, "PAY.IN")
        for (i = 0; i < count + 2; i++)
            get(time + 100 * (i + 1), "PAY.IN", slot, "rollback")
        get(time + 2000, "PAY.IN", slot)
    }
    expect(fault, queue_of[fault], fault ~ /indoubt|longuow|poison/ ? 1 : count)
}

BEGIN {
    END_TIME = 7200000
    state = seed * 7919 + 13
    qmgr = "QMA"
    printf "" >want
    healthy()
    plant_stalls()
    kinds = split("indoubt XA.IN lost QMB dead APP.DLQ purged CLEARED expired QUOTES poison PAY.IN " \
        "longuow LEDGER duplicate PAY.IN", words, " ")
    for (kind = 1; kind < kinds; kind += 2) {
        queue_of[words[kind]] = words[kind + 1]
        if (is_planted(words[kind]))
            plant(words[kind])
    }
}
