#include "stream/queue_set.h"

#include <fnmatch.h>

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

static bool is_wildcard(char c)
{
    return c == '*' || c == '?';
}

static bool fits_pattern(struct span pattern, struct span name)
{
    char pattern_string[512], name_string[512]; /* a queue's name has at most 48 characters */

    if (!span_any(pattern, is_wildcard))
        return false;
    span_store(pattern_string, sizeof pattern_string, pattern);
    span_store(name_string, sizeof name_string, name);
    return fnmatch(pattern_string, name_string, FNM_NOESCAPE) == 0;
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
                          "them by name: give -q the qid:, or dump again with the object "
                          "catalogue, as GETTING A DUMP in mqlog(7) says");
            return;
        }
    }
}
