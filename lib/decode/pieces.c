#include "decode/pieces.h"

#include "stream/escape.h"

/* A group is given up when the log has gone on this far without it, or too many are open. */
#define PATIENCE (64 * MIB)
enum { OPEN_LIMIT = 16384, SEARCH_LIMIT = 256, PIECE_LIMIT = 16384 };

static void settle(struct pieces *pieces, struct group *group)
{
    group->is_settled = true;
    list_remove(&pieces->open, &group->in_open);
    pieces->open_count--;
    if (group->xid.len)
        map_remove(&pieces->by_xid, map_find(&pieces->by_xid, buf_span(&group->xid)));
}

static struct group *group_of_xid(const struct pieces *pieces, struct span xid)
{
    struct group *const *found = xid.len ? map_find(&pieces->by_xid, xid) : NULL;

    return found ? *found : NULL;
}

/* Steps back through the open groups outside syncpoint on a queue. Start with *steps at 0. */
static struct group *earlier_on_queue(const struct pieces *pieces, const struct group *from,
                                      struct span queue, size_t *steps)
{
    struct link *link = from ? from->in_open.previous : pieces->open.last;

    for (; link && ++*steps <= SEARCH_LIMIT; link = link->previous) {
        struct group *group = OWNER(link, struct group, in_open);

        if (group->xid.len == 0 && span_equal(buf_span(&group->queue), queue))
            return group;
    }
    return NULL;
}

static struct group *group_of_prev(const struct pieces *pieces, const struct row *row)
{
    const uint64_t prev = row_number(row, ATTR_PREV);
    struct group *group = NULL;
    size_t steps = 0;

    while (prev && (group = earlier_on_queue(pieces, group, row->col[COL_QUEUE], &steps)))
        if (group_last(group)->pos == prev || group_first(group)->pos == prev)
            return group;
    return NULL;
}

static struct piece *piece_in_slot(const struct group *group, uint64_t slot)
{
    LIST_EACH (piece, &group->pieces, struct piece, in_group)
        if (piece->slot == slot && !piece->is_placed)
            return piece;
    return NULL;
}

/*
 * For a part outside syncpoint that PrevLSN does not place: the group that links to its slot, or
 * else the only one on its queue that has a head and no links.
 */
static struct group *group_awaiting(const struct pieces *pieces, const struct row *row,
                                    const struct piece *part)
{
    struct group *group = NULL, *unlinked = NULL;
    size_t steps = 0, candidates = 0;

    while ((group = earlier_on_queue(pieces, group, row->col[COL_QUEUE], &steps))) {
        LIST_EACH (piece, &group->pieces, struct piece, in_group)
            if (piece->next_slot && piece->next_slot == part->slot)
                return group;
        if (group->head && group->message && (!group->head->next_slot || !part->has_part_header)) {
            unlinked = group;
            candidates++;
        }
    }
    return candidates == 1 && !pieces->log_chains ? unlinked : NULL;
}

/* A message has one Put Message record. Where that came after a part, it was the last piece. */
static bool is_closed_to(const struct group *group, const struct row *row)
{
    return group->message && (row->op == OP_PUT || group->message != group_first(group));
}

static struct group *group_for(struct pieces *pieces, const struct row *row,
                               const struct piece *piece)
{
    struct group *group;

    if (row->col[COL_XID].len) {
        group = group_of_xid(pieces, row->col[COL_XID]);
    } else {
        group = group_of_prev(pieces, row);
        pieces->log_chains |= group != NULL;
        if (!group && row->op == OP_PUTPART && (piece->prev == 0 || piece->has_part_header))
            group = group_awaiting(pieces, row, piece);
    }
    /* A PrevLSN that names a record not seen means that this may be another message altogether. */
    if (group && (!span_equal(buf_span(&group->queue), row->col[COL_QUEUE]) ||
                  piece->prev > group->chain_end || is_closed_to(group, row))) {
        settle(pieces, group);
        return NULL;
    }
    return group;
}

bool pieces_expect(const struct pieces *pieces, const struct row *row)
{
    if (pieces->open_count == 0)
        return false;
    const struct group *group = row->col[COL_XID].len ? group_of_xid(pieces, row->col[COL_XID])
                                                      : group_of_prev(pieces, row);

    return group != NULL;
}

static struct group *new_group(struct pieces *pieces, const struct row *row)
{
    struct group *group = memory_zeroed(1, sizeof *group);

    if (pieces->open_count == OPEN_LIMIT)
        settle(pieces, OWNER(pieces->open.first, struct group, in_open));
    list_append(&pieces->open, &group->in_open);
    pieces->open_count++;
    buf_set(&group->queue, row->col[COL_QUEUE]);
    if (buf_set(&group->xid, row->col[COL_XID]).len)
        *(struct group **)map_add(&pieces->by_xid, row->col[COL_XID], sizeof(struct group *)) =
            group;
    return group;
}

static void join_group(struct group *group, struct piece *piece)
{
    piece->group = group;
    list_append(&group->pieces, &piece->in_group);
    group->chain_end = piece->pos;
    group->count++;
    group->len += piece->len;
    group->part_headers += piece->has_part_header;
}

static void free_group(struct group *group)
{
    buf_free(&group->queue);
    buf_free(&group->xid);
    buf_free(&group->error);
    free(group);
}

/* Moves the pieces of `other` into `group`, keeping log order. */
static void absorb(struct pieces *pieces, struct group *group, struct group *other)
{
    struct list mine = group->pieces, *theirs = &other->pieces;

    settle(pieces, other);
    group->pieces = (struct list){0};
    group->count = group->len = group->part_headers = 0;
    while (mine.first || theirs->first) {
        struct piece *a = OWNER(mine.first, struct piece, in_group),
                     *b = OWNER(theirs->first, struct piece, in_group);
        const bool take_mine = !b || (a && a->serial < b->serial);

        list_remove(take_mine ? &mine : theirs, take_mine ? mine.first : theirs->first);
        join_group(group, take_mine ? a : b);
    }
    if (!group->head) {
        group->head = other->head;
        group->total = other->total;
    }
    if (group->error.len == 0)
        buf_set(&group->error, buf_span(&other->error));
    free_group(other);
}

/*
 * Where PrevLSN does not chain pieces outside syncpoint, each earlier part starts as a group of its
 * own. This moves into `group` the part that is in `slot`. With a `slot` of 0 it moves every part
 * that no link could claim, since nothing says which part is whose. If those are of two messages,
 * the sizes will not add up.
 */
static bool adopt_parts(struct pieces *pieces, struct group *group, uint64_t slot)
{
    const struct span queue = buf_span(&group->queue);
    const size_t before = group->count;
    size_t steps = 0;

    if (group->xid.len || (slot == 0 && (pieces->log_chains || group_first(group)->prev)))
        return false;
    for (struct group *other = earlier_on_queue(pieces, NULL, queue, &steps), *earlier; other;
         other = earlier) {
        earlier = earlier_on_queue(pieces, other, queue, &steps);
        if (other == group || other->message || (other->head && group->head))
            continue;
        if (slot ? piece_in_slot(other, slot) != NULL
                 : !group->head || !group->head->next_slot || !other->part_headers)
            absorb(pieces, group, other);
        if (slot && group->count > before)
            break;
    }
    return group->count > before;
}

/* The next piece is nearly always next in the log too, so the search starts there. */
static struct piece *linked_piece(const struct group *group, const struct piece *piece)
{
    struct piece *next = OWNER(piece->in_group.next, struct piece, in_group);

    return next && next->slot == piece->next_slot && !next->is_placed
               ? next
               : piece_in_slot(group, piece->next_slot);
}

/*
 * Puts the pieces in `ordered`: the head, those that its links reach, then the rest in log order.
 * Returns how many were placed by links, and in `wanted` a slot that is linked to but not there.
 */
static size_t put_in_order(struct pieces *pieces, struct group *group, uint64_t *wanted)
{
    pieces->ordered.count = 0;
    *wanted = 0;
    for (struct piece *piece = group->head; piece;
         piece = *wanted ? linked_piece(group, piece) : NULL) {
        *ARRAY_PUSH(pieces->ordered) = piece;
        piece->is_placed = true;
        *wanted = piece->next_slot;
    }
    const size_t linked = pieces->ordered.count;

    LIST_EACH (piece, &group->pieces, struct piece, in_group) {
        if (!piece->is_placed)
            *ARRAY_PUSH(pieces->ordered) = piece;
        piece->is_placed = false;
    }
    return linked;
}

/*
 * Whether the pieces add up to the size that the head claims. The bytes beyond that size should be
 * the parts' own headers, so this also finds the size of one such header. If they do not divide
 * evenly, stale bytes at the end are allowed for, but only where links place every piece.
 */
static bool sizes_agree(const struct pieces *pieces, struct group *group, bool is_linked)
{
    const size_t given = (size_t)pieces->layout->item[LAYOUT_PART_HEADER_SIZE];

    if (group->total == 0 || group->len < group->total)
        return false;
    const size_t excess = group->len - group->total;

    if (given) {
        group->part_header_size = given;
        return excess >= given * (group->count - 1);
    }
    if (group->part_headers == 0)
        return excess == 0 || group->count == 1;
    const size_t most = excess / group->part_headers / 4 * 4;

    group->part_header_size = most;
    if (most * group->part_headers == excess && most >= PART_HEADER_LEAST &&
        most <= PART_HEADER_MOST)
        return true;
    if (most > PART_HEADER_LEAST)
        group->part_header_size = pieces->part_header_size;
    return is_linked && group->part_header_size >= PART_HEADER_LEAST &&
           group->part_header_size <= most;
}

/*
 * Whether a group that adds up may still lack a last piece of a few bytes. Without links nothing
 * rules that out: the part headers may be larger than they now seem.
 */
static bool may_go_on(const struct pieces *pieces, const struct group *group)
{
    const struct piece *last = group_last(group);

    return group->is_order_assumed && last != group->message && last->has_part_header &&
           group->part_header_size != pieces->part_header_size && last->len >= group->head->len;
}

static bool adds_up(struct pieces *pieces, struct group *group, uint64_t *wanted)
{
    const size_t linked = put_in_order(pieces, group, wanted);

    group->is_order_assumed = linked < group->count;
    /* A link that leads nowhere is overlooked only while it is not known that links are slots. */
    if (*wanted && (linked > 1 || (pieces->log_links && group->part_headers)))
        return false;
    return sizes_agree(pieces, group, !group->is_order_assumed);
}

static void learn_part_header_size(struct pieces *pieces, const struct group *group)
{
    if (pieces->part_header_size && pieces->part_header_size != group->part_header_size)
        warning(&(struct place){.pos = group_last(group)->pos},
                "the lengths make a part's header %zu bytes here and %zu before: check this "
                "payload, and set PartHeaderSize in a layout file, see mqlog-layout(5)",
                group->part_header_size, pieces->part_header_size);
    pieces->part_header_size = group->part_header_size;
}

static void try_to_settle(struct pieces *pieces, struct group *group)
{
    uint64_t wanted = 0;

    group->is_whole = false;
    /* Following links is only worth it with enough bytes, or with parts elsewhere to take in. */
    if (!group->message ||
        (group->len < group->total && (pieces->open_count == 1 || group->xid.len)))
        return;
    while (!adds_up(pieces, group, &wanted))
        if (!(wanted && adopt_parts(pieces, group, wanted)) &&
            !(group_last(group) == group->message && adopt_parts(pieces, group, 0)))
            return;
    group->is_whole = true;
    if (may_go_on(pieces, group))
        return;
    pieces->log_links |= group->count > 1 && !group->is_order_assumed;
    if (group->part_headers)
        learn_part_header_size(pieces, group);
    settle(pieces, group);
}

static void read_head(const struct pieces *pieces, struct group *group, struct piece *piece,
                      struct span data)
{
    struct stored stored;

    group->head = piece;
    if (!stored_read(&stored, span_first(data, piece->intact), pieces->layout, pieces->order)) {
        group->total = stored_size(&stored);
        piece->next_slot = stored.next_piece;
    }
}

struct piece *pieces_add(struct pieces *pieces, const struct row *row, struct span data)
{
    struct piece *piece = memory_resize(NULL, sizeof *piece);
    struct part_header part = {0};

    *piece = (struct piece){.serial = pieces->added++,
                            .pos = row->pos,
                            .prev = row_number(row, ATTR_PREV),
                            .slot = span_u64_or(row->col[COL_SLOT], NO_SLOT),
                            .offset = pieces->store.end,
                            .len = data.len,
                            .intact = data.len,
                            .has_part_header = part_header_read(&part, data)};
    piece->next_slot = part.next_piece;
    if (row_has(row, ATTR_INTACT))
        piece->intact = smaller((size_t)row_number(row, ATTR_INTACT), data.len);
    list_append(&pieces->stored, &piece->in_store);
    pieces->store.memory_limit = 6 * MIB;
    spool_add(&pieces->store, data);

    struct group *group = group_for(pieces, row, piece);

    if (!group)
        group = new_group(pieces, row);
    list_remove(&pieces->open, &group->in_open);
    list_append(&pieces->open, &group->in_open);
    join_group(group, piece);
    if (row->op == OP_PUT)
        group->message = piece;
    if (stored_starts(data) && (!group->head || row->op == OP_PUT))
        read_head(pieces, group, piece, data);
    if (group->error.len == 0)
        buf_set(&group->error, row_attr(row, ATTR_ERROR));
    try_to_settle(pieces, group);
    /* If the message's header is unreadable, no later piece can make its sizes add up. */
    const bool has_no_known_size =
        group->message && group->total == 0 && (group->head || !piece->has_part_header);

    if (!group->is_settled &&
        (has_no_known_size || group->count >= PIECE_LIMIT || group->len > MESSAGE_LIMIT + MIB))
        settle(pieces, group);
    return piece;
}

static bool is_ended_by(const struct group *group, const struct row *row)
{
    const uint64_t last = group_last(group)->pos;

    return !row || (row_is_log_record(row) && (row->pos <= last || row->pos - last > PATIENCE));
}

void pieces_pass(struct pieces *pieces, const struct row *row)
{
    struct group *group;
    size_t steps = 0;

    while ((group = OWNER(pieces->open.first, struct group, in_open)) && is_ended_by(group, row))
        settle(pieces, group);
    if (!group || !row)
        return;
    if (row->op == OP_START || row->op == OP_PREPARE || row->op == OP_COMMIT ||
        row->op == OP_ROLLBACK || row->op == OP_END) {
        if ((group = group_of_xid(pieces, row->col[COL_XID])))
            settle(pieces, group);
    } else if (row->op != OP_PUT && row->op != OP_PUTPART &&
               (group = group_of_xid(pieces, row->col[COL_XID]))) {
        group->chain_end = row->pos;
    }
    if (row->op == OP_GET) {
        const uint64_t slot = span_u64_or(row->col[COL_SLOT], 0);

        for (group = NULL;
             (group = earlier_on_queue(pieces, group, row->col[COL_QUEUE], &steps));) {
            if (group->message && group->message->slot == slot) {
                settle(pieces, group);
                return;
            }
        }
    }
}

void pieces_assemble(struct pieces *pieces, struct group *group, struct buf *image)
{
    const bool size_is_given = pieces->layout->item[LAYOUT_PART_HEADER_SIZE] > 0;
    const size_t header_size = group->is_whole ? group->part_header_size : PART_HEADER_LEAST;
    uint64_t wanted;

    put_in_order(pieces, group, &wanted);
    buf_room(buf_clear(image), group->len);
    for (size_t i = 0; i < pieces->ordered.count; i++) {
        const struct piece *piece = pieces->ordered.items[i];
        const bool is_head = i == 0 && group->head;
        const bool has_header = !is_head && (piece->has_part_header || size_is_given);
        const size_t skip = has_header ? smaller(header_size, piece->len) : 0;

        spool_copy(&pieces->store, piece->offset + skip, image->ptr + image->len,
                   piece->len - skip);
        image->len += piece->len - skip;
    }
}

void pieces_drop(struct pieces *pieces, struct group *group)
{
    for (struct piece *piece = group_first(group), *next; piece; piece = next) {
        next = OWNER(piece->in_group.next, struct piece, in_group);
        list_remove(&pieces->stored, &piece->in_store);
        free(piece);
    }
    free_group(group);
    const struct piece *oldest = OWNER(pieces->stored.first, struct piece, in_store);

    spool_release(&pieces->store, oldest ? oldest->offset : pieces->store.end);
}

void pieces_free(struct pieces *pieces)
{
    spool_free(&pieces->store);
    map_free(&pieces->by_xid);
    free(pieces->ordered.items);
}
