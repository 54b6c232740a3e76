#include "route/messages.h"

#include "base/hex.h"
#include "mq/pcf.h"
#include "route/draft.h"
#include "stream/escape.h"

enum { MQCFT_TRACE_ROUTE = 10, MQCFT_REPORT = 12, MQCMD_ACTIVITY_MSG = 69, MQCMD_TRACE_ROUTE = 75 };
enum { MQMT_REPLY = 2, MQMT_REPORT = 4, MQRO_PASS_CORREL_ID = 0x40 };
enum { XQH_MSG_TYPE_AT = 116, XQH_MSGID_AT = 152, XQH_CORRELID_AT = 176 };

/* Enough of a body for the usual headers, and for the MQCFH after them. */
enum { PREVIEW_SIZE = 768 };

/* One block of PCF, as it is read. */
struct pcf_block {
    struct message_reader *reader;
    const struct row *row;
    struct pcf_walker walker;
    struct draft draft;
    ARRAY(struct activity) activities;
    struct traced traced; /* from the first activity that has a MsgId */
    bool has_totals;      /* a TraceRoute group at the top, as only the traced message has */
    struct counters totals;
};

/* What the descriptor said when the message was put. */
struct envelope {
    int32_t msg_type;
    struct span msgid, correlid;
};

static bool is_report(const struct pcf_header *header)
{
    return header->command == MQCMD_ACTIVITY_MSG || header->type == MQCFT_REPORT;
}

static bool is_about_a_route(const struct pcf_header *header)
{
    return is_report(header) || header->command == MQCMD_TRACE_ROUTE ||
           header->type == MQCFT_TRACE_ROUTE;
}

static struct span value_of(struct buf *value, const struct pcf_parameter *parameter)
{
    buf_clear(value);
    if (parameter->count == 0 || parameter->is_filter)
        return NO_SPAN;
    if (parameter->kind == PCF_INTEGER)
        buf_add_i64(value, pcf_integer(parameter, 0));
    else if (parameter->kind == PCF_STRING)
        pcf_string_add(value, parameter, 0); /* what is not text is escaped on output */
    else if (parameter->kind == PCF_BYTES)
        hex_add(value, pcf_value(parameter, 0), HEX_LOWER);
    return buf_span(value);
}

/* An application's own groups may use any id, so only MQ's nesting is followed. */
static bool belongs_in(enum activity_group parent, int32_t id)
{
    switch (id) {
    case GROUP_OPERATION:
    case GROUP_TRACE_ROUTE:
        return parent == GROUP_ACTIVITY;
    case GROUP_MESSAGE:
        return parent == GROUP_OPERATION;
    case GROUP_MQMD:
        return parent == GROUP_MESSAGE || parent == GROUP_OPERATION;
    case GROUP_EMBEDDED_MQMD:
        return parent == GROUP_MESSAGE || parent == GROUP_OPERATION || parent == GROUP_MQMD;
    default:
        return false;
    }
}

static void read_group(struct pcf_block *block, enum activity_group group)
{
    struct pcf_parameter member;

    if (group == GROUP_OPERATION)
        draft_add_operation(&block->draft);
    while (pcf_next(&block->walker, &member) && member.kind != PCF_GROUP_END) {
        const struct activity_field *field = field_by_id(group, member.id);

        if (member.kind == PCF_GROUP && belongs_in(group, member.id))
            read_group(block, (enum activity_group)member.id);
        else if (member.kind == PCF_GROUP)
            pcf_skip_group(&block->walker);
        else if (field)
            draft_set(&block->draft, field, value_of(&block->reader->value, &member));
    }
}

static void read_activity(struct pcf_block *block)
{
    struct draft *draft = &block->draft;

    draft_start(draft);
    read_group(block, GROUP_ACTIVITY);
    if (block->traced.msgid.len == 0)
        block->traced = draft_traced(draft);
    if (block->walker.problem)
        return;
    /* An activity with no operation gets an empty one, or its report would seem to be missing. */
    if (!draft_operation(draft))
        draft_add_operation(draft);
    *ARRAY_PUSH(block->activities) = draft_finish(draft);
}

static void read_parameters(struct pcf_block *block)
{
    for (struct pcf_parameter parameter; pcf_next(&block->walker, &parameter);) {
        if (parameter.kind != PCF_GROUP)
            continue;
        if (parameter.id == GROUP_ACTIVITY) {
            read_activity(block);
        } else if (parameter.id == GROUP_TRACE_ROUTE) {
            draft_start(&block->draft);
            read_group(block, GROUP_TRACE_ROUTE);
            block->totals = block->draft.activity.counters;
            block->has_totals = true;
        } else {
            pcf_skip_group(&block->walker);
        }
    }
}

static struct span intern_id(struct map *names, const char id[ID_SIZE])
{
    char text[2 * ID_SIZE];

    return map_intern(names, id_format(text, id));
}

/* On a transmission queue, the message's own descriptor is the one inside the MQXQH. */
static struct envelope envelope_of(struct pcf_block *block, const struct chain *chain)
{
    struct map *names = &block->reader->routes->names;
    struct descriptor md;

    for (size_t i = chain->count; i > 0; i--) {
        const struct header *header = &chain->headers[i - 1];

        if (header->kind == HEADER_XQH)
            return (struct envelope){read_i32(header->bytes, XQH_MSG_TYPE_AT, header->order),
                                     intern_id(names, header->bytes.ptr + XQH_MSGID_AT),
                                     intern_id(names, header->bytes.ptr + XQH_CORRELID_AT)};
    }
    if (!descriptor_from_row(&md, block->row, &block->reader->value))
        warning(&block->row->place, "the row has a malformed id or descriptor field; see mqlog(5)");
    return (struct envelope){md.msg_type, intern_id(names, md.msgid),
                             intern_id(names, md.correlid)};
}

/* Whether the sender asked for its own CorrelId on reports, in place of its MsgId. */
static bool passes_correlid(const struct traced *traced, struct span correlid)
{
    int32_t report;

    if (span_to_i32(traced->report, &report))
        return (report & MQRO_PASS_CORREL_ID) != 0;
    /* Without a Format, this could be the descriptor of a transmission. */
    return traced->format.len && span_equal(traced->correlid, correlid);
}

/* Prefers a report's CorrelId to the MsgId inside it, which changes when a message is published. */
static struct span route_id_of(const struct pcf_block *block, const struct envelope *envelope)
{
    const struct traced *traced = &block->traced;
    const bool is_traced_message = block->has_totals && !is_report(&block->walker.header) &&
                                   envelope->msg_type != MQMT_REPLY &&
                                   envelope->msg_type != MQMT_REPORT;
    const struct span id = is_traced_message ? envelope->msgid : envelope->correlid;

    if (traced->msgid.len && (id.len == 0 || (!is_traced_message && passes_correlid(traced, id))))
        return traced->msgid;
    return id;
}

static struct route *route_of(const struct pcf_block *block, struct span id)
{
    if (id.len == 0 && !is_report(&block->walker.header))
        return routes_add_unnamed(block->reader->routes);
    if (id.len == 0 && block->activities.count)
        warning(&block->row->place, "a report names no traced message: all such reports are shown "
                                    "as one route, though they may be of several messages");
    return routes_obtain(block->reader->routes, id, true);
}

static void raise_to(int32_t *total, int32_t value)
{
    if (*total < value)
        *total = value;
}

static void add_to_route(struct pcf_block *block, const struct envelope *envelope)
{
    struct route *route = route_of(block, route_id_of(block, envelope));
    const bool report = is_report(&block->walker.header);
    const uint64_t witness = report ? WITNESS_REPORTS : routes_new_witness(block->reader->routes);

    route->may_lack_activities |= block->walker.problem != NULL;
    raise_to(&route->totals.unrecorded, block->totals.unrecorded);
    raise_to(&route->totals.discontinuities, block->totals.discontinuities);
    for (size_t i = 0; i < block->activities.count; i++) {
        struct activity activity = block->activities.items[i];

        activity.seen =
            (struct sighting){.witness = witness, .report_id = envelope->msgid, .index = i};
        activity.stored_at = report ? NOT_FOUND : i;
        activity.is_damaged = row_has(block->row, ATTR_ERROR);
        route_add(route, activity);
    }
}

static void report_damage(const struct row *row, const char *problem)
{
    damage(&row->place, "activities may be lost: %s", problem);
}

static void read_block(struct message_reader *reader, const struct row *row,
                       const struct chain *chain, const struct pcf_walker *walker,
                       const char *outer_problem)
{
    struct pcf_block block = {.reader = reader,
                              .row = row,
                              .walker = *walker,
                              .draft = {.names = &reader->routes->names, .place = &row->place},
                              .totals = NO_COUNTERS};
    const struct envelope envelope = envelope_of(&block, chain);

    read_parameters(&block);
    if (!block.walker.problem)
        block.walker.problem = outer_problem;
    if (block.walker.problem)
        report_damage(row, block.walker.problem);
    else if (block.activities.count == 0)
        reader->requests += block.has_totals;
    add_to_route(&block, &envelope);
    free(block.activities.items);
    draft_free(&block.draft);
}

static bool stops_at_eph(const struct chain *chain)
{
    return chain->problem && strcmp(chain->labels.format, header_types[HEADER_EPH].format) == 0;
}

static void read_message(struct message_reader *reader, const struct row *row,
                         const struct chain *chain)
{
    const char *no_body =
        row->col[COL_BODY].len
            ? NULL
            : "the row has no body: use a stream that was not masked, and kept its bodies";
    struct pcf_walker walker;

    for (size_t cursor = 0; pcf_open_next(&walker, chain, &cursor);) {
        if (is_about_a_route(&walker.header))
            read_block(reader, row, chain, &walker, NULL);
        else if (walker.problem)
            warning(&row->place, "a message was passed over: %s",
                    no_body ? no_body : walker.problem);
    }
    if (!stops_at_eph(chain))
        return;
    const char *problem = no_body ? no_body : "an MQEPH is cut short or malformed";

    pcf_open(&walker, span_from(chain->payload, EPH_PCF_AT), chain->labels.ccsid);
    if (is_about_a_route(&walker.header))
        read_block(reader, row, chain, &walker, problem);
    else if (walker.problem)
        report_damage(row, problem);
}

/* A body that was saved without its descriptor shows what it is by its first bytes. */
static struct span format_by_content(struct span escaped)
{
    static const struct {
        struct span start, format;
    } openings[] = {
        {SPAN_INIT("EPH %01%00%00%00"), SPAN_INIT("MQHEPCF")},
        {SPAN_INIT("EPH %00%00%00%01"), SPAN_INIT("MQHEPCF")},
        {SPAN_INIT("%C5%D7%C8@%00%00%00%01"), SPAN_INIT("MQHEPCF")},
        {SPAN_INIT("%0A%00%00%00$%00%00%00"), SPAN_INIT("MQADMIN")},
        {SPAN_INIT("%00%00%00%0A%00%00%00$"), SPAN_INIT("MQADMIN")},
    };

    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_starts(escaped, openings[i].start))
            return openings[i].format;
    return NO_SPAN;
}

static bool may_hold_activities(const struct chain *preview)
{
    struct pcf_walker walker;

    for (size_t cursor = 0; pcf_open_next(&walker, preview, &cursor);)
        if (walker.problem || is_about_a_route(&walker.header))
            return true;
    return preview->problem || (!preview->payload.len && pcf_is_format(preview->labels.format));
}

void messages_read_row(struct message_reader *reader, const struct row *row)
{
    const struct span body = row->col[COL_BODY], format = row->col[COL_FORMAT];
    struct span rest = body;
    struct labels labels = {0};
    struct chain chain;

    if (!row_is_message(row) || row->outcome == OUTCOME_ROLLEDBACK ||
        row->outcome == OUTCOME_COMPACTION)
        return;
    span_store(labels.format, sizeof labels.format, format.len ? format : format_by_content(body));
    if (!pcf_is_format(labels.format) && !format_is_header(labels.format))
        return;
    unescape_take(buf_clear(&reader->body), &rest, PREVIEW_SIZE);
    chain_walk(&chain, buf_span(&reader->body), labels);
    if (!may_hold_activities(&chain))
        return;
    if (!span_to_i32(attrs_find(row->col[COL_ATTRS], SPAN("ccsid")), &labels.ccsid))
        labels.ccsid = 0;
    chain_walk(&chain, unescape_into(&reader->body, body), labels);
    read_message(reader, row, &chain);
}

void messages_free(struct message_reader *reader)
{
    buf_free(&reader->body);
    buf_free(&reader->value);
}
