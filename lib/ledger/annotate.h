/* Writes on a row what the model has worked out for it. */
#ifndef MQLOG_LEDGER_ANNOTATE_H
#define MQLOG_LEDGER_ANNOTATE_H

#include "model/queues.h"

/* Room for the columns that the row is to point at. */
struct row_texts {
    char ids[3][2 * ID_SIZE];
    struct number_text txn, length;
};

/* Gives a row that has only a Qid the name of its queue, if that is known. */
void annotate_queue(struct row *row, const struct queue *queue);
void annotate_outcome(struct row *row, enum outcome outcome, enum why why);

/* Gives a get or a compaction copy the put of its message, and a get its ids and length. */
void annotate_message(struct row *row, struct row_texts *texts, uint64_t put_pos,
                      const struct message_ids *ids, uint32_t length);

#endif
