/* What the files of the model call in each other. Its users need only model/model.h. */
#ifndef MQLOG_MODEL_PARTS_H
#define MQLOG_MODEL_PARTS_H

#include "model/model.h"

/* Calls a function of the watcher, if it has that one. */
#define TELL(model, event, ...)                                                                    \
    ((model)->watcher.event ? (model)->watcher.event((model)->watcher.context, __VA_ARGS__)        \
                            : (void)0)

/* A put holds at least a message descriptor. */
enum { SMALLEST_PUT = LSN_SMALLEST_RECORD + 364 };

/* unseen.c: log that is missing or not understood. */
void unseen_add(struct blind_spots *blind, uint64_t bytes, uint64_t pos, enum why why);
void unseen_look_for_hole(struct model *model, struct step *step);
void unseen_weigh_record(struct model *model, struct step *step);

/*
 * For a record which shows that another is missing since `pos`. If the log has jumped to a new
 * extent since then, takes the latest jump for a hole and returns true. See log/holes.h for jumps.
 */
bool unseen_blame_jump(struct model *model, struct step *step, uint64_t pos);

/* Whether a record of an unknown type may have cleared the stay's queue since it was last seen. */
bool unseen_may_have_cleared(const struct model *model, const struct stay *stay);

/* A message has been on the queue from `since` until now, so no record between has cleared it. */
void unseen_note_survivor(struct model *model, const struct queue *queue, uint64_t since);

/* joins.c: signs that MapIndex is read wrongly. */
void joins_note_displaced(struct model *model, struct queue *queue);
void joins_note_emptied(const struct model *model, struct queue *queue, uint32_t slot);
void joins_note_stray(struct model *model, struct step *step);

/*
 * copies.c: puts that are, or may be, compaction copies.
 *
 * The stay that the put in `step` is surely a copy of, or else NULL.
 */
struct stay *copies_find_original(struct model *model, struct step *step);

/* Why a put since the stay was last seen may have been its copy. WHY_NONE if none can have been. */
enum why copies_doubt(const struct model *model, const struct stay *stay);

/* For a stay that has left its slot with no get. True if that shows which put was its copy. */
bool copies_note_slot_reused(struct model *model, const struct stay *stay);

/* parking.c: where stays are kept. A new one is zeroed. */
struct stay *parking_new_stay(struct model *model);
void parking_free_stay(struct model *model, struct stay *stay);
struct stay *parking_fetch(struct model *model, struct ticket *ticket);
void parking_make_room(struct model *model);
void parking_free(struct parking *parking);

/* The ticket's stay. If that was parked, it is fetched and `ticket` is freed. */
static inline struct stay *stay_of(struct model *model, struct ticket *ticket)
{
    return ticket->place ? parking_fetch(model, ticket) : OWNER(ticket, struct stay, ticket);
}

/* `link` is in a queue's list of stays. */
static inline struct stay *stay_at(struct model *model, struct link *link)
{
    return stay_of(model, OWNER(link, struct ticket, in_queue));
}

/* slots.c: finding stays. */
struct stay *slots_find(struct model *model, const struct queue *queue, uint32_t slot);
uint64_t slots_identity(const struct stay *stay);
void slots_insert(struct model *model, struct stay *stay, uint32_t slot);
void slots_remove(struct model *model, struct stay *stay);
void slots_hand_over(const struct stay *stay, const struct ticket *from, struct ticket *to);

/* stays.c: what puts, gets and purges do. */
void stay_describe(struct stay *stay, const struct step *step);
struct stay *stay_begin(struct model *model, struct step *step, uint64_t put_pos);
void stay_move(struct model *model, struct step *step, struct stay *stay);
void stay_doubt(struct stay *stay, enum why why);
void stays_put(struct model *model, struct step *step);
void stays_get(struct model *model, struct step *step);
void stays_undo(struct model *model, const struct step *step);
void stays_add_from_file(struct model *model, struct step *step);
void stays_purge(struct model *model, struct queue *queue);
void stays_end_operation(struct model *model, const struct operation *operation,
                         enum outcome outcome, const struct transaction *txn);
void stays_finish(struct model *model, enum why why);

/* transactions.c: which transaction a record belongs to, and how each ends. */
void transactions_enter(struct model *model, struct step *step);
void transactions_apply(struct model *model, struct transaction *txn, enum op op);
void transactions_read_table(struct model *model, const struct row_facts *facts);
void transactions_finish(struct model *model, enum why why);
struct transaction *transactions_restore(struct model *model, struct span xid,
                                         struct transaction saved);

/*
 * earlier.c: what an earlier run of mqlog-txn found. The functions that return a bool return false
 * where that run does not settle the matter, and the model must decide.
 */
bool earlier_tells_transaction(const struct transaction *txn, const struct row_facts *facts,
                               bool *continues);
void earlier_corrects_outcome(const struct model *model, struct transaction *txn);
void earlier_corrects_original(struct model *model, struct step *step, struct stay **original);
bool earlier_corrects_message(struct model *model, struct step *step, struct stay **stay);
void earlier_note_stay(struct model *model, struct stay *stay, const struct row_facts *facts);
void earlier_hand_over(struct model *model, const struct stay *stay, struct ticket *to);
void earlier_forget_stay(struct model *model, const struct stay *stay);
void earlier_recall_counts(struct model *model, const struct row_facts *facts);

#endif
