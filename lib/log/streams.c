/* Gathers the streams of the input. log/logs.c sorts them into logs, and replays those. */
#include "log/cursor.h"

enum why total_verdict(const struct row *total, uint64_t rows)
{
    if (row_number(total, ATTR_ROWS) != rows)
        return WHY_FILTERED;
    return row_has(total, ATTR_PARTIAL) ? why_named(row_attr(total, ATTR_WHY), WHY_FILTERED)
                                        : WHY_NONE;
}

static bool starts_another(const struct streams *streams, const struct row *row)
{
    const struct stream *stream = streams->current;
    const struct span qmgr = row_attr(row, ATTR_QMGR);

    if (!stream)
        return true;
    /* Rows that were selected have no TOTAL to end them. */
    if (!row_is_log_record(row))
        return row->op == OP_HEADER && stream->has_outcomes && row->place.file != streams->file;
    return (stream->qmgr.len && qmgr.len && !span_equal(stream->qmgr, qmgr)) ||
           (row->place.file != streams->file && row->pos <= stream->last_pos);
}

static struct stream *stream_of(struct streams *streams, const struct row *row)
{
    if (starts_another(streams, row)) {
        streams->current = memory_resize(NULL, sizeof *streams->current);
        *streams->current = (struct stream){.number = (uint32_t)streams->all.count,
                                            .from = streams->facts.end,
                                            .to = streams->facts.end,
                                            .unfinished_from = UINT64_MAX,
                                            .kept_from = backlog_end(&streams->kept),
                                            .first_time = NO_MOMENT,
                                            .last_time = NO_MOMENT,
                                            .why = WHY_CUT};
        *ARRAY_PUSH(streams->all) = streams->current;
        streams->facts.memory_limit = streams->kept.spool.memory_limit = 4 * MIB;
    }
    return streams->current;
}

static void note_record(struct streams *streams, struct stream *stream, const struct row *row,
                        const struct row_facts *facts)
{
    const moment time = facts->time.from;

    if (row_has(row, ATTR_NODATA))
        stream->lacks_data = true;
    if (stream->qmgr.len == 0)
        stream->qmgr = map_intern(&streams->qmgrs, row_attr(row, ATTR_QMGR));
    if (facts->queue.len && facts->qid.len) {
        buf_set(&streams->packed, facts->qid);
        buf_add_char(&streams->packed, facts->op == OP_PURGE ? '\t' : ' ');
        buf_add(&streams->packed, facts->queue);
        map_obtain(&stream->names, buf_span(&streams->packed), 0);
    }
    stream->is_disordered |= stream->records && row->pos <= stream->last_pos;
    stream->is_measured |= facts->is_measured;
    if (stream->records++ == 0 || row->pos < stream->first_pos) {
        stream->first_pos = row->pos;
        stream->start = row->pos - facts->joined;
    }
    if (row->pos >= stream->last_pos) {
        stream->last_pos = row->pos;
        stream->last_size = facts->size;
        stream->last_slack = facts->slack;
    }
    if (time != NO_MOMENT && (stream->first_time == NO_MOMENT || time < stream->first_time))
        stream->first_time = time;
    if (time > stream->last_time)
        stream->last_time = time;
    streams->file = row->place.file;
}

void streams_add(struct streams *streams, const struct row *row, struct span note, bool keeps_row)
{
    struct stream *stream = stream_of(streams, row);
    const uint64_t kept = keeps_row ? backlog_end(&streams->kept) + 1 : 0;
    struct row_facts facts;

    if (keeps_row)
        backlog_push(&streams->kept, row, NULL);
    stream->kept_to = backlog_end(&streams->kept);
    stream->has_outcomes |= row->outcome != OUTCOME_NONE;
    stream->has_broken_joins |= row_has(row, ATTR_JOINS);
    if (row->op == OP_TOTAL) {
        stream->has_total = true;
        stream->why = total_verdict(row, stream->rows);
        streams->current = NULL;
        return;
    }
    stream->rows++;
    if (row->op == OP_HEADER)
        return;
    row_facts_read(&facts, row);
    facts.stream = stream->number;
    facts.note = note;
    facts.kept = kept;
    if (row->op == OP_MSG)
        stream->has_messages = true;
    else if (row->op != OP_INFLIGHT)
        note_record(streams, stream, row, &facts);
    else if (stream->unfinished_from == UINT64_MAX)
        stream->unfinished_from = streams->facts.end;
    facts_pack(&streams->packed, &facts);
    spool_add(&streams->facts, buf_span(&streams->packed));
    stream->to = streams->facts.end;
}

void streams_row(struct streams *streams, uint64_t kept, struct row *row)
{
    backlog_read(&streams->kept, kept - 1, row);
}

void stream_pass_rows(struct streams *streams, const struct stream *stream, struct row_consumer out)
{
    struct row row = {0};

    for (uint64_t at = stream->kept_from; at < stream->kept_to; row_emit(&out, &row))
        at = backlog_read(&streams->kept, at, &row);
    row_free(&row);
}

void streams_warn(const struct streams *streams, const char *consequence)
{
    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        if (log->why == WHY_CUT && !log->ends_with->has_total)
            warning(NULL,
                    "the stream has no TOTAL row, so it was cut short or filtered, and %s: %s",
                    consequence, why_texts[WHY_FILTERED].remedy);
        else if (log->why != WHY_NONE)
            warning(NULL, "%s, so %s: %s", why_texts[log->why].cause, consequence,
                    why_texts[log->why].remedy);
    }
}

bool streams_are_one_log(const struct streams *streams)
{
    const struct log *first = NULL;

    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        if (log->first_pos == 0)
            continue;
        if (first && first->qmgr.len && log->qmgr.len && !span_equal(first->qmgr, log->qmgr)) {
            failure(NULL, TWO_QMGRS, SPAN_ARG(first->qmgr), SPAN_ARG(log->qmgr));
            return false;
        }
        if (first) {
            failure(NULL, "these are two logs: run this program on each one's rows apart");
            return false;
        }
        for (size_t k = 0; k < log->streams.count; k++) {
            if (log->streams.items[k]->is_disordered) {
                failure(NULL, OUT_OF_ORDER);
                return false;
            }
        }
        first = log;
    }
    return true;
}

void streams_free(struct streams *streams)
{
    for (size_t i = 0; i < streams->all.count; i++) {
        map_free(&streams->all.items[i]->names);
        free(streams->all.items[i]->order.items);
        free(streams->all.items[i]);
    }
    for (size_t i = 0; i < streams->logs.count; i++) {
        free(streams->logs.items[i]->streams.items);
        free(streams->logs.items[i]);
    }
    free(streams->all.items);
    free(streams->logs.items);
    spool_free(&streams->facts);
    backlog_free(&streams->kept);
    map_free(&streams->qmgrs);
    buf_free(&streams->packed);
}
