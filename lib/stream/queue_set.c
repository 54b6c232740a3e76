#include "stream/queue_set.h"

#include "stream/escape.h"
#include "stream/row.h"

struct span queue_column(struct buf *out, struct span name)
{
    escape_add(buf_clear(out), name);
    return buf_span(out);
}

/* A name copied from the stream is already escaped, so both forms are taken. */
void queue_set_add(struct map *set, struct span name)
{
    struct buf escaped = {0};

    map_obtain(set, queue_column(&escaped, name), 0);
    map_obtain(set, name, 0);
    buf_free(&escaped);
}

void queue_set_warn(const struct map *set, bool saw_unnamed_queue)
{
    MAP_EACH (queue, set, void) {
        if (saw_unnamed_queue && !queue_is_unnamed(map_key(queue))) {
            warning(NULL, "some queues have no name in this dump, only a qid:, so -q cannot find "
                          "them by name: give "
                          "-q the qid:, or dump again with the object catalogue");
            return;
        }
    }
}
