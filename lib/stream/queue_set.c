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

static bool fits_pattern(struct span pattern, struct span name)
{
    if (span_index(pattern, '*') == NOT_FOUND || !span_take(&name, span_take_until(&pattern, '*')))
        return false;
    while (span_index(pattern, '*') != NOT_FOUND) {
        const struct span part = span_take_until(&pattern, '*');
        const size_t at = part.len ? span_find(name, part) : 0;

        if (at == NOT_FOUND)
            return false;
        name = span_from(name, at + part.len);
    }
    return span_ends(name, pattern);
}

bool queue_set_has(const struct map *set, struct span queue)
{
    if (map_count(set) == 0 || map_find(set, queue))
        return true;
    MAP_EACH (pattern, set, void)
        if (fits_pattern(map_key(pattern), queue))
            return true;
    return false;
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
