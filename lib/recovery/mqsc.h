/*
 * Reads what runmqsc prints for DISPLAY QMSTATUS and DISPLAY QSTATUS.
 *
 * Set `qmgrs` and zero the rest, call mqsc_take for each line, then mqsc_finish.
 */
#ifndef MQLOG_RECOVERY_MQSC_H
#define MQLOG_RECOVERY_MQSC_H

#include "recovery/errorlog.h"

/* What is shown for one queue manager or queue. */
struct mqsc_display {
    char qmgr[QMGR_NAME_SIZE], queue[QMGR_NAME_SIZE];
    bool is_qmstatus;
    bool shown[MARK_COUNT];
    extent marks[MARK_COUNT]; /* NO_EXTENT where shown blank */
    uint64_t megabytes[MARK_COUNT], extent_kilobytes;
    bool circular, linear;
    uint64_t damaged_line;
};

struct mqsc {
    struct map *qmgrs;
    char session[QMGR_NAME_SIZE]; /* the queue manager that runmqsc is connected to */
    struct mqsc_display display;
    struct place place; /* of the display's last value */
    bool has_displays;
};

void mqsc_take(struct mqsc *reader, struct span line, const struct place *place);
void mqsc_finish(struct mqsc *reader);

#endif
