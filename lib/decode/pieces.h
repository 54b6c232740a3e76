/*
 * Gathers the pieces of long messages. MQ logs a long message as one Put Message record and several
 * Put Part records, and each of those is a piece. The Put Message record may come before or after
 * its parts, with any other records between. Bytes wait in a spool.
 *
 * A group is the pieces that seem to be of one message, and has nothing to do with MQ's message
 * groups. Its head is the piece that starts with the stored message's header. Two things can tie
 * pieces together: the chain of PrevLSNs, and links, by which a piece names the slot of the next.
 *
 * A group is settled once it is whole, or can no longer become so. Then pieces_assemble gives its
 * bytes, and pieces_drop ends it.
 */
#ifndef MQLOG_DECODE_PIECES_H
#define MQLOG_DECODE_PIECES_H

#include "base/map.h"
#include "base/spool.h"
#include "mq/stored.h"

#define NO_SLOT UINT64_MAX

struct piece {
    struct group *group;
    struct link in_group, in_store;
    uint64_t serial; /* the order of coming, which in a damaged dump is not that of `pos` */
    uint64_t pos, prev, slot;
    uint64_t offset; /* of its bytes in the spool */
    size_t len;
    size_t intact; /* how many of them are beyond doubt */
    uint32_t next_slot;
    bool has_part_header;
    bool is_placed; /* while the order is being worked out */
};

struct group {
    struct list pieces; /* in log order */
    size_t count, len, part_headers;
    uint64_t logged;       /* the lrecsize of the pieces that the decoder has passed */
    struct piece *head;    /* the one that starts with AQRH */
    struct piece *message; /* the Put Message record */
    size_t total;          /* the size that the head claims; 0 if it cannot be read */
    struct buf queue, xid;
    struct buf error;   /* escaped */
    uint64_t chain_end; /* the last record of its transaction, or its last piece */
    bool is_whole;      /* the pieces add up; until it is settled, another could still come */
    bool is_settled;
    bool is_order_assumed; /* links do not place every piece, so log order is taken */
    size_t part_header_size;
    struct link in_open;
};

/* Set `layout` and `order`, and zero the rest. */
struct pieces {
    const struct layout *layout;
    enum byte_order order;

    struct spool store;
    struct list stored; /* every piece, in log order */
    struct list open;   /* the groups not settled, the longest idle first */
    size_t open_count;
    uint64_t added;
    struct map by_xid;       /* of those, the ones in syncpoint */
    bool log_chains;         /* PrevLSN has been seen to link pieces outside syncpoint */
    bool log_links;          /* pieces have been seen to name each other's slots */
    size_t part_header_size; /* that of the last whole message */
    ARRAY(struct piece *) ordered;
};

/* Whether the row may go on a message that is being gathered. */
bool pieces_expect(const struct pieces *pieces, const struct row *row);

struct piece *pieces_add(struct pieces *pieces, const struct row *row, struct span data);

/* Gives up on the groups that this row shows will never be whole. NULL is the end of the input. */
void pieces_pass(struct pieces *pieces, const struct row *row);

static inline struct piece *group_first(const struct group *group)
{
    return OWNER(group->pieces.first, struct piece, in_group);
}

static inline struct piece *group_last(const struct group *group)
{
    return OWNER(group->pieces.last, struct piece, in_group);
}

/* Replaces the buffer's content with the stored message, or with what there is of it. */
void pieces_assemble(struct pieces *pieces, struct group *group, struct buf *image);
void pieces_drop(struct pieces *pieces, struct group *group);
void pieces_free(struct pieces *pieces);

#endif
