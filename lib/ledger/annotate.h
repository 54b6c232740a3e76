/*
 * Writes on rows what the model and the clock have found, and makes the rows that end a stream.
 * Nothing else does, so mqlog-txn and the reports agree byte for byte.
 *
 * For each record call annotate_step, annotate_time and annotate_outcome, in that order.
 */
#ifndef MQLOG_LEDGER_ANNOTATE_H
#define MQLOG_LEDGER_ANNOTATE_H

#include "log/clock.h"
#include "model/model.h"

/* Room for the columns that the row is to point at. */
struct row_texts {
    char ids[3][2 * ID_SIZE];
    struct number_text pos, txn, length;
    struct moment_text time;
};

/* What a step says of its row, in a form that can wait in a spool. */
struct annotation {
    const struct queue *queue;
    uint64_t txn, gap, displaced, puts, gets;
    uint64_t put_pos; /* of the message that a get took or a copy moved; 0 if there is none */
    struct message_ids ids;
    uint32_t length;
    bool is_first;   /* the log's first record, before which the model cannot see a gap */
    bool has_counts; /* the row gets `puts` and `gets` */
    bool is_unsure;  /* the get may have taken some other message */
    bool is_trusted; /* the row is from a selection, and keeps what mqlog-txn wrote on it */
};

void annotation_of(struct annotation *found, const struct step *step);
void annotate_step(struct row *row, struct row_texts *texts, const struct annotation *found);

/* `timing` is from the clock if `is_from_clock`, and otherwise from timing_of. */
void annotate_time(struct row *row, struct row_texts *texts, const struct timing *timing,
                   bool is_from_clock);
void annotate_outcome(struct row *row, enum outcome outcome, enum why why);

/* Gives a row that has only a Qid the name of its queue, if that is known. */
void annotate_queue(struct row *row, const struct queue *queue);

/* Whether the transaction gets an INFLIGHT row, once its model has finished. */
static inline bool is_left_open(const struct transaction *txn)
{
    return txn->has_records && outcome_is_pending(txn->outcome);
}

void make_inflight_row(struct row *row, struct row_texts *texts, uint64_t pos, struct span qmgr,
                       const struct transaction *txn);

/* `why` says why the stream may not reach the end of the dump. */
void make_total_row(struct row *row, struct row_texts *texts, uint64_t pos, struct span qmgr,
                    uint64_t rows, enum why why, const struct model *model);

#endif
