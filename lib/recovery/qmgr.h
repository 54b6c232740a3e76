/*
 * What is known of the log of each distributed queue manager. A log only moves forward, so facts
 * can be added in any order: the newest stands.
 */
#ifndef MQLOG_RECOVERY_QMGR_H
#define MQLOG_RECOVERY_QMGR_H

#include "base/map.h"
#include "base/memory.h"
#include "base/moment.h"
#include "recovery/extent.h"

enum log_mark { MARK_CURRENT, MARK_RESTART, MARK_MEDIA, MARK_COUNT };

struct extent_mention {
    extent number; /* or NO_EXTENT */
    moment when;   /* UTC, or NO_MOMENT */
};

/* An error log's report that an extent or a media image cannot be read. */
struct log_trouble {
    unsigned amq;
    extent number; /* or NO_EXTENT */
    bool media_only;
};

struct qmgr {
    struct span name; /* empty for facts that do not say whose they are */
    struct extent_mention marks[MARK_COUNT];
    uint64_t megabytes[MARK_COUNT]; /* RECSZ and MEDIASZ, or 0 */
    uint64_t extent_kilobytes;      /* or 0 */
    bool circular;
    uint64_t damaged_line; /* or 0 */
    struct map queues;     /* name to the extent of its MEDIALOG */
    ARRAY(struct log_trouble) troubles;
};

/* `qmgrs` maps names to struct qmgr. */
struct qmgr *qmgr_obtain(struct map *qmgrs, struct span name);
void qmgrs_free(struct map *qmgrs);

/* Gives the facts that have no name to the one queue manager that has, if there is just one. */
void qmgrs_settle(struct map *qmgrs);

void qmgr_mark(struct qmgr *qmgr, enum log_mark mark, struct extent_mention sighting);
void qmgr_add_queue(struct qmgr *qmgr, struct span queue, extent needs);

#endif
