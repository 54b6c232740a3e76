/*
 * The links that all the routes used, and the delays on each. A link is a channel from one queue
 * manager to another, with the transmission queue before it; or a queue that a message was
 * delivered to.
 */
#ifndef MQLOG_ROUTE_LINKS_H
#define MQLOG_ROUTE_LINKS_H

#include "route/routes.h"
#include "stream/table.h"

#define LINK_COLUMNS "from to via count median worst wait transit note"

struct delays {
    ARRAY(int64_t) samples;
    int64_t median, worst; /* NO_MOMENT without samples */
};

struct route_link {
    bool is_channel;
    struct span from, to, via; /* for a queue, `from` and `to` are its queue manager */
    size_t count;              /* of messages that used it */
    size_t gets;               /* of those, how many were seen to leave a queue */
    size_t partly_timed;
    struct delays whole;   /* from the Put to the Receive, or to an application's Get */
    struct delays wait;    /* the part of that on the queue */
    struct delays transit; /* the part from the Send to the Receive */
};

struct links {
    struct map by_ends;
    ARRAY(struct route_link *) all; /* the slowest first */
    size_t stranded; /* messages last seen on a transmission queue, which names no channel */
};

void links_gather(struct links *links, const struct routes *routes);

/* Leaves out queues that nothing was seen to leave. Returns the number of rows. */
size_t links_list(const struct links *links, struct table *table);

void links_free(struct links *links);

#endif
