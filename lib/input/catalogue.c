#include "input/catalogue.h"

#include <inttypes.h>

#include "input/kind.h"
#include "mq/descriptor.h"

enum {
    VERSION_AT = 4,
    FIRST_ENTRY = 1024,
    ENTRY = 128,
    NAME_AT = 1,
    HASH_AT = 56,
    COUNTER_AT = 60
};

struct catalogue_queue {
    char name[NAME_SIZE + 1]; /* empty if the catalogues give the Qid no name, or two */
    bool was_reported;
};

static bool is_queue_name_character(char c)
{
    return is_alnum(c) || c == '.' || c == '_' || c == '/' || c == '%';
}

bool is_queue_name(struct span name)
{
    return name.len > 0 && name.len <= NAME_SIZE && span_all(name, is_queue_name_character);
}

bool catalogue_read(struct catalogue *catalogue, struct source *source)
{
    struct span bytes = source_peek(source, FIRST_ENTRY);
    const enum byte_order order = order_of_small_number(bytes, VERSION_AT);
    struct buf qid = {0};
    bool has_queues = false;

    if (kind_of_start(bytes) != INPUT_CATALOGUE || order == ORDER_UNKNOWN) {
        failure(&source->place, "this is no object catalogue: give -c the file "
                                "qmanager/QMQMOBJCAT from the queue manager's folder");
        return false;
    }
    source_skip(source, smaller(FIRST_ENTRY, bytes.len), 0);
    for (; (bytes = source_peek(source, ENTRY)).len >= ENTRY; source_skip(source, ENTRY, 0)) {
        const struct span name = span_unpadded(span_part(bytes, NAME_AT, NAME_SIZE));

        if (bytes.ptr[0] != 'Q' || !is_queue_name(name))
            continue;
        buf_printf(buf_clear(&qid), "qid:%" PRIu32 ".%" PRIu32, read_u32(bytes, HASH_AT, order),
                   read_u32(bytes, COUNTER_AT, order));
        const bool is_new = !map_find(&catalogue->queues, buf_span(&qid));
        struct catalogue_queue *queue =
            map_obtain(&catalogue->queues, buf_span(&qid), sizeof *queue);

        span_store(queue->name, sizeof queue->name,
                   is_new || span_is(name, queue->name) ? name : NO_SPAN);
        has_queues = true;
    }
    buf_free(&qid);
    if (bytes.len || !has_queues)
        failure(&source->place, "the catalogue is cut short or altered: copy it again, as binary");
    return !bytes.len && has_queues;
}

struct span catalogue_name(struct catalogue *catalogue, struct span qid, struct span printed,
                           const struct place *place)
{
    if (map_count(&catalogue->queues) == 0 || qid.len == 0)
        return printed;
    struct catalogue_queue *queue = map_obtain(&catalogue->queues, qid, sizeof *queue);
    const struct span name = span_of(queue->name);
    const bool is_missing = !name.len && !printed.len;
    const bool differs = name.len && printed.len && !span_equal(name, printed);

    if (is_missing && !queue->was_reported)
        warning(place,
                "the catalogue has no name for %.*s, or has two: the queue may have been "
                "deleted, or the catalogue may be another queue manager's",
                SPAN_ARG(qid));
    if (differs && !queue->was_reported)
        warning(place, "the dump calls %.*s %.*s, but the rows have the catalogue's name, %s",
                SPAN_ARG(qid), SPAN_ARG(printed), queue->name);
    queue->was_reported |= is_missing || differs;
    return name.len ? name : printed;
}
