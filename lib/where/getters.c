#include "where/getters.h"

#include <inttypes.h>

#include "mq/constants.h"
#include "mq/pcf.h"
#include "stream/escape.h"
#include "where/prose.h"

enum { MQCMD_ACTIVITY_TRACE = 209, MQGACF_ACTIVITY_TRACE = 8013 };
enum { MQXF_GET = 10, MQXF_CMIT = 15, MQXF_BACK = 16, MQXF_CALLBACK = 21 };
enum { MQXF_XACOMMIT = 25, MQXF_XAROLLBACK = 32 };
enum { MQCC_FAILED = 2, MQRC_TRUNCATED_MSG_FAILED = 2080, MQCBCT_MSG_REMOVED = 6 };
enum { BROWSE_OPTIONS = 0x10 | 0x20 | 0x800, SYNCPOINT_OPTIONS = 0x2 | 0x1000 };
enum { MOST_FOUND = 8 };

/* How far the trace's time of a get may lie from the log's. */
#define LEEWAY (2 * SECOND)

enum field {
    QMGR,
    APPL,
    USER,
    PROCESS,
    HOST,
    CHANNEL,
    CONNAME,
    CONNECTION_ID,
    OPERATION,
    OPTIONS,
    COMP_CODE,
    REASON,
    CALL_TYPE,
    TIME,
    MSGID,
    OBJECT,
    RESOLVED,
    LOCAL_QUEUE,
    FIELDS
};

static const int32_t parameter_ids[FIELDS] = {
    [QMGR] = 2015,      [APPL] = 3024,       [USER] = 3025,      [PROCESS] = 1024,
    [HOST] = 3191,      [CHANNEL] = 3501,    [CONNAME] = 3506,   [CONNECTION_ID] = 7006,
    [OPERATION] = 1356, [OPTIONS] = 1367,    [COMP_CODE] = 1242, [REASON] = 1254,
    [CALL_TYPE] = 1361, [TIME] = 838,        [MSGID] = 7013,     [OBJECT] = 3046,
    [RESOLVED] = 3141,  [LOCAL_QUEUE] = 3195};

/* The parameters of a connection, or of one call. One that is missing has a `count` of 0. */
struct traced_fields {
    struct pcf_parameter of[FIELDS];
};

struct traced_connection {
    struct span qmgr, getter;
    struct traced_get **uncommitted;
};

/* Reads to the end of the message or of the open group, and passes over inner groups. */
static void read_fields(struct pcf_walker *walker, struct traced_fields *fields)
{
    memset(fields, 0, sizeof *fields);
    for (struct pcf_parameter next; pcf_next(walker, &next) && next.kind != PCF_GROUP_END;) {
        if (next.kind == PCF_GROUP)
            pcf_skip_group(walker);
        for (size_t i = 0; next.kind != PCF_GROUP && i < FIELDS; i++)
            if (next.id == parameter_ids[i])
                fields->of[i] = next;
    }
}

static int64_t number_or(const struct pcf_parameter *field, int64_t otherwise)
{
    return field->count && field->kind == PCF_INTEGER ? pcf_integer(field, 0) : otherwise;
}

static struct span bytes_of(const struct pcf_parameter *field)
{
    return field->count && field->kind == PCF_BYTES ? pcf_value(field, 0) : NO_SPAN;
}

/* Escaped, and good until the getters are freed. */
static struct span text_of(struct getters *getters, const struct pcf_parameter *field)
{
    struct buf plain = {0}, escaped = {0};

    if (field->count && field->kind == PCF_STRING)
        pcf_string_add(&plain, field, 0);
    escape_add(&escaped, buf_span(&plain));
    const struct span text =
        escaped.len ? map_intern(&getters->texts, buf_span(&escaped)) : NO_SPAN;

    buf_free(&plain);
    buf_free(&escaped);
    return text;
}

static struct span describe_getter(struct getters *getters, const struct traced_fields *fields)
{
    static const struct {
        enum field field;
        const char *before;
    } parts[] = {{APPL, ""}, {USER, " as user "}, {CONNAME, " from "}, {CHANNEL, " by channel "}};
    struct buf words = {0};

    if (text_of(getters, &fields->of[APPL]).len == 0)
        buf_add_string(&words, "an application");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const struct span text = text_of(getters, &fields->of[parts[i].field]);

        if (text.len)
            buf_printf(&words, "%s%.*s", parts[i].before, SPAN_ARG(text));
    }
    if (number_or(&fields->of[PROCESS], 0))
        buf_printf(&words, " in process %" PRId64, number_or(&fields->of[PROCESS], 0));
    const struct span host = text_of(getters, &fields->of[HOST]);

    if (host.len && text_of(getters, &fields->of[CONNAME]).len == 0)
        buf_printf(&words, " on host %.*s", SPAN_ARG(host));
    const struct span getter = map_intern(&getters->texts, buf_span(&words));

    buf_free(&words);
    return getter;
}

static bool took_a_message(const struct traced_fields *call)
{
    const int64_t operation = number_or(&call->of[OPERATION], 0);

    return (operation == MQXF_GET || operation == MQXF_CALLBACK) &&
           !(number_or(&call->of[OPTIONS], 0) & BROWSE_OPTIONS) &&
           number_or(&call->of[COMP_CODE], 0) != MQCC_FAILED &&
           number_or(&call->of[REASON], 0) != MQRC_TRUNCATED_MSG_FAILED &&
           number_or(&call->of[CALL_TYPE], MQCBCT_MSG_REMOVED) == MQCBCT_MSG_REMOVED &&
           bytes_of(&call->of[MSGID]).len == ID_SIZE && !id_is_zero(bytes_of(&call->of[MSGID]).ptr);
}

static void add_get(struct getters *getters, const struct traced_connection *connection,
                    const struct traced_fields *call)
{
    const struct span msgid = bytes_of(&call->of[MSGID]);
    const moment time = number_or(&call->of[TIME], 0);

    if (getters->only && !map_find(getters->only, msgid))
        return;
    struct traced_get **first = map_obtain(&getters->by_msgid, msgid, sizeof(struct traced_get *));
    struct traced_get *get = memory_zeroed(1, sizeof *get);

    get->qmgr = connection->qmgr;
    get->getter = connection->getter;
    for (enum field field = LOCAL_QUEUE; field >= OBJECT && get->queue.len == 0; field--)
        get->queue = text_of(getters, &call->of[field]);
    get->operation = (int32_t)number_or(&call->of[OPERATION], 0);
    get->time = time > 0 && moment_is_valid(time) ? time : NO_MOMENT;
    get->next = *first;
    *first = get;
    if (number_or(&call->of[OPTIONS], 0) & SYNCPOINT_OPTIONS) {
        get->is_open = true;
        get->uncommitted = *connection->uncommitted;
        *connection->uncommitted = get;
    }
}

static void add_call(struct getters *getters, const struct traced_connection *connection,
                     const struct traced_fields *call)
{
    const int64_t operation = number_or(&call->of[OPERATION], 0);
    const bool undoes = operation == MQXF_BACK || operation == MQXF_XAROLLBACK;

    if (took_a_message(call))
        add_get(getters, connection, call);
    if (undoes || operation == MQXF_CMIT || operation == MQXF_XACOMMIT) {
        for (struct traced_get *get = *connection->uncommitted; get; get = get->uncommitted) {
            get->was_undone = undoes;
            get->is_open = false;
        }
        *connection->uncommitted = NULL;
    }
}

/* Without the connection's id, a rollback is known to be of a get only within one message. */
static void add_trace(struct getters *getters, const struct row *row, struct pcf_walker *walker)
{
    struct pcf_walker outer = *walker;
    struct traced_get *uncommitted = NULL;
    struct traced_fields fields;

    read_fields(&outer, &fields); /* those of the connection may come after the calls */
    const struct span id = bytes_of(&fields.of[CONNECTION_ID]);
    struct traced_connection connection = {
        text_of(getters, &fields.of[QMGR]), describe_getter(getters, &fields),
        id.len ? map_obtain(&getters->by_connection, id, sizeof(struct traced_get *))
               : &uncommitted};

    if (connection.qmgr.len == 0 && row_has(row, ATTR_QMGR))
        connection.qmgr = map_intern(&getters->texts, row_attr(row, ATTR_QMGR));
    for (struct pcf_parameter next; pcf_next(walker, &next);) {
        if (next.kind != PCF_GROUP)
            continue;
        read_fields(walker, &fields);
        if (next.id == MQGACF_ACTIVITY_TRACE && !walker->problem)
            add_call(getters, &connection, &fields);
    }
}

void getters_add(struct getters *getters, const struct row *row)
{
    struct pcf_walker walker;

    if (!span_is(row->col[COL_FORMAT], "MQADMIN") || row->col[COL_BODY].len == 0 ||
        row_has(row, ATTR_MASKED) || unpack_row(&getters->message, row) != UNPACK_WHOLE)
        return;
    for (size_t cursor = 0; pcf_open_next(&walker, &getters->message.chain, &cursor);)
        if (walker.order != ORDER_UNKNOWN && walker.header.command == MQCMD_ACTIVITY_TRACE)
            add_trace(getters, row, &walker);
}

static bool is_of_stay(const struct traced_get *get, const struct ledger_entry *stay)
{
    const struct window time = stay->get.time;

    if ((get->qmgr.len && stay->qmgr.len && !span_equal(get->qmgr, stay->qmgr)) ||
        !span_equal(get->queue, queue_label(stay->queue)))
        return false;
    return get->time == NO_MOMENT || (stay->get.assumed & ASSUMED_PUTTIME) ||
           ((time.from == NO_MOMENT || get->time >= time.from - LEEWAY) &&
            (time.until == NO_MOMENT || get->time <= time.until + LEEWAY));
}

/* `stay` may be NULL. */
static size_t find(struct getters *getters, const char msgid[ID_SIZE],
                   const struct ledger_entry *stay)
{
    struct traced_get *const *first = map_find(&getters->by_msgid, span_at(msgid, ID_SIZE));

    getters->found.count = 0;
    getters->has_more = false;
    getters->is_unsure = stay && stay->backouts;
    for (const struct traced_get *get = first ? *first : NULL; get && !getters->has_more;
         get = get->next) {
        bool counts = !get->was_undone && (!stay || is_of_stay(get, stay));

        getters->is_unsure &= !counts || get->is_open;
        for (size_t i = 0; counts && i < getters->found.count; i++)
            counts = getters->found.items[i]->getter.ptr != get->getter.ptr;
        getters->has_more = counts && getters->found.count == MOST_FOUND;
        if (counts && !getters->has_more)
            *ARRAY_PUSH(getters->found) = get;
    }
    return getters->found.count;
}

/* A message may have been got after the file that holds it was made. */
size_t getters_of_stay(struct getters *getters, const struct ledger_entry *stay)
{
    if (stay->is_from_file || stay->fate == FATE_UNKNOWN ||
        (entry_has_get(stay) && stay->fate != FATE_EXPIRED))
        return find(getters, stay->ids.msgid, stay);
    return getters->found.count = 0;
}

size_t getters_of_id(struct getters *getters, const char msgid[ID_SIZE])
{
    return find(getters, msgid, NULL);
}

struct span getters_only_one(struct getters *getters, const struct ledger_entry *stay)
{
    return getters_of_stay(getters, stay) == 1 && !getters->is_unsure
               ? getters->found.items[0]->getter
               : NO_SPAN;
}

/* The latest is first in `found`. */
void getters_add_cell(const struct getters *getters, struct buf *cell)
{
    buf_add_string(cell, getters->found.count && getters->is_unsure ? "perhaps " : "");
    buf_add_string(cell, getters->found.count > 1 ? "one of: " : "");
    for (size_t i = getters->found.count; i-- > 0;)
        buf_printf(cell, "%.*s%s", SPAN_ARG(getters->found.items[i]->getter),
                   i                   ? "; "
                   : getters->has_more ? "; and others"
                                       : "");
}

void getters_say(const struct getters *getters, struct buf *text)
{
    if (getters->is_unsure)
        buf_add_string(text, "The activity trace shows who tried to get it, but not that this "
                             "committed: ");
    else if (getters->found.count > 1)
        buf_add_string(text, "Several gets in the activity trace fit, so it was one of these: ");
    else
        buf_add_string(text, "The activity trace shows who got it: ");
    for (size_t i = getters->found.count; i-- > 0;) {
        const struct traced_get *get = getters->found.items[i];

        say_name(text, "", get->getter, ", with ");
        constant_add(text, FAMILY_CALL, get->operation);
        say_name(text, " on ", get->queue, "");
        say_name(text, " at ", get->qmgr, "");
        buf_add_string(text, i ? "; " : getters->has_more ? "; and others." : ".");
    }
}

void getters_free(struct getters *getters)
{
    MAP_EACH (first, &getters->by_msgid, struct traced_get *) {
        for (struct traced_get *get = *first, *next; get; get = next) {
            next = get->next;
            free(get);
        }
    }
    map_free(&getters->by_msgid);
    map_free(&getters->by_connection);
    map_free(&getters->texts);
    unpacked_row_free(&getters->message);
    free(getters->found.items);
}
