#include "log/holes.h"

/*
 * Without sizes, only a very long step shows a hole. A hole of LSN_GAP bytes is also assumed where
 * mqlog-txn noted a gap, after an unreadable record, and beside any row of a filtered stream.
 */
static uint64_t missing_without_sizes(const struct spacing *spacing, const struct row_facts *facts)
{
    const uint64_t distance = facts->pos - spacing->last.pos,
                   known = spacing->last.size + facts->joined;

    if (distance > known && distance - known > LSN_GAP)
        return distance - known;
    return facts->has_gap_key || facts->earlier.is_trusted || spacing->last.is_from_selection ||
                   spacing->last.is_unreadable
               ? LSN_GAP
               : 0;
}

static uint64_t missing_with_sizes(struct spacing *spacing, const struct row_facts *facts)
{
    const uint64_t start = facts->pos - facts->joined, end = spacing->last.pos + spacing->last.size;

    if (facts->joined && start <= spacing->last.pos)
        return 0; /* the record before is one of this row's pieces, from another stream */
    if (facts->skipped && end + facts->skipped == start) {
        memmove(spacing->jumps + 1, spacing->jumps, (JUMPS_KEPT - 1) * sizeof(struct jump));
        spacing->jumps[0] = (struct jump){end, start};
        return 0;
    }
    const uint64_t missing = lsn_missing(&spacing->paging, spacing->last.pos, spacing->last.size,
                                         spacing->last.slack, start);

    /*
     * Gets and commits are the smallest records that matter. Once both have been seen, a gap that
     * is smaller than every record so far cannot have held one.
     */
    return spacing->has_gets && spacing->has_commits && missing < spacing->smallest_record
               ? 0
               : missing;
}

static struct gap gap_before(struct spacing *spacing, const struct row_facts *facts)
{
    const bool is_filtered = facts->earlier.is_trusted || spacing->last.is_from_selection;
    struct gap gap = {.distance = facts->pos - spacing->last.pos,
                      .missing = spacing->last.is_measured ? missing_with_sizes(spacing, facts)
                                                           : missing_without_sizes(spacing, facts)};

    if (gap.missing && is_filtered && !facts->has_gap_key)
        gap.why = WHY_FILTERED;
    else if (spacing->last.is_unreadable)
        gap.why = WHY_DAMAGE;
    else if (gap.missing)
        gap.why = gap.missing == LSN_OVERLAP ? WHY_OVERLAP : WHY_HOLE;
    spacing->holes += gap.why == WHY_HOLE;
    return gap;
}

struct gap spacing_add(struct spacing *spacing, const struct row_facts *facts)
{
    struct gap gap = spacing->last.is_there ? gap_before(spacing, facts) : (struct gap){0};

    gap.is_unsure = !facts->is_measured || facts->slack;
    if (!spacing->last.is_there || facts->size < spacing->smallest_record)
        spacing->smallest_record = facts->size;
    spacing->records++;
    spacing->has_gets |= facts->op == OP_GET;
    spacing->has_commits |= facts->op == OP_COMMIT;
    spacing->last.pos = facts->pos;
    spacing->last.size = facts->size;
    spacing->last.slack = facts->slack;
    spacing->last.stream = facts->stream;
    spacing->last.is_there = true;
    spacing->last.is_measured = facts->is_measured;
    spacing->last.is_last = facts->is_last;
    spacing->last.is_unreadable = facts->lacks_more || facts->lacks_slot;
    spacing->last.is_from_selection = facts->earlier.is_trusted;
    return gap;
}

static uint64_t take_jump(struct spacing *spacing, size_t at)
{
    struct jump *jumps = spacing->jumps;
    const uint64_t size = jumps[at].to - jumps[at].from;

    memmove(jumps + at, jumps + at + 1, (JUMPS_KEPT - 1 - at) * sizeof *jumps);
    jumps[JUMPS_KEPT - 1] = (struct jump){0};
    spacing->holes++;
    return size;
}

/* Takes the jump in which a record at `pos` would lie. Returns 0 if there is none. */
static uint64_t take_jump_over(struct spacing *spacing, uint64_t pos)
{
    for (size_t i = 0; i < JUMPS_KEPT && spacing->jumps[i].to > pos; i++)
        if (pos >= spacing->jumps[i].from && spacing->jumps[i].to - pos >= LSN_SMALLEST_RECORD)
            return take_jump(spacing, i);
    return 0;
}

uint64_t spacing_take_jump_after(struct spacing *spacing, uint64_t pos)
{
    return spacing->jumps[0].to > pos ? take_jump(spacing, 0) : 0;
}

uint64_t spacing_take_jumps_named(struct spacing *spacing, const struct row_facts *facts)
{
    struct span words = facts->checkpoint, table = facts->open_transactions, key, value;
    uint64_t pos;

    if (spacing->jumps[0].to == 0)
        return 0;
    uint64_t missing = take_jump_over(spacing, facts->prev);

    while (attrs_next(&words, &key, &value))
        if (span_starts(key, SPAN("log.")) && lsn_take(&value, &pos))
            missing += take_jump_over(spacing, pos);
    while (table.len) {
        value = span_take_until(&table, ',');
        for (span_take_until(&value, '/'); value.len;) /* the xid, and then its LSNs */
            missing += take_jump_over(spacing, span_u64_or(span_take_until(&value, '/'), 0));
    }
    return missing;
}

/*
 * Bytes that were taken for page overhead, and never proved to be, may have been a record. And
 * holes this close together are the work of a filter, which may have taken the last records too.
 */
bool spacing_doubts_the_end(const struct spacing *spacing)
{
    enum { FEWEST_HOLES = 3, RECORDS_PER_HOLE = 10 };

    return spacing->paging.unproved || (spacing->holes >= FEWEST_HOLES &&
                                        spacing->holes * RECORDS_PER_HOLE >= spacing->records);
}
