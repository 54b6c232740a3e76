/* Rewrites decoded rows so that they hold only what mask/list.h allows. No row is lost or added. */
#ifndef MQLOG_MASK_MASKER_H
#define MQLOG_MASK_MASKER_H

#include "base/map.h"
#include "mask/pseudonyms.h"
#include "stream/row.h"

/* Set the first two members, and zero the rest. */
struct masker {
    struct hmac key;
    bool keeps_objects; /* the names of queues and queue managers */

    struct row_consumer out;
    struct map rules;  /* by key */
    struct map recent; /* the pseudonyms of names, which come again and again */
    struct row row;
    struct buf cells[COLUMN_COUNT], bytes, label;
};

/* The rows given to the consumer must be as row_parse leaves them, with every column escaped. */
struct row_consumer masker_open(struct masker *masker, struct row_consumer out);
void masker_free(struct masker *masker);

#endif
