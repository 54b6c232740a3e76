/* A queue manager's object catalogue, QMQMOBJCAT, which has the name of each Qid. */
#ifndef MQLOG_INPUT_CATALOGUE_H
#define MQLOG_INPUT_CATALOGUE_H

#include "base/map.h"
#include "base/source.h"

/* All zeros is no catalogue. Free `queues` with map_free. */
struct catalogue {
    struct map queues; /* by "qid:HASH.COUNTER" */
};

/* Adds the file's queues. Reports a failure, and returns false, if it is no catalogue. */
MUST_CHECK bool catalogue_read(struct catalogue *catalogue, struct source *source);

/* The Qid's name. Where there is none, gives `printed`: the dump's own name, which may be empty. */
struct span catalogue_name(struct catalogue *catalogue, struct span qid, struct span printed,
                           const struct place *place);

/* Whether MQ allows a queue this name. */
bool is_queue_name(struct span name);

#endif
