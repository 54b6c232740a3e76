/*
 * Decides which streams are parts of one log. Two streams are shown to be if they have a record in
 * common, or if one starts where the other ends. They are two logs if they have different records
 * at one LSN, or name different queue managers. With no evidence either way, relation_of says when
 * it is plausible to join them.
 */
#include "base/lsn.h"
#include "base/zone.h"
#include "log/parts.h"
#include "stream/escape.h"

static bool is_same_record(const struct row_facts *a, const struct row_facts *b)
{
    if (a->op != b->op || a->slot != b->slot || !span_equal(a->xid, b->xid) ||
        names_differ(a->qid, b->qid) || names_differ(a->queue, b->queue) ||
        (a->is_measured && b->is_measured && a->size != b->size) ||
        (a->has_own_time && b->has_own_time && a->time.from != b->time.from))
        return false;
    return a->op != OP_PUT || a->length == NO_BODY_LENGTH || b->length == NO_BODY_LENGTH ||
           (span_equal(KEY_OF(a->ids), KEY_OF(b->ids)) && a->put_time == b->put_time &&
            (a->digest == b->digest || a->digest == 0 || b->digest == 0));
}

/* A record whose type line is garbled passes for one of an unknown type, but keeps its size. */
bool records_conflict(const struct row_facts *a, const struct row_facts *b)
{
    const bool may_be_garbled = (a->op == OP_OTHER) != (b->op == OP_OTHER) && a->size == b->size;

    return !a->is_damaged && !b->is_damaged && !may_be_garbled && !is_same_record(a, b);
}

/* What the evidence says of two streams being one log, in rising order of weight. */
enum relation { RELATION_NONE, RELATION_PLAUSIBLE, RELATION_SHOWN, RELATION_CONFLICT };

/* Compares the records that both streams have. `*where` is the first that they differ in. */
static enum relation compare_overlap(struct streams *streams, const struct stream *first,
                                     const struct stream *second, uint64_t *where)
{
    struct cursor a = cursor_open(&streams->facts, first), b = cursor_open(&streams->facts, second);
    enum relation relation = RELATION_NONE;
    bool has_more = cursor_next_record(&a) && cursor_next_record(&b);

    while (has_more && relation != RELATION_CONFLICT) {
        if (a.facts.pos == b.facts.pos) {
            *where = a.facts.pos;
            if (records_conflict(&a.facts, &b.facts))
                relation = RELATION_CONFLICT;
            else if (is_same_record(&a.facts, &b.facts))
                relation = RELATION_SHOWN;
            else if (relation == RELATION_NONE)
                relation = RELATION_PLAUSIBLE;
        }
        has_more = cursor_next_record(a.facts.pos < b.facts.pos ? &a : &b);
    }
    cursor_close(&a);
    cursor_close(&b);
    return relation;
}

/* Whether `second` starts where `first` ends, with the usual overhead of a page or any other. */
static bool adjoins(const struct stream *first, const struct stream *second)
{
    struct page_overhead usual = {.overhead = LSN_PAGE_OVERHEAD, .is_known = true}, any = {0};
    const uint64_t pos = first->last_pos, size = first->last_size, slack = first->last_slack;

    return pos + size + second->skipped == second->start ||
           lsn_missing(&usual, pos, size, slack, second->start) == 0 ||
           lsn_missing(&any, pos, size, slack, second->start) == 0;
}

/* `second` does not start before `first`. */
static enum relation relation_of(struct streams *streams, const struct stream *first,
                                 const struct stream *second, uint64_t *where)
{
    /* Two selections can be of one log without sharing a record. */
    const bool is_plausible = streams->expects_one_log || (first->qmgr.len && second->qmgr.len) ||
                              (!stream_has_all_rows(first) && !stream_has_all_rows(second));
    /* `first` ends with a piece that has no row in `second`, where it is part of a message. */
    const bool shares_a_piece =
        second->start == first->last_pos && second->start < second->first_pos;
    enum relation relation = RELATION_NONE;

    if (second->start <= first->last_pos && !shares_a_piece)
        relation = compare_overlap(streams, first, second, where);
    else if (shares_a_piece || (first->is_measured && adjoins(first, second)))
        relation = RELATION_SHOWN;
    return relation == RELATION_NONE && is_plausible ? RELATION_PLAUSIBLE : relation;
}

static void add_to_log(struct log *log, struct stream *stream)
{
    *ARRAY_PUSH(log->streams) = stream;
    if (log->qmgr.len == 0)
        log->qmgr = stream->qmgr;
    if (log->number > stream->number)
        log->number = stream->number;
    if (log->first_pos == 0)
        log->first_pos = stream->first_pos;
    if (!log->ends_with || stream->last_pos > log->last_pos ||
        (stream->last_pos == log->last_pos && stream->why == WHY_NONE)) {
        log->last_pos = stream->last_pos;
        log->ends_with = stream;
    }
    log->has_broken_joins |= stream->has_broken_joins;
    log->why = stream->is_disordered || log->why == WHY_ORDER ? WHY_ORDER
               : log->first_pos                               ? log->ends_with->why
                                                              : WHY_NONE;
}

static int by_start(const void *a, const void *b)
{
    const struct stream *x = *(const struct stream *const *)a,
                        *y = *(const struct stream *const *)b;

    return x->start != y->start ? ORDER_OF(x->start, y->start) : ORDER_OF(x->number, y->number);
}

static int by_number(const void *a, const void *b)
{
    const struct log *x = *(const struct log *const *)a, *y = *(const struct log *const *)b;

    return x->number != y->number ? ORDER_OF(x->number, y->number)
                                  : ORDER_OF(x->ends_with->number, y->ends_with->number);
}

static struct log *add_log(struct streams *streams, const struct stream *first)
{
    struct log *log = *ARRAY_PUSH(streams->logs) = memory_zeroed(1, sizeof *log);

    log->number = first->number;
    return log;
}

/*
 * `stream` begins the new `log`, because it conflicts with the log `other` at pos `where`. If it is
 * shown to go on from streams of `other` that end before that, those belong to both logs.
 */
static void fork_log(struct streams *streams, struct log *log, const struct log *other,
                     const struct stream *stream, uint64_t where)
{
    bool is_shared = false;

    warning(
        &(struct place){.pos = where},
        "two inputs have different records at this LSN, so they are two logs, as after a split "
        "brain, and are kept apart; if they are of two queue managers, name those as QMGR=file");
    for (size_t i = 0; !is_shared && i < other->streams.count; i++)
        is_shared =
            other->streams.items[i]->last_pos < where &&
            relation_of(streams, other->streams.items[i], stream, &(uint64_t){0}) == RELATION_SHOWN;
    for (size_t i = 0; is_shared && i < other->streams.count; i++)
        if (other->streams.items[i]->last_pos < where)
            add_to_log(log, other->streams.items[i]);
}

/*
 * The log that the stream is part of, which may be a new one. Streams come in the order of their
 * starts, so it is enough to compare each with the stream that reaches furthest in each log.
 */
static struct log *log_for(struct streams *streams, const struct stream *stream)
{
    struct log *best = NULL, *rival = NULL;
    enum relation strongest = RELATION_NONE;
    uint64_t fork = 0;

    for (size_t i = 0; stream->records && i < streams->logs.count; i++) {
        struct log *log = streams->logs.items[i];
        uint64_t where = 0;

        if (log->first_pos == 0 || names_differ(log->qmgr, stream->qmgr))
            continue;
        const enum relation relation = relation_of(streams, log->ends_with, stream, &where);

        if (relation == RELATION_CONFLICT) {
            rival = log;
            fork = where;
        } else if (relation > strongest) {
            best = log;
            strongest = relation;
        }
    }
    if (!best) {
        best = add_log(streams, stream);
        if (rival)
            fork_log(streams, best, rival, stream, fork);
    }
    return best;
}

bool log_may_go_on_in(const struct log *log, const struct log *later)
{
    return log->first_pos && later->first_pos > log->last_pos &&
           !names_differ(log->qmgr, later->qmgr) &&
           (later->first_time == NO_MOMENT || later->first_time + SECOND >= log->last_time);
}

void streams_finish(struct streams *streams)
{
    streams_settle(streams);
    ARRAY_SORT(streams->all, by_start);
    for (size_t i = 0; i < streams->all.count; i++)
        add_to_log(log_for(streams, streams->all.items[i]), streams->all.items[i]);
    ARRAY_SORT(streams->logs, by_number);
    for (size_t i = 0; i < streams->logs.count; i++) {
        streams->logs.items[i]->number = i;
        log_limit(streams, streams->logs.items[i], 0, 0, NO_MOMENT);
    }
}

void log_tell_closing(const struct streams *streams, const struct log *log)
{
    const struct buf *closing = map_find(&streams->closings, KEY_OF(log->last_pos));
    struct buf message = {0};
    struct zone_text time;

    if (!closing)
        return;
    const struct span quoted = unescape_into(&message, buf_span(closing));

    notify_all(&why_closed_with_error, SEVERITY_INFO, &(struct place){.pos = log->last_pos},
               "the answers are as at this record%s%.*s, after which dmpmqlog said \"%.*s\"; that "
               "is usual where copied extents run out, but anything later is not in the dump",
               log->last_time == NO_MOMENT ? "" : " of ",
               SPAN_ARG(zone_format(&time, log->last_time)), SPAN_ARG(quoted));
    buf_free(&message);
}

void streams_warn(const struct streams *streams, const char *consequence)
{
    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        log_tell_closing(streams, log);
        if (log->why == WHY_CUT && log->ends_with->has_outcomes && !log->ends_with->has_total)
            notify_symptom(&why_texts[WHY_CUT], SEVERITY_WARNING, NULL,
                           "these rows lack the TOTAL row that mqlog-txn writes last, so they were "
                           "cut short or filtered (use grep or awk only on a report's output)");
        if (log->why != WHY_NONE)
            notify_effect(&why_texts[log->why], "%s", consequence);
    }
}

bool streams_are_one_log(const struct streams *streams)
{
    const struct log *first = NULL;

    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        if (log->first_pos == 0)
            continue;
        if (first && names_differ(first->qmgr, log->qmgr)) {
            failure(NULL, TWO_QMGRS, SPAN_ARG(first->qmgr), SPAN_ARG(log->qmgr));
            return false;
        }
        if (first) {
            failure(NULL, "these are two logs: run this program on each one by itself");
            return false;
        }
        if (log->ends_with->is_disordered) {
            failure(NULL, OUT_OF_ORDER);
            return false;
        }
        first = log;
    }
    return true;
}
