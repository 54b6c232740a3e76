/* Builds MQ headers and stored properties for constructed messages. */
#ifndef MQLOG_TESTS_SUPPORT_HEADERS_H
#define MQLOG_TESTS_SUPPORT_HEADERS_H

#include "support/dumptext.h"

/* What describes some bytes. */
struct content_labels {
    const char *format;
    int32_t encoding, ccsid;
};

/*
 * Puts a header in front of `body`, and changes `labels` to describe it. `spec` is one of
 * dlh:REASON:QUEUE:QMGR, xqh:QUEUE:QMGR:ID, rfh2:XML, rfh2wide:XML, rfh:TEXT, mde:ID, cih:TRAN,
 * iih:LTERM, wih:SERVICE, dh and rmh:TYPE. A leading "z" makes it big-endian EBCDIC.
 */
void header_prepend(struct buf *body, struct content_labels *labels, struct span spec,
                    enum byte_order order);

/* `list` is FOLDER.NAME:VALUE items with commas between. A value of digits is an integer. */
void properties_add(struct buf *out, struct span list, enum byte_order order);

#endif
