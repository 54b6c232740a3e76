# Random traffic on three queues, as a script for script-dump, and the truth about it.
#
# usage: awk -v seed=N -v steps=N [-v variants=LIST] -f traffic.awk >script
#
# The variants are ways in which a healthy log may differ. LIST is "all", or any of these:
#   advance   ADVANCELOG makes the LSN jump to the next extent
#   closing   dmpmqlog closes with an error, as the copied extents have run out
#   notices   it prints notices that the programs do not know
#   overhead  a page has an overhead other than 18 bytes, and more messages are long
#   images    media images are recorded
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

function has_variant(name) {
    return variants == "all" || index(variants, name)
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
    if (has_variant("overhead") && chance(10))
        options[id] = " size=" (4000 + below(30000))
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

# Some awks have no ^.
function extent_size(    pages) {
    split("64 256 1024 4096", pages, " ")
    return pages[1 + below(4)]
}

function set_variant_styles() {
    if (has_variant("advance"))
        print "style extent=" extent_size() " base=" 4096 * below(17)
    if (has_variant("closing"))
        print "style closing=error"
    if (has_variant("overhead"))
        print "style overhead=" (20 + 2 * below(40))
}

function add_variant_steps(    i) {
    if (has_variant("advance") && chance(4))
        print "advance"
    if (has_variant("notices") && chance(2))
        print "line AMQ" (7740 + below(50)) "I: A notice of a later version."
    if (has_variant("images") && chance(2))
        for (i = 1; i <= 3; i++)
            say("image " queues[i] " " below(9000))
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
    set_variant_styles()
    for (; steps > 0; steps--) {
        print "at " clock(++now)
        add_variant_steps()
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
