/*
 * Reads the streams of a log as one: each record once, in order and with its time. Where dumps
 * overlap, several streams have a copy of the same record, and the copy that tells most is given.
 * ("Copy" in this file never means a compaction copy.)
 *
 * If any record lacks a time, the log is first merged for the clock alone, whose answers are
 * spooled for log_read.
 */
#include "log/clock.h"
#include "log/parts.h"

struct merger {
    struct streams *streams;
    struct log *log;
    struct facts_consumer out;
    size_t opened;                /* how many of the log's streams have been begun */
    ARRAY(struct cursor) cursors; /* of the streams that have begun and not ended */
    bool has_begun;               /* a record has been given */
    uint64_t jump_to, skipped;    /* the latest jump to a new extent that any stream has shown */
};

/* Passes a row on. What mqlog-txn wrote on it is trusted only if its stream has lost rows since. */
static void give(const struct merger *merger, struct cursor *cursor)
{
    struct row_facts *facts = &cursor->facts;

    facts->earlier.is_trusted &= !stream_has_all_rows(cursor->stream);
    if (!facts->earlier.is_trusted && facts->is_measured)
        facts->assumed &= ~(unsigned)ASSUMED_GAP; /* another stream may fill the gap */
    merger->out.take(merger->out.context, facts);
}

/* Of several streams, the log has the HEADER of the first and the INFLIGHT rows of the last. */
static bool is_part_of_log(const struct merger *merger, const struct cursor *cursor)
{
    const struct log *log = merger->log;

    if (cursor->facts.op == OP_HEADER)
        return log->streams.count == 1 || (merger->opened == 1 && !merger->has_begun);
    return cursor->facts.op == OP_MSG || cursor->stream == log->ends_with;
}

/* Moves to the next record past `pos`, and gives the other rows on the way. False at the end. */
static bool move_past(const struct merger *merger, struct cursor *cursor, uint64_t pos)
{
    while (cursor_next(cursor)) {
        if (!op_is_log_record(cursor->facts.op)) {
            if (is_part_of_log(merger, cursor))
                give(merger, cursor);
        } else if (cursor->facts.pos > pos || !merger->has_begun) {
            return true;
        }
    }
    cursor_close(cursor);
    return false;
}

/* How much a copy of a record tells. Each merit outweighs all that follow it together. */
static unsigned worth(const struct cursor *cursor)
{
    const struct row_facts *facts = &cursor->facts;
    const bool merits[] = {
        !facts->is_damaged,
        !facts->is_unknown_type,
        facts->op == OP_PUT && facts->length != NO_BODY_LENGTH,
        facts->has_body,
        facts->skipped > 0,
        stream_has_all_rows(cursor->stream),
        outcome_is_final(facts->earlier.outcome) && !stream_has_all_rows(cursor->stream),
    };
    unsigned sum = 0;

    for (size_t i = 0; i < COUNT_OF(merits); i++)
        sum = 2 * sum + merits[i];
    return sum;
}

static bool comes_before(const struct cursor *a, const struct cursor *b)
{
    if (a->facts.pos != b->facts.pos)
        return a->facts.pos < b->facts.pos;
    return worth(a) != worth(b) ? worth(a) > worth(b) : a->facts.joined > b->facts.joined;
}

/* The cursor at the best copy of the next record. NULL at the end of the log. */
static struct cursor *best_cursor(struct merger *merger)
{
    for (;;) {
        struct cursor *best = NULL;

        for (size_t i = 0; i < merger->cursors.count; i++)
            if (!best || comes_before(&merger->cursors.items[i], best))
                best = &merger->cursors.items[i];
        if (merger->opened == merger->log->streams.count)
            return best;
        const struct stream *next = merger->log->streams.items[merger->opened];

        if (best && next->start > best->facts.pos)
            return best;
        struct cursor cursor = cursor_open(&merger->streams->facts, next);

        merger->opened++;
        if (move_past(merger, &cursor, 0))
            *ARRAY_PUSH(merger->cursors) = cursor;
    }
}

/*
 * Whether the record is only a damaged scrap, left where its stream was cut: another stream runs
 * through the same stretch of log, has lost no rows, and has no record there.
 */
static bool is_remnant(const struct merger *merger, const struct cursor *cursor)
{
    for (size_t i = 0; cursor->facts.is_damaged && i < merger->cursors.count; i++) {
        const struct cursor *other = &merger->cursors.items[i];

        if (other->facts.pos > cursor->facts.pos && other->stream->start <= cursor->facts.first &&
            stream_has_all_rows(other->stream))
            return true;
    }
    return false;
}

/*
 * A dump that starts at the top of an extent cannot show the jump that led there (see log/holes.h).
 * If its copy of that record is the best, the jump is taken from a stream that does show it.
 */
static void share_jump(struct merger *merger, struct row_facts *best)
{
    for (size_t i = 0; i < merger->cursors.count; i++) {
        const struct row_facts *copy = &merger->cursors.items[i].facts;

        if (copy->skipped && copy->pos - copy->joined <= best->pos) {
            merger->jump_to = copy->pos - copy->joined;
            merger->skipped = copy->skipped;
        }
    }
    if (best->pos - best->joined == merger->jump_to)
        best->skipped = merger->skipped;
}

/* Moves every cursor past the record at `pos`. Returns how many had a damaged copy of it. */
static uint64_t leave_record(struct merger *merger, uint64_t pos)
{
    uint64_t damaged = 0;
    size_t kept = 0;

    merger->has_begun = true;
    for (size_t i = 0; i < merger->cursors.count; i++) {
        struct cursor *cursor = &merger->cursors.items[i];

        if (cursor->facts.pos == pos) {
            damaged += cursor->facts.is_damaged;
            if (!move_past(merger, cursor, pos))
                continue;
        }
        if (kept++ != i)
            merger->cursors.items[kept - 1] = *cursor;
    }
    merger->cursors.count = kept;
    return damaged;
}

/* Gives the records past the log's `after`, with the times that they came with. */
static void merge(struct streams *streams, struct log *log, struct facts_consumer out)
{
    struct merger merger = {.streams = streams, .log = log, .out = out};
    uint64_t mended = 0;

    for (struct cursor *best; (best = best_cursor(&merger));) {
        share_jump(&merger, &best->facts);
        if (!is_remnant(&merger, best)) {
            mended -= best->facts.is_damaged;
            if (log->after == 0 || best->facts.pos > log->after)
                give(&merger, best);
        }
        mended += leave_record(&merger, best->facts.pos);
    }
    free(merger.cursors.items);
    streams->mended += mended - log->mended; /* a log may be read more than once */
    log->mended = mended;
}

/* Runs the clock over a log, and keeps what it finds for log_read. */
struct timer {
    struct log *log;
    struct clock clock;
    struct window times;
};

static void keep_timings(struct timer *timer)
{
    for (struct timing timing; clock_next(&timer->clock, &timing);) {
        window_widen(&timer->times, timing.window.from);
        spool_add(&timer->log->timings, KEY_OF(timing));
    }
}

static void time_record(void *context, struct row_facts *facts)
{
    struct timer *timer = context;

    if (op_is_log_record(facts->op) && !clock_is_needed(facts))
        window_widen(&timer->times, facts->time.from);
    clock_add(&timer->clock, facts);
    keep_timings(timer);
}

void log_limit(struct streams *streams, struct log *log, uint64_t after, uint64_t up_to,
               moment time)
{
    struct timer timer = {.log = log, .times = NO_WINDOW};
    bool needs_clock = false;

    log->after = after;
    log->up_to = up_to;
    spool_free(&log->timings);
    log->timings = (struct spool){.memory_limit = 2 * MIB};
    for (size_t i = 0; i < log->streams.count; i++) {
        needs_clock |= log->streams.items[i]->needs_clock;
        window_widen(&timer.times, log->streams.items[i]->times.from);
        window_widen(&timer.times, log->streams.items[i]->times.until);
    }
    if (needs_clock) {
        clock_resume(&timer.clock, time);
        merge(streams, log, (struct facts_consumer){time_record, &timer});
        clock_finish(&timer.clock);
        keep_timings(&timer);
        clock_free(&timer.clock);
    }
    log->first_time = timer.times.from;
    log->last_time = timer.times.until;
}

struct timed_reader {
    struct log *log;
    struct facts_consumer out;
    uint64_t next_timing;
};

static void give_with_time(void *context, struct row_facts *facts)
{
    struct timed_reader *reader = context;
    const uint64_t up_to = reader->log->up_to;
    struct timing timing = timing_of(facts);

    if (up_to && facts->pos > up_to)
        return;
    if (clock_is_needed(facts)) {
        spool_copy(&reader->log->timings, reader->next_timing, &timing, sizeof timing);
        reader->next_timing += sizeof timing;
    }
    facts->time = timing.window;
    facts->is_estimated = timing.is_estimated;
    facts->assumed = (facts->assumed & ~CLOCK_ASSUMPTIONS) | timing.assumed;
    facts->is_last |= up_to && facts->pos == up_to;
    reader->out.take(reader->out.context, facts);
}

void log_read(struct streams *streams, struct log *log, struct facts_consumer out)
{
    struct timed_reader reader = {.log = log, .out = out};

    merge(streams, log, (struct facts_consumer){give_with_time, &reader});
}
