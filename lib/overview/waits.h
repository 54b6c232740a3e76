/*
 * Finds the backlogs of one queue: the runs of messages that waited far longer than usual.
 * overview/stalls.c says which of those are stalls.
 *
 * Zero it. Give it the queue's messages in order of arrival twice: to waits_learn and then, after
 * waits_settle, to waits_add. Then call waits_finish.
 */
#ifndef MQLOG_OVERVIEW_WAITS_H
#define MQLOG_OVERVIEW_WAITS_H

#include "overview/gauge.h"
#include "overview/sample.h"

enum wait_end { WAIT_GOT, WAIT_EXPIRED, WAIT_PURGED, WAIT_GOES_ON };

/* Where times are estimates, these give the shortest wait that is possible. */
struct wait {
    moment ready; /* when its put had committed */
    moment got;   /* when it left the queue, or else the end of the log */
    enum wait_end end;
};

struct late_run {
    moment from, until; /* the first message was ready, and the last was got */
    moment first_got;
    uint64_t count, depth;
    uint64_t waiting; /* of `count`, those that were never got */
    moment waiting_from;
    bool is_first;      /* no message was prompt before it */
    bool is_partial;    /* a message in it or next to it has an unknown fate */
    bool was_purged;    /* that is how its last message left */
    double rate_before; /* of prompt messages, some minutes earlier */

    /* The message that waited longest, and how many of the run had come by then, with it. */
    struct wait worst;
    uint64_t count_to_worst;
};

/* Rates are in messages a microsecond. */
struct waits {
    int64_t late;              /* a longer wait is late; 0 if the queue can have no backlog */
    struct sample prompt;      /* the waits that were not late */
    uint64_t most_passed_over; /* the most in a row that waited while later ones were got */
    ARRAY(struct late_run) runs;

    struct sample sample;
    moment sampled_until;
    int64_t longest;
    struct late_run run;
    bool follows_unknown; /* a fate was unknown since the last prompt message */
    int64_t period;       /* of five minutes, that the latest prompt message was in */
    uint64_t recent[3];   /* how many there were in it, and in the two before */
};

void waits_learn(struct waits *waits, struct wait wait);

/* False if the queue can have no backlog. */
bool waits_settle(struct waits *waits);

/* `depth` is the queue's, with this message. */
void waits_add(struct waits *waits, struct wait wait, uint64_t depth);
void waits_add_unknown(struct waits *waits); /* a message whose fate is not known */
void waits_finish(struct waits *waits);
void waits_free(struct waits *waits);

static inline int64_t wait_length(struct wait wait)
{
    return wait.got > wait.ready ? wait.got - wait.ready : 0;
}

#endif
