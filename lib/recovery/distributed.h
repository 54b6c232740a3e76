/*
 * Gathers what is said of distributed queue managers, and judges whether their extents are there.
 * errorlog.c reads error logs as text or JSON: the texts are translated, so ids, header fields and
 * the shape of names come first. mqsc.c reads DISPLAY QMSTATUS, QSTATUS, QMGR and QLOCAL.
 *
 * Give each reader each line, and finish it. Then call qmgrs_settle and linear_judge.
 */
#ifndef MQLOG_RECOVERY_DISTRIBUTED_H
#define MQLOG_RECOVERY_DISTRIBUTED_H

#include "recovery/finding.h"
#include "recovery/inventory.h"

enum log_fact_kind {
    /* From a display. The first three are the marks. */
    FACT_CURRENT,
    FACT_RESTART,
    FACT_MEDIA,
    FACT_QUEUE, /* the MEDIALOG of the queue `text` */
    FACT_EXTENT_SIZE,
    FACT_PATH,
    FACT_NO_IMAGES,
    /* From an error log. */
    FACT_LOGGED_RESTART,
    FACT_LOGGED_MEDIA,
    FACT_STARTED,
    FACT_ERROR,
    /* From either. */
    FACT_CIRCULAR,
    FACT_DAMAGE,
    FACT_KINDS
};

enum { MARK_COUNT = FACT_MEDIA + 1, QMGR_NAME_SIZE = 49 };
enum { AMQ_EXTENT_CORRUPT = 6762, AMQ_EXTENT_UNOPENED = 6767 };
enum { AMQ_NO_IMAGE = 7042, AMQ_OBJECT_DAMAGED = 7472 };

struct log_fact {
    enum log_fact_kind kind;
    extent number;  /* or NO_EXTENT */
    extent current; /* a displayed mark's CURRLOG, or NO_EXTENT */
    uint64_t bytes; /* LOGEXTSZ, RECSZ or MEDIASZ; or 0 */
    unsigned amq;
    moment when; /* of an error log's entry, or NO_MOMENT */
    struct span text;
    struct place place;
};

struct qmgr {
    ARRAY(struct log_fact) facts;
    struct map texts;
};

/* `qmgrs` maps names to struct qmgr. Facts that do not say whose they are have the empty name. */
struct qmgr *qmgr_obtain(struct map *qmgrs, struct span name);
void qmgr_add(struct qmgr *qmgr, struct log_fact fact);
void qmgrs_free(struct map *qmgrs);

/* Gives the facts that have no name to the one queue manager that has, if there is just one. */
void qmgrs_settle(struct map *qmgrs);

struct errorlog_header {
    char qmgr[QMGR_NAME_SIZE];
    extent inserted;
    moment when;
};

#define NO_HEADER ((struct errorlog_header){.inserted = NO_EXTENT, .when = NO_MOMENT})

/* Set `qmgrs`, set `header` to NO_HEADER, and zero the rest. */
struct errorlog {
    struct map *qmgrs;
    struct errorlog_header header;
    unsigned amq; /* of the message being joined, or 0 */
    bool is_error;
    struct buf text;
    struct place place;
    bool has_messages;
};

/* True if the line is JSON, and so of no other reader. */
bool errorlog_take(struct errorlog *log, struct span line, const struct place *place);
void errorlog_finish(struct errorlog *log);

/* Set `qmgrs`, and zero the rest. */
struct mqsc {
    struct map *qmgrs;
    char session[QMGR_NAME_SIZE]; /* the queue manager that runmqsc is connected to */
    char queue[QMGR_NAME_SIZE];   /* the one on display, if any */
    struct qmgr display;          /* what has been shown for the object so far */
    bool is_named;                /* the object has had its QMNAME or QUEUE */
    bool is_of_zos;               /* the caller sets this at output from z/OS */
    bool has_displays;
};

void mqsc_take(struct mqsc *reader, struct span line, const struct place *place);
void mqsc_finish(struct mqsc *reader);

/* Adds a `restart` and a `media` row for each queue manager. */
void linear_judge(const struct map *qmgrs, const struct inventory *inventory,
                  finding_list *findings);

#endif
