#include "route/graph.h"

#include "base/hex.h"

/*
 * Only the characters of MQ's names stand as they are. Graphviz acts on \ " & and < in a label, and
 * the colon is kept for joining a queue to its queue manager.
 */
static void add_name(struct buf *out, struct span name)
{
    if (name.len == 0)
        buf_add_char(out, '?');
    for (size_t i = 0; i < name.len; i++) {
        if (is_alnum(name.ptr[i]) || is_one_of(name.ptr[i], "._/-")) {
            buf_add_char(out, name.ptr[i]);
        } else {
            buf_add_char(out, '%');
            hex_add(out, span_part(name, i, 1), HEX_UPPER);
        }
    }
}

/* The node of a queue manager, or of a queue that it has. */
static void add_node(struct buf *out, struct span qmgr, const struct span *queue)
{
    buf_add_char(out, '"');
    add_name(out, qmgr);
    if (queue) {
        buf_add_char(out, ':');
        add_name(out, *queue);
    }
    buf_add_char(out, '"');
}

/* Each node has a label, since Graphviz does not show a name that starts with %. */
static void declare_node(struct sink *sink, struct span qmgr, const struct span *queue)
{
    struct buf *out = &sink->pending;

    buf_add_char(out, '\t');
    add_node(out, qmgr, queue);
    buf_add_string(out, " [label=\"");
    add_name(out, queue ? *queue : qmgr);
    buf_add_string(out, queue ? "\", shape=ellipse];\n" : "\"];\n");
    sink_settle(sink);
}

static void declare_qmgr(struct sink *sink, struct map *declared, struct span qmgr)
{
    if (map_find(declared, KEY_OF(qmgr.ptr)))
        return;
    map_add(declared, KEY_OF(qmgr.ptr), 0);
    declare_node(sink, qmgr, NULL);
}

static void declare_qmgrs(struct sink *sink, const struct routes *routes, const struct links *links)
{
    struct map declared = {0};

    for (size_t i = 0; i < routes->all.count; i++) {
        const struct route *route = routes->all.items[i];

        for (size_t j = 0; j < route->activities.count; j++) {
            const struct activity *activity = &route->activities.items[j];

            for (size_t k = 0; k < activity->operations.count; k++)
                declare_qmgr(sink, &declared, activity->operations.items[k].qmgr);
        }
    }
    for (size_t i = 0; i < links->all.count; i++) {
        declare_qmgr(sink, &declared, links->all.items[i]->from);
        declare_qmgr(sink, &declared, links->all.items[i]->to);
    }
    map_free(&declared);
}

static void add_label(struct buf *out, const struct route_link *link)
{
    if (link->is_channel) {
        add_name(out, link->via);
        buf_add_string(out, "\\n");
    }
    buf_printf(out, "%zu message%s", link->count, plural(link->count));
    if (link->whole.median != NO_MOMENT) {
        buf_add_string(out, "\\nmedian ");
        delay_add(out, link->whole.median);
        buf_add_string(out, " s, worst ");
        delay_add(out, link->whole.worst);
        buf_add_string(out, " s");
    }
    if (link->partly_timed)
        buf_printf(out, "\\n%zu timed in part only", link->partly_timed);
}

static void write_edge(struct sink *sink, const struct route_link *link)
{
    const struct span *queue = link->is_channel ? NULL : &link->via;
    struct buf *out = &sink->pending;

    if (queue)
        declare_node(sink, link->to, queue);
    buf_add_char(out, '\t');
    add_node(out, link->from, NULL);
    buf_add_string(out, " -> ");
    add_node(out, link->to, queue);
    buf_add_string(out, " [label=\"");
    add_label(out, link);
    buf_add_string(out, queue ? "\", style=dashed];\n" : "\"];\n");
    sink_settle(sink);
}

void graph_write(struct sink *sink, const struct routes *routes, const struct links *links)
{
    sink_write(sink, SPAN("digraph routes {\n\trankdir=LR;\n\tnode [shape=box];\n"));
    declare_qmgrs(sink, routes, links);
    for (size_t i = 0; i < links->all.count; i++)
        write_edge(sink, links->all.items[i]);
    sink_write(sink, SPAN("}\n"));
}
