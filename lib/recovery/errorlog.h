/*
 * Reads the entries of a distributed queue manager's error log that bear on recovery. The texts
 * are translated, so only ids, header fields and the shape of names are relied on.
 *
 * Call errorlog_start, errorlog_take for each line, then errorlog_finish.
 */
#ifndef MQLOG_RECOVERY_ERRORLOG_H
#define MQLOG_RECOVERY_ERRORLOG_H

#include "base/notice.h"
#include "recovery/qmgr.h"

enum { QMGR_NAME_SIZE = 49 };

struct errorlog_header {
    char qmgr[QMGR_NAME_SIZE], insert[QMGR_NAME_SIZE];
    extent inserted;
    moment when;
};

struct errorlog {
    struct map *qmgrs;
    struct errorlog_header header;
    unsigned amq; /* of the message being joined, or 0 */
    unsigned lines;
    struct buf text;
    struct place place;
    bool has_messages;
};

void errorlog_start(struct errorlog *log, struct map *qmgrs);
void errorlog_take(struct errorlog *log, struct span line, const struct place *place);
void errorlog_finish(struct errorlog *log);

#endif
