/*
 * Rebuilds each queue's status as MQ counts it: an uncommitted put is in the depth, an uncommitted
 * get is out of it, both are in `uncom`, and a message ages until its get commits.
 *
 * A queue holds two kinds of message. A resident was put within the dump, so its age is known. An
 * older message was there before the dump began, and is only counted; see depth/older.h.
 */
#ifndef MQLOG_DEPTH_STATUS_H
#define MQLOG_DEPTH_STATUS_H

#include "model/model.h"
#include "stream/period.h"

struct resident;

struct queue_status {
    struct span name;
    int64_t curdepth, uncom;
    uint64_t puts, gets, rollbacks;
    int64_t peak, greatest_age;
    int64_t hidden;       /* how long the depth was 0 while a message still aged */
    bool has_start;       /* the user gave its depth at the start */
    bool has_exact_start; /* and the log does not show that there were more */
    void *chart;          /* for the caller */

    int64_t older, older_held;     /* messages from before the dump: free, and held by a get */
    ARRAY(struct resident *) heap; /* a binary heap, with the oldest resident on top */
    uint64_t purged_at;            /* the pos of its latest purge */
    moment changed;                /* the time up to which the figures have been worked out */
    bool is_touched;               /* the row at hand has changed it */

    /* Why the figures are not known. Most doubt ends when the queue is next seen to be empty. */
    enum why why, first_why;
    bool lasts_until_purge;
    const struct model *model;
    const struct queue *queue;   /* that of its latest put or get, if any */
    struct unseen accounted_for; /* model_unseen when `why` was last brought up to date */
};

/* Called before and after each change, with `depth->pos` and `depth->now` at the record. */
struct depth_watcher {
    void (*time_passes)(void *context, moment to);
    void (*will_change)(void *context, struct queue_status *queue);
    void (*has_changed)(void *context, struct queue_status *queue);
    void *context;
};

/* Zero it, and call depth_open. */
struct depth {
    struct map chosen;    /* a queue set */
    struct period window; /* the watcher and the totals see only this part of the log */
    struct depth_watcher watcher;
    enum { WINDOW_AHEAD, WINDOW_OPEN, WINDOW_PASSED } phase;
    uint64_t row_pos, pos; /* of the last row; `pos` is 0 unless that is an LSN */
    moment now;            /* the latest time so far; for an estimate, the earliest it can be */

    struct map queues; /* those with messages at the start, then the others in the order met */
    struct map names;  /* holds those that several queues share */
    struct streams streams;
    struct model *models, *model; /* one for each log, and the one at work */
    ARRAY(struct queue_status *) touched;
    bool saw_unnamed_queue;
    uint64_t estimates;
    enum why why; /* why the input may not reach the end of the dump; set by depth_finish */
};

void depth_open(struct depth *depth);
void depth_set_start(struct depth *depth, struct span queue, int64_t messages);

/* Give the rows to `streams` first. False, with a failure reported, unless they are of one log. */
MUST_CHECK bool depth_replay(struct depth *depth);

/* Brings the figures up to the end of the dump, and warns of what weakens them. */
void depth_finish(struct depth *depth);
void depth_free(struct depth *depth);

/* Why the queue's figures are not known now, if they are not. */
enum why queue_doubt(const struct queue_status *queue);

/* The age of the oldest message at a time. Negative where that is not known. */
int64_t queue_age(const struct queue_status *queue, moment at);

static inline bool queue_is_vacant(const struct queue_status *queue)
{
    return queue->heap.count == 0 && queue->older == 0 && queue->older_held == 0;
}

#endif
