/* Takes a line of a dump apart into its labelled fields, however its dots and blanks were saved. */
#ifndef MQLOG_INPUT_FIELDS_H
#define MQLOG_INPUT_FIELDS_H

#include "base/span.h"

enum label {
    LABEL_HLG,
    LABEL_TIME,
    LABEL_TYPE,
    LABEL_XTRANID,
    LABEL_XID,
    LABEL_GTRID,
    LABEL_BQUAL,
    LABEL_QUEUE,
    LABEL_QID,
    LABEL_PREV,
    LABEL_SLOT,
    LABEL_DATA_LENGTH,
    LABEL_TRAN_COUNT,
    LABEL_FIRST_LSN,
    LABEL_LAST_LSN,
    LABEL_KEPT,    /* goes into attrs as it is */
    LABEL_IGNORED, /* says nothing that the stream needs */
    LABEL_UNKNOWN
};

struct field {
    enum label label;
    struct span name, value; /* the name is empty if the line has no label */
};

/* Takes the next field from a trimmed line, which must not be empty. */
struct field field_take(struct span *line);

/* Whether a trimmed line is empty, or only underlines a heading. */
bool line_is_decoration(struct span line);

#endif
