#include "decode/passed_over.h"

static struct extents extents_of(const struct row *header)
{
    struct span base = attrs_find(header->col[COL_ATTRS], SPAN("log.baselsn"));
    const uint64_t pages = span_u64_or(attrs_find(header->col[COL_ATTRS], SPAN("log.logsize")), 0);
    struct extents extents = {0};

    if (lsn_take(&base, &extents.base) && pages <= UINT32_MAX)
        extents.size = pages * LSN_PAGE_SIZE;
    return extents;
}

/* Whether `to` is the first record of an extent, and `from` is in the extent before. */
static bool is_jump(const struct extents *extents, uint64_t from, uint64_t to)
{
    if (extents->size == 0)
        return false;
    const uint64_t into = (to + extents->size - extents->base % extents->size) % extents->size;

    return into < LSN_SMALLEST_RECORD && to - from < extents->size + into;
}

static struct record_place place_of(const struct row *row)
{
    return (struct record_place){row->pos, row_number(row, ATTR_LRECSIZE),
                                 row_number(row, ATTR_SLACK)};
}

void passed_over_read(struct passed_over *passed, struct row *row)
{
    const struct record_place last = passed->last;

    if (row->op == OP_HEADER) {
        passed->extents = extents_of(row);
        passed->last.pos = 0;
    }
    if (!row_has(row, ATTR_RAW) || !row_has(row, ATTR_LRECSIZE))
        return;
    passed->last = row_has(row, ATTR_LAST) ? (struct record_place){0} : place_of(row);
    if (last.pos == 0 || last.size == 0 || row->pos <= last.pos + last.size)
        return;
    const uint64_t end = last.pos + last.size;

    if (row->pos - end >= LSN_SMALLEST_RECORD && is_jump(&passed->extents, end, row->pos)) {
        struct page_overhead trial = passed->learnt;

        if (lsn_missing(&trial, last.pos, last.size, last.slack, row->pos) || trial.unproved) {
            row_set_number(row, ATTR_SKIPPED, row->pos - end);
            return;
        }
    }
    lsn_missing(&passed->learnt, last.pos, last.size, last.slack, row->pos);
}

/* Counts the last piece that was dropped, now that the record after it is known. */
static void count_dropped(struct passed_over *passed, const struct row *next)
{
    const struct record_place piece = passed->dropped;
    struct page_overhead learnt =
        passed->learnt; /* passed_over_read has learnt from this step already */

    passed->dropped.pos = 0;
    if (piece.pos == 0)
        passed->skipped = row_number(next, ATTR_SKIPPED);
    else if (row_has(next, ATTR_SKIPPED) ||
             !lsn_missing(&learnt, piece.pos, piece.size, piece.slack, next->pos))
        passed->joined += next->pos - piece.pos;
    else
        passed->joined += piece.size;
}

void passed_over_drop(struct passed_over *passed, const struct row *piece, uint64_t len)
{
    count_dropped(passed, piece);
    passed->dropped = row_has(piece, ATTR_LRECSIZE)
                          ? place_of(piece)
                          : (struct record_place){piece->pos, len, LSN_GAP};
}

void passed_over_send(struct passed_over *passed, struct row *row)
{
    if (passed->dropped.pos == 0 || !row_is_log_record(row))
        return;
    count_dropped(passed, row);
    row_drop(row, ATTR_SKIPPED);
    if (passed->skipped)
        row_set_number(row, ATTR_SKIPPED, passed->skipped);
    row_set_number(row, ATTR_JOINED, passed->joined);
    passed->joined = 0;
}
