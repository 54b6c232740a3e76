#include "where/ledger.h"

const char *const fate_names[FATE_COUNT] = {
    "CONSUMED",    "SENT",           "ON_QUEUE", "GET_PENDING",
    "PUT_PENDING", "PUT_ROLLEDBACK", "PURGED",   "UNKNOWN",
};

struct event event_of(const struct row *row)
{
    return (struct event){row->pos,
                          row_txn(row),
                          row_window(row),
                          row->outcome,
                          (uint8_t)row_assumptions(row),
                          row->col[COL_XID].len > 0};
}

static struct log *current_log(struct ledger *ledger, const struct row *row)
{
    const struct span qmgr = row_attr(row, ATTR_QMGR);
    struct log *log = ledger->log;

    if (log && row_is_log_record(row) && log->qmgr.len && qmgr.len && !span_equal(log->qmgr, qmgr))
        log = NULL;
    if (!log) {
        log = ledger->log = memory_zeroed(1, sizeof *log);
        *log = (struct log){
            .number = ledger->logs.count, .first_time = NO_MOMENT, .last_time = NO_MOMENT};
        *ARRAY_PUSH(ledger->logs) = log;
    }
    if (log->qmgr.len == 0 && row_is_log_record(row))
        log->qmgr = map_intern(&ledger->strings, qmgr);
    return log;
}

static void note_extent(struct log *log, const struct row *row)
{
    const moment time = moment_parse(row->col[COL_TIME]);

    log->is_disordered |= row->pos <= log->last_pos;
    if (log->first_pos == 0 || row->pos < log->first_pos)
        log->first_pos = row->pos;
    if (row->pos > log->last_pos)
        log->last_pos = row->pos;
    if (time != NO_MOMENT && (log->first_time == NO_MOMENT || time < log->first_time))
        log->first_time = time;
    if (time > log->last_time)
        log->last_time = time;
    if (row_has(row, ATTR_GAP))
        *ARRAY_PUSH(log->gaps) = event_of(row);
}

/* The stay that began with the put at `pos`. Its place in the map is made if need be. */
static struct stay **entry_for(struct ledger *ledger, const struct row *row, uint64_t pos,
                               bool makes)
{
    buf_set(&ledger->key, KEY_OF(pos));
    buf_add(&ledger->key, row_attr(row, ATTR_QMGR));
    return makes ? map_obtain(&ledger->by_put, buf_span(&ledger->key), sizeof(struct stay *))
                 : map_find(&ledger->by_put, buf_span(&ledger->key));
}

static struct stay *new_stay(struct ledger *ledger, const struct row *row)
{
    struct stay *stay = memory_zeroed(1, sizeof *stay);

    *ARRAY_PUSH(ledger->stays) = stay;
    stay->log = ledger->log;
    stay->qmgr = map_intern(&ledger->strings, row_attr(row, ATTR_QMGR));
    stay->queue = map_intern(&ledger->strings, row->col[COL_QUEUE]);
    stay->put.time = stay->get.time = NO_WINDOW;
    id_parse(stay->msgid, row->col[COL_MSGID]);
    id_parse(stay->correlid, row->col[COL_CORRELID]);
    id_parse(stay->groupid, row->col[COL_GROUPID]);
    return stay;
}

static bool is_same_message(const struct stay *stay, const struct row *row)
{
    char msgid[ID_SIZE];

    id_parse(msgid, row->col[COL_MSGID]);
    return memcmp(msgid, stay->msgid, ID_SIZE) == 0;
}

static void read_put(struct ledger *ledger, struct stay *stay, const struct row *row)
{
    struct buf *details = buf_clear(&ledger->key);

    for (const enum attr *attr = ledger->details; attr && *attr != ATTR_COUNT; attr++)
        attrs_add_escaped(details, *attr, row_attr(row, *attr));
    stay->details = map_intern(&ledger->strings, buf_span(details));
    stay->has_xqh = span_starts(row_attr(row, ATTR_HEADERS), SPAN("XQH"));
    id_parse(stay->xqh_msgid, row_attr(row, ATTR_XQH_MSGID));
}

static struct stay *add_from_file(struct ledger *ledger, const struct row *row)
{
    const struct span live = row_attr(row, ATTR_LIVE);
    struct stay *stay = new_stay(ledger, row);

    read_put(ledger, stay, row);
    stay->put = event_of(row);
    stay->put.pos = 0;
    stay->has_put_row = stay->is_from_file = true;
    stay->is_damaged = row_has(row, ATTR_ERROR);
    stay->fate = span_is(live, "no")        ? FATE_CONSUMED
                 : span_is(live, "unknown") ? FATE_UNKNOWN
                                            : FATE_ON_QUEUE;
    stay->doubt = stay->fate == FATE_UNKNOWN ? WHY_BROKEN_FILE : WHY_NONE;
    return stay;
}

static uint32_t slot_of(const struct row *row)
{
    return (uint32_t)span_u64_or(row->col[COL_SLOT], 0);
}

static struct span slot_key(struct ledger *ledger, struct span qmgr, struct span queue,
                            uint32_t slot)
{
    buf_set(&ledger->key, KEY_OF(slot));
    buf_add(&ledger->key, qmgr);
    buf_add_char(&ledger->key, '\t');
    buf_add(&ledger->key, queue);
    return buf_span(&ledger->key);
}

static void note_seen(struct stay *stay, const struct row *row)
{
    stay->slot = slot_of(row);
    if (stay->last_seen < row->pos && !row_assumes(row, ASSUMED_GAP))
        stay->last_seen = row->pos;
}

static struct stay *add_put(struct ledger *ledger, const struct row *row)
{
    struct stay **entry = entry_for(ledger, row, row->pos, true);

    if (!*entry || (*entry)->has_put_row || !is_same_message(*entry, row))
        *entry = new_stay(ledger, row);
    struct stay *stay = *entry;

    read_put(ledger, stay, row);
    stay->put = event_of(row);
    stay->has_put_row = true;
    stay->is_damaged = row_has(row, ATTR_ERROR);
    stay->slot = slot_of(row);
    if (stay->last_seen < row->pos)
        stay->last_seen = row->pos;
    return stay;
}

/* For a get or a compaction copy. Its put may have been filtered out, or sorted after it. */
static struct stay *stay_put_at(struct ledger *ledger, const struct row *row)
{
    const uint64_t pos = row_number(row, ATTR_PUT);
    struct stay **entry = pos ? entry_for(ledger, row, pos, !ledger->needs_put_row) : NULL;

    if (!entry || (*entry && is_same_message(*entry, row)))
        return entry ? *entry : NULL;
    if (ledger->needs_put_row)
        return NULL;
    *entry = new_stay(ledger, row);
    (*entry)->put.pos = pos;
    return *entry;
}

static void add_get(struct stay *stay, const struct row *row)
{
    const struct event get = event_of(row);

    note_seen(stay, row);
    if (get.outcome != OUTCOME_ROLLEDBACK) {
        if (get.pos > stay->get.pos)
            stay->get = get;
        return;
    }
    if (!stay->backouts)
        stay->backouts = memory_zeroed(1, sizeof *stay->backouts);
    if (stay->backouts->count < BACKOUTS_KEPT)
        stay->backouts->first[stay->backouts->count] = get;
    stay->backouts->last = get;
    stay->backouts->count++;
}

static struct stay *add_record(struct ledger *ledger, const struct row *row, bool ignores_put)
{
    struct stay *stay = NULL;

    if (row_has(row, ATTR_DISPLACED)) {
        struct stay **entry = entry_for(ledger, row, row_number(row, ATTR_DISPLACED), false);

        if (entry)
            (*entry)->is_displaced = true;
    }
    if (row->op == OP_PURGE) {
        event_list *purges = map_obtain(&ledger->log->purges, row->col[COL_QUEUE], sizeof *purges);

        *ARRAY_PUSH(*purges) = event_of(row);
    } else if (row->op == OP_GET && !row_has(row, ATTR_PUT) && row->outcome != OUTCOME_ROLLEDBACK) {
        const struct span key =
            slot_key(ledger, row_attr(row, ATTR_QMGR), row->col[COL_QUEUE], slot_of(row));

        *(uint64_t *)map_obtain(&ledger->stray_gets, key, sizeof row->pos) = row->pos;
    } else if (row->op == OP_GET && (stay = stay_put_at(ledger, row))) {
        add_get(stay, row);
    } else if (row->outcome == OUTCOME_COMPACTION && (stay = stay_put_at(ledger, row))) {
        if (!stay->has_put_row)
            read_put(ledger, stay, row);
        stay->was_compacted = true;
        note_seen(stay, row);
    } else if (row->op == OP_PUT && row->outcome != OUTCOME_COMPACTION && !ignores_put) {
        stay = add_put(ledger, row);
    }
    return stay;
}

struct stay *ledger_add(struct ledger *ledger, const struct row *row, bool ignores_put)
{
    struct log *log = current_log(ledger, row);

    log->is_whole = census_add(&ledger->census, row) && !log->is_disordered;
    if (row->op == OP_TOTAL)
        ledger->log = NULL;
    if (row->op == OP_MSG)
        return ignores_put ? NULL : add_from_file(ledger, row);
    if (!row_is_log_record(row))
        return NULL;
    if (row_has(row, ATTR_NODATA))
        warning(NULL, "the dump was made without message data, so ids, content and dead letters "
                      "cannot be seen: dump again without -d");
    note_extent(log, row);
    return add_record(ledger, row, ignores_put);
}

/* NULL if there is none. The list may be NULL too. */
static const struct event *first_after(const event_list *events, uint64_t pos)
{
    size_t low = 0, high = events ? events->count : 0;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (events->items[middle].pos <= pos)
            low = middle + 1;
        else
            high = middle;
    }
    return events && low < events->count ? &events->items[low] : NULL;
}

static bool is_pending(enum outcome outcome)
{
    return outcome == OUTCOME_INFLIGHT || outcome == OUTCOME_INDOUBT;
}

/* Chunks of one log that went through mqlog-txn apart do not match each other's gets and puts. */
static bool may_be_got_later(struct ledger *ledger, const struct stay *stay)
{
    const uint64_t *get =
        ledger->logs.count < 2
            ? NULL
            : map_find(&ledger->stray_gets, slot_key(ledger, stay->qmgr, stay->queue, stay->slot));

    if (!get || *get <= stay->log->last_pos)
        return false;
    warning(NULL, "a get in one stream may have taken a message put in another: put chunks of one "
                  "log through mqlog-txn together, and name queue managers with mqlog-records -m");
    return true;
}

/* For a message that no get is known to hold or to have taken. */
static enum fate fate_without_get(struct ledger *ledger, struct stay *stay)
{
    const struct event *purge =
        first_after(map_find(&stay->log->purges, stay->queue), stay->last_seen);
    const struct event *gap = first_after(&stay->log->gaps, stay->last_seen);

    if (stay->put.outcome == OUTCOME_UNKNOWN || stay->get.outcome == OUTCOME_UNKNOWN)
        stay->doubt = WHY_OUTCOME;
    else if (!stay->log->is_whole)
        stay->doubt = WHY_FILTERED;
    else if (gap && (!purge || gap->pos <= purge->pos))
        stay->doubt = WHY_GAP;
    else if (stay->is_displaced)
        stay->doubt = WHY_DISPLACED;
    else if (!purge && may_be_got_later(ledger, stay))
        stay->doubt = WHY_LATER_STREAM;
    if (stay->doubt != WHY_NONE)
        return FATE_UNKNOWN;
    if (purge)
        stay->get = *purge;
    return purge ? FATE_PURGED : FATE_ON_QUEUE;
}

static enum fate fate_of(struct ledger *ledger, struct stay *stay)
{
    if (stay->put.outcome == OUTCOME_ROLLEDBACK)
        return FATE_PUT_ROLLEDBACK;
    if (stay->get.outcome == OUTCOME_COMMITTED)
        return stay->has_xqh ? FATE_SENT : FATE_CONSUMED;
    if (is_pending(stay->put.outcome))
        return FATE_PUT_PENDING;
    return is_pending(stay->get.outcome) ? FATE_GET_PENDING : fate_without_get(ledger, stay);
}

/* A stay, with what orders it among those of other logs. */
struct arrival {
    struct stay *stay;
    moment time;
    size_t index;
};

static int by_log_and_pos(const void *a, const void *b)
{
    const struct arrival *x = a, *y = b;

    if (x->stay->log != y->stay->log)
        return ORDER_OF(x->stay->log->number, y->stay->log->number);
    return x->stay->put.pos != y->stay->put.pos ? ORDER_OF(x->stay->put.pos, y->stay->put.pos)
                                                : ORDER_OF(x->index, y->index);
}

static int by_time(const void *a, const void *b)
{
    const struct arrival *x = a, *y = b;

    return x->time != y->time ? ORDER_OF(x->time, y->time) : ORDER_OF(x->index, y->index);
}

/* Logs are merged by time, and each keeps its own order whatever its clock did. */
static void order_by_arrival(struct ledger *ledger)
{
    const size_t count = ledger->stays.count;
    struct arrival *arrivals = memory_zeroed(count, sizeof *arrivals);

    for (size_t i = 0; i < count; i++)
        arrivals[i] =
            (struct arrival){ledger->stays.items[i], ledger->stays.items[i]->put.time.from, i};
    qsort(arrivals, count, sizeof *arrivals, by_log_and_pos);
    for (size_t i = 0; i < count; i++) {
        arrivals[i].index = i;
        if (i > 0 && arrivals[i].stay->log == arrivals[i - 1].stay->log &&
            arrivals[i].time < arrivals[i - 1].time)
            arrivals[i].time = arrivals[i - 1].time;
    }
    qsort(arrivals, count, sizeof *arrivals, by_time);
    for (size_t i = 0; i < count; i++)
        ledger->stays.items[i] = arrivals[i].stay;
    free(arrivals);
}

void ledger_finish(struct ledger *ledger)
{
    bool is_in_order = ledger->logs.count <= 1;

    for (size_t i = 0; i < ledger->stays.count; i++) {
        struct stay *stay = ledger->stays.items[i];

        if (!stay->is_from_file)
            stay->fate = fate_of(ledger, stay);
        is_in_order =
            is_in_order && (i == 0 || ledger->stays.items[i - 1]->put.pos <= stay->put.pos);
    }
    if (!is_in_order)
        order_by_arrival(ledger);
}

void ledger_warn(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->logs.count; i++) {
        const struct log *log = ledger->logs.items[i];

        if (log->is_disordered)
            warning(NULL, "the rows are out of log order, so no message is said to be still on its "
                          "queue: sort -n restores the order of one log");
        else if (!log->is_whole && log->first_pos)
            census_warn("no message is said to be still on its queue");
    }
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->stays.count; i++) {
        free(ledger->stays.items[i]->backouts);
        free(ledger->stays.items[i]);
    }
    for (size_t i = 0; i < ledger->logs.count; i++) {
        struct log *log = ledger->logs.items[i];

        MAP_EACH (purges, &log->purges, event_list)
            free(purges->items);
        map_free(&log->purges);
        free(log->gaps.items);
        free(log);
    }
    free(ledger->stays.items);
    free(ledger->logs.items);
    map_free(&ledger->by_put);
    map_free(&ledger->strings);
    map_free(&ledger->stray_gets);
    buf_free(&ledger->key);
}
