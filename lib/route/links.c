#include "route/links.h"

#include "route/hops.h"

/* One message's use of a channel. Any member may be NULL, but not both `send` and `receive`. */
struct crossing {
    const struct hop *put, *get, *send, *receive;
};

static struct route_link *count_use(struct links *links, bool is_channel, struct span from,
                                    struct span to, struct span via)
{
    const uintptr_t key[] = {is_channel, (uintptr_t)from.ptr, (uintptr_t)to.ptr,
                             (uintptr_t)via.ptr};
    struct route_link *link = map_obtain(&links->by_ends, KEY_OF(key), sizeof *link);

    if (link->count == 0) {
        *link = (struct route_link){.is_channel = is_channel, .from = from, .to = to, .via = via};
        *ARRAY_PUSH(links->all) = link;
    }
    link->count++;
    return link;
}

/* False if the time between the two is not known, or not to be trusted. */
static bool sample(struct delays *delays, const struct hop *from, const struct hop *to)
{
    if (!from || !to || from->activity->is_damaged || to->activity->is_damaged)
        return false;
    const int64_t delay = time_between(from->operation, to->operation);

    if (delay != NO_MOMENT)
        *ARRAY_PUSH(delays->samples) = delay;
    return delay != NO_MOMENT;
}

static void add_crossing(struct links *links, struct crossing crossing)
{
    const struct route_operation *send = crossing.send ? crossing.send->operation : NULL;
    const struct route_operation *receive = crossing.receive ? crossing.receive->operation : NULL;
    struct route_link *link =
        send ? count_use(links, true, send->qmgr, receive ? receive->qmgr : send->remote_qmgr,
                         send->channel)
             : count_use(links, true, receive->remote_qmgr, receive->qmgr, receive->channel);
    const struct hop *start = crossing.get ? crossing.get : crossing.send;

    sample(&link->wait, crossing.put, crossing.get);
    sample(&link->transit, crossing.send, crossing.receive);
    if (!sample(&link->whole, crossing.put, crossing.receive))
        link->partly_timed += sample(&link->whole, crossing.put, crossing.send) ||
                              sample(&link->whole, start, crossing.receive);
}

/* `get` is where the sending activity last took a message, if it did. */
static void add_send(struct links *links, const struct hop *get, const struct hop *send)
{
    const struct hop *taker = get ? get : send;

    add_crossing(links, (struct crossing){.put = hop_ends_wait(taker) ? taker->from : NULL,
                                          .get = taker,
                                          .send = send,
                                          .receive = send->taken_by});
}

/* Even without the sender's report, a Put bound for here shows when the crossing began. */
static void add_lone_receive(struct links *links, const struct hop *receive)
{
    const struct route_operation *before = receive->from ? receive->from->operation : NULL;
    const bool began_there = before && operation_is_remote_put(before) && receive->missing <= 1 &&
                             !receive->from->taken_by &&
                             span_equal(before->qmgr, receive->operation->remote_qmgr);

    add_crossing(links,
                 (struct crossing){.put = began_there ? receive->from : NULL, .receive = receive});
}

static void add_delivery(struct links *links, const struct hop *put)
{
    const struct route_operation *operation = put->operation;
    const struct hop *get = put->taken_by;

    if (operation_is_remote_put(operation) || operation->topic.len ||
        (get && hop_waited_to_be_sent(get)))
        return;
    struct route_link *link =
        count_use(links, false, operation->qmgr, operation->qmgr, operation_local_queue(operation));

    link->gets += get != NULL;
    sample(&link->whole, put, get);
    sample(&link->wait, put, get);
}

static void add_route(struct links *links, const struct hops *hops)
{
    const struct hop *get = NULL;

    for (const struct hop *hop = hops->items; hop < hops->items + hops->count; hop++) {
        const enum operation_kind kind = hop->operation->kind;

        if (hop_starts_activity(hop))
            get = NULL;
        if (kind == OPERATION_GET)
            get = hop;
        else if (kind == OPERATION_SEND)
            add_send(links, get, hop);
        else if (kind == OPERATION_RECEIVE && !(hop->from && hop->from->taken_by == hop))
            add_lone_receive(links, hop);
        else if (operation_is_remote_put(hop->operation) && hop_is_loose_end(hops, hop))
            links->stranded++;
        else if (operation_is_put(hop->operation))
            add_delivery(links, hop);
    }
}

static int compare_samples(const void *a, const void *b)
{
    return ORDER_OF(*(const int64_t *)a, *(const int64_t *)b);
}

static void summarise(struct delays *delays)
{
    const int64_t *sorted = delays->samples.items;
    const size_t count = delays->samples.count;

    ARRAY_SORT(delays->samples, compare_samples);
    delays->median = count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : NO_MOMENT;
    delays->worst = count ? sorted[count - 1] : NO_MOMENT;
}

static int compare_links(const void *left, const void *right)
{
    const struct route_link *a = *(struct route_link *const *)left;
    const struct route_link *b = *(struct route_link *const *)right;
    const int orders[] = {ORDER_OF(b->whole.median, a->whole.median),
                          ORDER_OF(b->whole.worst, a->whole.worst), span_compare(a->from, b->from),
                          span_compare(a->to, b->to), span_compare(a->via, b->via)};

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return ORDER_OF(b->is_channel, a->is_channel);
}

void links_gather(struct links *links, const struct routes *routes)
{
    *links = (struct links){0};
    for (size_t i = 0; i < routes->all.count; i++) {
        struct hops hops;

        hops_build(&hops, routes->all.items[i]);
        add_route(links, &hops);
        hops_free(&hops);
    }
    MAP_EACH (link, &links->by_ends, struct route_link) {
        summarise(&link->whole);
        summarise(&link->wait);
        summarise(&link->transit);
    }
    ARRAY_SORT(links->all, compare_links);
}

static void write_note(struct buf *note, const struct route_link *link)
{
    const size_t untimed = link->count - link->whole.samples.count;

    if (!link->is_channel)
        buf_add_string(note, "queue read by an application");
    else if (link->whole.samples.count > link->partly_timed || link->transit.samples.count)
        buf_add_string(note, "two clocks");
    if (link->partly_timed) {
        buf_separate(note, "; ");
        buf_printf(note, "%zu timed in part only", link->partly_timed);
    }
    if (untimed) {
        buf_separate(note, "; ");
        buf_printf(note, "%zu not timed", untimed);
    }
}

size_t links_list(const struct links *links, struct table *table)
{
    struct buf note = {0};
    size_t rows = 0;

    for (size_t i = 0; i < links->all.count; i++) {
        const struct route_link *link = links->all.items[i];

        if (!link->is_channel && link->gets == 0)
            continue;
        write_note(buf_clear(&note), link);
        table_cell_bytes(table, link->from);
        table_cell_bytes(table, link->to);
        table_cell_bytes(table, link->via);
        table_cell_number(table, (int64_t)link->count);
        delay_add(table_cell(table), link->whole.median);
        delay_add(table_cell(table), link->whole.worst);
        delay_add(table_cell(table), link->wait.median);
        delay_add(table_cell(table), link->transit.median);
        table_cell_bytes(table, buf_span(&note));
        table_end_row(table);
        rows++;
    }
    buf_free(&note);
    return rows;
}

void links_free(struct links *links)
{
    MAP_EACH (link, &links->by_ends, struct route_link) {
        free(link->whole.samples.items);
        free(link->wait.samples.items);
        free(link->transit.samples.items);
    }
    map_free(&links->by_ends);
    free(links->all.items);
}
