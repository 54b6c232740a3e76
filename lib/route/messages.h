/*
 * Reads activities from the rows of a decoded stream: from activity reports, trace-route messages
 * and trace-route replies, also behind other headers. Every other row is passed over cheaply.
 */
#ifndef MQLOG_ROUTE_MESSAGES_H
#define MQLOG_ROUTE_MESSAGES_H

#include "route/routes.h"
#include "stream/row.h"

/* Set `routes`, and zero the rest. */
struct message_reader {
    struct routes *routes;
    uint64_t requests; /* trace-route messages that held no activity */
    struct buf body, value;
};

void messages_read_row(struct message_reader *reader, const struct row *row);
void messages_free(struct message_reader *reader);

#endif
