/*
 * The messages that are on queues, by slot (MapIndex), so that a get can be given the ids of the
 * message it took. A message costs under 256 bytes while it is there, and nothing afterwards.
 */
#ifndef MQLOG_TXN_SLOTS_H
#define MQLOG_TXN_SLOTS_H

#include "base/map.h"
#include "mq/descriptor.h"

#define NO_BODY_LENGTH UINT32_MAX

/* What a compaction copy has in common with its original. It is compared as bytes. */
struct identity {
    char msgid[ID_SIZE], correlid[ID_SIZE], groupid[ID_SIZE];
    moment put_time, arrival;
};

struct slot_queue {
    struct list messages;
    bool is_named;
};

struct queued {
    struct hash_node by_slot, by_identity;
    struct link in_queue;
    struct slot_queue *queue; /* NULL once it has left */
    struct identity identity;
    uint64_t put_pos;
    uint32_t slot, length;
    uint32_t gaps;  /* how many the log had had when it was last put or moved */
    uint32_t holds; /* open transactions that have put or got it; it outlives them */
    bool is_being_got, has_moved;
};

/* All zeros is empty. */
struct slots {
    struct map queues, queue_names;
    struct hash_index by_slot, by_identity;
};

/* The row's queue, under its name or its Qid. NULL if the row has none. */
struct slot_queue *slots_queue(struct slots *slots, const struct row *row);

struct queued *slots_find(const struct slots *slots, const struct slot_queue *queue, uint32_t slot);

/* Reads a PUT row into `message`, which is not yet on any queue. */
void queued_read(struct queued *message, const struct row *row);

/* The message on `queue` that `copy` repeats, or NULL. */
struct queued *slots_find_original(const struct slots *slots, const struct slot_queue *queue,
                                   const struct queued *copy);

/* For both, the slot must be free. */
struct queued *slots_put(struct slots *slots, struct slot_queue *queue, uint32_t slot,
                         const struct queued *message);
void slots_move(struct slots *slots, struct queued *message, uint32_t slot);

void slots_remove(struct slots *slots, struct queued *message);
void slots_purge(struct slots *slots, struct slot_queue *queue);

/* Ends a hold. With `leaves`, the message also leaves its queue. */
void slots_release(struct slots *slots, struct queued *message, bool leaves);
void slots_free(struct slots *slots);

#endif
