/*
 * Splits the rows of the input into streams, which log/logs.c then sorts into logs. A new stream
 * begins at a HEADER, after the end of a dump or a TOTAL row, where the queue manager changes,
 * where rows begin or cease to have outcomes, and at a step back: a record whose pos is not past
 * the one before.
 */
#include "log/clock.h"
#include "log/parts.h"

/*
 * A step back usually means that files were joined by cat. After this many, with no other sign of a
 * new stream between, the rows are taken to be one stream that was sorted by another column.
 */
enum { MOST_STEPS_BACK = 32 };

static struct stream empty_stream(uint32_t number, struct span qmgr, uint64_t from)
{
    return (struct stream){
        .number = number, .qmgr = qmgr, .from = from, .to = from, .times = NO_WINDOW};
}

static struct stream *add_stream(struct streams *streams, struct span qmgr, uint64_t from)
{
    struct stream *stream = memory_resize(NULL, sizeof *stream);

    *stream = empty_stream((uint32_t)streams->all.count, qmgr, from);
    streams->kept.spool.memory_limit = 4 * MIB;
    return *ARRAY_PUSH(streams->all) = stream;
}

static void free_stream(struct stream *stream)
{
    map_free(&stream->names);
    free(stream->order.items);
    free(stream);
}

static void note_record(struct streams *streams, struct stream *stream,
                        const struct row_facts *facts)
{
    if (facts->queue.len && facts->qid.len) {
        buf_set(&streams->key, facts->qid);
        buf_add_char(&streams->key, facts->op == OP_PURGE ? '\t' : ' ');
        buf_add(&streams->key, facts->queue);
        map_obtain(&stream->names, buf_span(&streams->key), 0);
    }
    stream->has_unnamed_queue |= facts->qid.len && facts->queue.len == 0;
    stream->lacks_data |= facts->lacks_data;
    stream->is_disordered |= stream->records && facts->pos <= stream->last_pos;
    stream->is_measured |= facts->is_measured;
    if (stream->records++ == 0 || facts->pos < stream->first_pos) {
        stream->first_pos = facts->pos;
        stream->start = facts->pos - facts->joined;
        stream->skipped = facts->skipped;
    }
    if (facts->pos >= stream->last_pos) {
        stream->last_pos = facts->pos;
        stream->last_size = facts->size;
        stream->last_slack = facts->slack;
        stream->is_ended = facts->is_last;
    }
    stream->needs_clock |= !facts->has_own_time;
    if (facts->has_own_time)
        window_widen(&stream->times, facts->time.from);
}

static void note_row(struct streams *streams, struct stream *stream, const struct row_facts *facts)
{
    stream->rows++;
    stream->has_outcomes |= facts->earlier.outcome != OUTCOME_NONE;
    stream->has_messages |= facts->op == OP_MSG;
    stream->is_ended |= facts->op == OP_INFLIGHT;
    if (stream->highest_pos < facts->pos)
        stream->highest_pos = facts->pos;
    if (op_is_log_record(facts->op))
        note_record(streams, stream, facts);
}

/* Makes the stream hold just the rows whose facts lie between two offsets. */
static void set_rows(struct streams *streams, struct stream *stream, uint64_t from, uint64_t to)
{
    map_free(&stream->names);
    *stream = empty_stream(stream->number, stream->qmgr, from);
    stream->to = to;
    struct cursor cursor = cursor_open(&streams->facts, stream);

    while (cursor_next(&cursor))
        note_row(streams, stream, &cursor.facts);
    cursor_close(&cursor);
}

/* Joins into one all the streams from index `first` on. */
static struct stream *join_last(struct streams *streams, size_t first)
{
    struct stream *joined = streams->all.items[first];
    const uint64_t to = streams->facts.spool.end;

    while (streams->all.count > first + 1) {
        struct stream *last = streams->all.items[--streams->all.count];

        if (joined->qmgr.len == 0)
            joined->qmgr = last->qmgr;
        free_stream(last);
    }
    if (joined->to != to)
        set_rows(streams, joined, joined->from, to);
    return joined;
}

/* Makes two streams of the last one, and returns the second, which has this many rows. */
static struct stream *split_last(struct streams *streams, uint64_t rows)
{
    struct stream *head = streams->all.items[streams->all.count - 1];
    struct stream *tail = add_stream(streams, head->qmgr, 0);
    struct cursor cursor = cursor_open(&streams->facts, head);

    for (uint64_t i = rows; i < head->rows; i++)
        cursor_next(&cursor);
    cursor_close(&cursor);
    set_rows(streams, tail, cursor.next_offset, head->to);
    set_rows(streams, head, head->from, cursor.next_offset);
    return tail;
}

/* NULL at the start, and after a TOTAL row. */
static struct stream *current_stream(const struct streams *streams)
{
    return streams->all.count > streams->first_unclaimed
               ? streams->all.items[streams->all.count - 1]
               : NULL;
}

/* Whether one run of mqlog-txn could have written both, the one after the other. */
static bool may_lead_to(const struct stream *first, const struct stream *second)
{
    return !names_differ(first->qmgr, second->qmgr) &&
           (first->records == 0 ||
            (first->has_outcomes && (second->records == 0 || first->last_pos < second->first_pos)));
}

/*
 * A TOTAL row says how many rows mqlog-txn wrote before it, and its `pos` is one more than their
 * highest. Those rows may have been split into several streams here, or may be the tail of a stream
 * that began with other rows. Makes one stream of just those rows, or returns NULL if they are not
 * all there.
 */
static struct stream *claim_rows(struct streams *streams, uint64_t count, uint64_t total_pos)
{
    struct stream **all = streams->all.items;
    size_t first = streams->all.count - 1;
    uint64_t rows = all[first]->rows, highest_pos = all[first]->highest_pos;

    while (rows < count && first > streams->first_unclaimed &&
           may_lead_to(all[first - 1], all[first])) {
        rows += all[--first]->rows;
        if (highest_pos < all[first]->highest_pos)
            highest_pos = all[first]->highest_pos;
    }
    if (rows < count || count == 0 || highest_pos + 1 != total_pos)
        return NULL;
    struct stream *joined = join_last(streams, first);

    return rows == count ? joined : split_last(streams, count);
}

static void add_total(struct streams *streams, const struct row *total)
{
    if (!current_stream(streams))
        add_stream(streams, NO_SPAN, streams->facts.spool.end);
    streams->totals++;
    streams->last_total = row_number(total, ATTR_ROWS);
    struct stream *stream = claim_rows(streams, streams->last_total, total->pos);

    if (stream && row_has(total, ATTR_PARTIAL))
        stream->why = why_named(row_attr(total, ATTR_WHY), WHY_FILTERED);
    if (!stream) {
        stream = current_stream(streams);
        stream->why = WHY_FILTERED;
    }
    stream->has_total = true;
    stream->has_broken_joins = stream->why == WHY_FILTERED && row_has(total, ATTR_JOINS);
    streams->first_unclaimed = streams->all.count;
}

/* Whether the row shows, other than by its `pos`, that it is not of this stream. */
static bool starts_another(const struct stream *stream, const struct row *row)
{
    if (row->op == OP_HEADER)
        return stream->rows > 0;
    if (!row_is_log_record(row))
        return false;
    if (stream->records == 0)
        return stream->has_messages || stream->is_ended;
    return stream->is_ended || names_differ(stream->qmgr, row_attr(row, ATTR_QMGR)) ||
           stream->has_outcomes != (row->outcome != OUTCOME_NONE);
}

/* The stream that the row belongs to, which may be a new one. */
static struct stream *stream_for(struct streams *streams, const struct row *row)
{
    struct stream *stream = current_stream(streams);

    if (!stream || starts_another(stream, row))
        streams->steps_back = 0;
    else if (!row_is_log_record(row) || row->pos > stream->last_pos || stream->is_disordered ||
             stream->records == 0)
        return stream;
    else if (++streams->steps_back == MOST_STEPS_BACK)
        return join_last(streams, streams->all.count - MOST_STEPS_BACK);
    return add_stream(streams, NO_SPAN, streams->facts.spool.end);
}

void streams_add(struct streams *streams, const struct row *row, struct span note, bool keeps_row)
{
    const uint64_t kept = keeps_row ? backlog_end(&streams->kept) + 1 : 0;
    struct row_facts facts;

    if (keeps_row)
        backlog_push(&streams->kept, row, NULL);
    if (row->op == OP_TOTAL) {
        add_total(streams, row);
        return;
    }
    struct stream *stream = stream_for(streams, row);

    row_facts_read(&facts, row);
    facts.note = note;
    facts.kept = kept;
    if (stream->qmgr.len == 0 && row_is_log_record(row))
        stream->qmgr = map_intern(&streams->qmgrs, row_attr(row, ATTR_QMGR));
    if (row_has(row, ATTR_CLOSED))
        buf_set(map_obtain(&streams->closings, KEY_OF(row->pos), sizeof(struct buf)),
                row_attr(row, ATTR_CLOSED));
    note_row(streams, stream, &facts);
    facts_store_add(&streams->facts, &facts);
    stream->to = streams->facts.spool.end;
    streams->rows++;
}

static int by_pos(const void *a, const void *b)
{
    const struct spooled_row *x = a, *y = b;

    return x->pos != y->pos ? ORDER_OF(x->pos, y->pos) : ORDER_OF(x->offset, y->offset);
}

static void put_in_order(struct streams *streams, struct stream *stream)
{
    struct stream as_it_came = *stream;
    struct cursor cursor = cursor_open(&streams->facts, &as_it_came);

    while (cursor_next(&cursor))
        *ARRAY_PUSH(stream->order) = (struct spooled_row){cursor.facts.pos, cursor.offset};
    cursor_close(&cursor);
    ARRAY_SORT(stream->order, by_pos);
    stream->why = WHY_ORDER;
}

/* Whether the input is all that one run of mqlog-txn wrote, and has been sorted since. */
static bool is_one_sorted_stream(const struct streams *streams)
{
    struct span qmgr = NO_SPAN;

    for (size_t i = 0; i < streams->all.count; i++) {
        if (names_differ(qmgr, streams->all.items[i]->qmgr))
            return false;
        qmgr = qmgr.len ? qmgr : streams->all.items[i]->qmgr;
    }
    return streams->totals == 1 && streams->last_total == streams->rows && streams->all.count > 1;
}

void streams_settle(struct streams *streams)
{
    if (is_one_sorted_stream(streams))
        join_last(streams, 0);
    for (size_t i = 0; i < streams->all.count; i++) {
        struct stream *stream = streams->all.items[i];

        /* A dump of release 1.0.0 does not mark its last record. */
        if (stream->records && !stream->has_total &&
            (stream->has_outcomes || (stream->is_measured && !stream->is_ended)))
            stream->why = WHY_CUT;
        if (stream->is_disordered)
            put_in_order(streams, stream);
    }
}

void streams_row(struct streams *streams, uint64_t kept, struct row *row)
{
    backlog_read(&streams->kept, kept - 1, row);
}

void streams_free(struct streams *streams)
{
    for (size_t i = 0; i < streams->all.count; i++)
        free_stream(streams->all.items[i]);
    for (size_t i = 0; i < streams->logs.count; i++) {
        spool_free(&streams->logs.items[i]->timings);
        free(streams->logs.items[i]->streams.items);
        free(streams->logs.items[i]);
    }
    MAP_EACH (closing, &streams->closings, struct buf)
        buf_free(closing);
    map_free(&streams->closings);
    free(streams->all.items);
    free(streams->logs.items);
    facts_store_free(&streams->facts);
    backlog_free(&streams->kept);
    map_free(&streams->qmgrs);
    buf_free(&streams->key);
}
