# Random traffic on three queues, as a script for script-dump, and the truth about it.
#
# usage: awk -v seed=N -v steps=N -f traffic.awk >script
#
# It writes four files of tab-separated truth: want.fates (id, queue, fate, backouts), want.depths
# (queue, final depth), want.live (the ids of waiting dead letters) and want.units (outcome, puts
# and gets of each transaction, in the order in which they end). It has no rule in common with the
# programs: it acts as a queue manager would, and notes what it did.

# Park and Miller's generator, which is exact in any awk.
function below(limit) {
    state = state * 16807 % 2147483647
    return int(state / 2147483647 * limit)
}

function chance(percent) {
    return below(100) < percent
}

function clock(second) {
    return sprintf("09:%02d:%02d", second / 60, second % 60)
}

function free_slot(queue,    slot) {
    for (slot = 1; (queue, slot) in in_slot; slot++)
        continue
    return slot
}

function say(step) {
    if (hides_names)
        print "style names=" (chance(50) ? "yes" : "no")
    print step
}

function log_put(txn, id) {
    say("put " txn " " queue_of[id] " " slot_of[id] " " id " puttime=" clock(put_at[id]) \
        " arrival=" clock(put_at[id]) options[id])
    in_slot[queue_of[id], slot_of[id]] = id
}

function leave(id, how) {
    delete in_slot[queue_of[id], slot_of[id]]
    fate[id] = how
}

# A message that any application could get; 0 if there is none.
function available(    i, id, start) {
    start = chance(70) ? 0 : below(messages)
    for (i = 0; i < messages; i++)
        if (fate[id = (start + i) % messages + 1] == "ON_QUEUE")
            return id
    return 0
}

function hold(app, id, how) {
    held[app, ++holds[app]] = id
    fate[id] = how
}

function put(app, queue,    id) {
    id = ++messages
    queue_of[id] = queue
    slot_of[id] = free_slot(queue_of[id])
    put_at[id] = now
    options[id] = chance(6) ? " size=1500 pieces=700" : chance(30) ? " size=" (20 + below(900)) : ""
    if (queue_of[id] == "DLQ")
        options[id] = options[id] " header=dlh:2053:PAY.IN:QM1"
    log_put(app ? txn_of[app] : "-", id)
    fate[id] = "ON_QUEUE"
    if (app)
        hold(app, id, "PUT_PENDING")
    puts[app]++
}

function get(app,    id) {
    if (!(id = available()))
        return
    say("get " (app ? txn_of[app] : "-") " " queue_of[id] " " slot_of[id])
    if (app)
        hold(app, id, "GET_PENDING")
    else
        leave(id, "CONSUMED")
    gets[app]++
}

function begin(app) {
    txn_of[app] = chance(25) ? "xa" app : app
    print "start " txn_of[app]
    holds[app] = puts[app] = gets[app] = is_prepared[app] = 0
    began[app] = ++transactions
}

# A rollback is logged with a Rollback record, or only as its undo records and an End.
function finish(app, commits,    i, id) {
    if (commits || holds[app] == 0 || chance(50))
        print (commits ? "commit " : "rollback ") txn_of[app]
    for (i = holds[app]; i > 0; i--) {
        id = held[app, i]
        if (!commits)
            say("undo " txn_of[app] " " queue_of[id] " " slot_of[id])
        backouts[id] += !commits && fate[id] == "GET_PENDING"
        if ((fate[id] == "GET_PENDING") == commits)
            leave(id, commits ? "CONSUMED" : "PUT_ROLLEDBACK")
        else
            fate[id] = "ON_QUEUE"
    }
    if (!commits)
        print "end " txn_of[app]
    print (commits ? "COMMITTED" : "ROLLEDBACK"), puts[app], gets[app] >"want.units"
    txn_of[app] = ""
}

function compact(    id, slot) {
    if (!(id = available()))
        return
    slot = free_slot(queue_of[id])
    delete in_slot[queue_of[id], slot_of[id]]
    slot_of[id] = slot
    log_put("-", id)
}

# MQ clears no queue that has uncommitted work.
function purge(queue,    id) {
    for (id = 1; id <= messages; id++)
        if (queue_of[id] == queue && fate[id] ~ /PENDING/)
            return
    say("purge " queue)
    for (id = 1; id <= messages; id++)
        if (queue_of[id] == queue && fate[id] == "ON_QUEUE")
            leave(id, "PURGED")
}

function checkpoint(    app, step) {
    for (app = 1; app <= APPS; app++)
        if (txn_of[app] != "")
            step = step " " txn_of[app]
    print "table" step
}

function act(app) {
    if (app && txn_of[app] == "") {
        begin(app)
    } else if (app && (is_prepared[app] || (holds[app] && chance(40)))) {
        if (txn_of[app] ~ /xa/ && !is_prepared[app]++)
            print "prepare " txn_of[app]
        else
            finish(app, chance(75))
    } else if (chance(48)) {
        put(app, queues[1 + below(3)])
    } else {
        get(app)
    }
}

function name_every_queue(    i) {
    hides_names = 0
    print "style names=yes"
    for (i = 1; i <= 3; i++)
        put(0, queues[i])
    get(0)
}

function tell_truth(    id, app, i, depth) {
    printf "" >"want.live"
    for (id = 1; id <= messages; id++) {
        print sprintf("%08x", id), queue_of[id], fate[id], backouts[id] + 0 >"want.fates"
        depth[queue_of[id]] += fate[id] == "ON_QUEUE" || fate[id] == "PUT_PENDING"
        if (queue_of[id] == "DLQ" && fate[id] == "ON_QUEUE")
            printf "%08x\n", id >"want.live"
    }
    for (i = 1; i <= 3; i++)
        print queues[i], depth[queues[i]] + 0 >"want.depths"
    for (i = 1; i <= transactions; i++)
        for (app = 1; app <= APPS; app++)
            if (began[app] == i && txn_of[app] != "")
                print (is_prepared[app] ? "INDOUBT" : "INFLIGHT"), puts[app], gets[app] >"want.units"
}

BEGIN {
    OFS = "\t"
    APPS = 3
    split("DLQ PAY.IN PAY.OUT", queues, " ")
    for (state = seed * 7919 + 1; now < 5; now++)
        below(1)
    hides_names = chance(50)
    print "style overhead=" (seed % 2 ? "yes" : "no") " order=" (chance(25) ? "big" : "little")
    print "style time=" (chance(25) ? "arrival" : "creation")
    for (; steps > 0; steps--) {
        print "at " clock(++now)
        if (chance(4))
            compact()
        else if (chance(1))
            purge(queues[1 + below(3)])
        else if (chance(2))
            checkpoint()
        else
            act(below(APPS + 1))
    }
    name_every_queue()
    tell_truth()
}
