/* The queues that a user names with -q, kept as the `queue` column has them. */
#ifndef MQLOG_STREAM_QUEUE_SET_H
#define MQLOG_STREAM_QUEUE_SET_H

#include "base/buf.h"
#include "base/map.h"

void queue_set_add(struct map *set, struct span name);

/* Replaces the buffer's content with a name as the `queue` column has it. */
struct span queue_column(struct buf *out, struct span name);

/* An empty set has every queue. A name that was added may have the wildcards * and ?. */
bool queue_set_has(const struct map *set, struct span queue);

/* Warns if queues were chosen by name from a stream in which some have none. */
void queue_set_warn(const struct map *set, bool saw_unnamed_queue);

#endif
