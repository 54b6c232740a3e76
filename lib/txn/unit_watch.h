/*
 * Watches a model, and gathers what the model does not keep of each unit of work: its times, queues
 * and bytes. A unit of work is MQ's name for what the model calls a transaction.
 */
#ifndef MQLOG_TXN_UNIT_WATCH_H
#define MQLOG_TXN_UNIT_WATCH_H

#include "model/model.h"

struct unit {
    struct span xid;  /* empty for a put or get outside syncpoint */
    uint64_t bytes;   /* of the messages that it put and got */
    uint64_t written; /* bytes of log in its own records */
    struct window began, last_time;
    bool is_estimated;
    struct buf putter; /* the note of its first put, made by stay_note_sender */
    struct map queues; /* by name, in the order met */
    const struct queue *first_queue;
};

/* Set the first three members. */
struct unit_watch {
    void (*ends)(void *context, const struct transaction *txn, const struct unit *unit);
    void *context;
    bool takes_lone_operations; /* a put or get outside syncpoint is a unit of its own */

    const struct log *log;
    struct window first_time, now;
};

/* Gives the watcher for a run of that log. It takes each transaction's `view`. */
struct model_watcher unit_watch_start(struct unit_watch *watch, const struct log *log);

/* ATTR_APPL or ATTR_USER. Empty for a unit that put nothing. */
static inline struct span unit_putter(const struct unit *unit, enum attr attr)
{
    return attrs_find(buf_span(&unit->putter), attr_keys[attr]);
}

#endif
