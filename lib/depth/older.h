/*
 * Counts older messages: those that a log shows to have been on each queue before its first record.
 */
#ifndef MQLOG_DEPTH_OLDER_H
#define MQLOG_DEPTH_OLDER_H

#include "model/model.h"

/* `queue` is good only during the call. */
typedef void older_found(void *context, const struct queue *queue, int64_t messages);

/* Runs the whole log, calls `found` for each queue that had any, and starts the model again. */
void older_count(struct model *model, struct streams *streams, struct log *log, older_found *found,
                 void *context);

#endif
