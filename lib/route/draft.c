#include "route/draft.h"

#include "base/hex.h"
#include "base/unicode.h"
#include "mq/constants.h"

/* Longer than any of MQ's names but a topic string. It keeps bodies out of memory. */
enum { NAME_LIMIT = 256 };

enum field_kind { NAME, ID, COUNTER, OPERATION_TYPE, FEEDBACK, DATE, CLOCK };

struct activity_field {
    enum activity_group group;
    int32_t id;
    const char *label;
    enum field_kind kind;
    size_t member; /* of the structure that holds the group */
};

#define OF_ACTIVITY(member) offsetof(struct activity, member)
#define OF_OPERATION(member) offsetof(struct route_operation, member)
#define OF_TRACED(member) offsetof(struct traced, member)

static const struct activity_field fields[] = {
    {GROUP_ACTIVITY, 3024, "ApplName", NAME, OF_ACTIVITY(appl)},
    {GROUP_ACTIVITY, 3134, "ActivityDesc", NAME, OF_ACTIVITY(description)},
    {GROUP_TRACE_ROUTE, 1235, "RecordedActivities", COUNTER, OF_ACTIVITY(counters.recorded)},
    {GROUP_TRACE_ROUTE, 1257, "UnrecordedActivities", COUNTER, OF_ACTIVITY(counters.unrecorded)},
    {GROUP_TRACE_ROUTE, 1237, "DiscontinuityCount", COUNTER, OF_ACTIVITY(counters.discontinuities)},
    {GROUP_OPERATION, 1240, "OperationType", OPERATION_TYPE, OF_OPERATION(name)},
    {GROUP_OPERATION, 3132, "OperationDate", DATE, OF_OPERATION(date)},
    {GROUP_OPERATION, 3133, "OperationTime", CLOCK, OF_OPERATION(clock)},
    {GROUP_OPERATION, 1245, "Feedback", FEEDBACK, OF_OPERATION(feedback)},
    {GROUP_OPERATION, 2015, "QMgrName", NAME, OF_OPERATION(qmgr)},
    {GROUP_OPERATION, 2040, "QSGName", NAME, OF_OPERATION(qsg)},
    {GROUP_OPERATION, 2016, "QName", NAME, OF_OPERATION(queue)},
    {GROUP_OPERATION, 3141, "ResolvedQName", NAME, OF_OPERATION(resolved_queue)},
    {GROUP_OPERATION, 2018, "RemoteQName", NAME, OF_OPERATION(remote_queue)},
    {GROUP_OPERATION, 2017, "RemoteQMgrName", NAME, OF_OPERATION(remote_qmgr)},
    {GROUP_OPERATION, 3501, "ChannelName", NAME, OF_OPERATION(channel)},
    {GROUP_OPERATION, 3505, "XmitQName", NAME, OF_OPERATION(xmit_queue)},
    {GROUP_OPERATION, 2094, "TopicString", NAME, OF_OPERATION(topic)},
    {GROUP_OPERATION, 7016, "SubId", ID, OF_OPERATION(subscription)},
    {GROUP_MQMD, 7013, "MsgId", ID, OF_TRACED(msgid)},
    {GROUP_MQMD, 7011, "CorrelId", ID, OF_TRACED(correlid)},
    {GROUP_MQMD, 3533, "Format", NAME, OF_TRACED(format)},
    {GROUP_MQMD, 1255, "Report", NAME, OF_TRACED(report)},
    {GROUP_EMBEDDED_MQMD, 7013, "MsgId", ID, OF_TRACED(msgid)},
    {GROUP_EMBEDDED_MQMD, 7011, "CorrelId", ID, OF_TRACED(correlid)},
    {GROUP_EMBEDDED_MQMD, 3533, "Format", NAME, OF_TRACED(format)},
    {GROUP_EMBEDDED_MQMD, 1255, "Report", NAME, OF_TRACED(report)},
};

const struct activity_field *field_by_id(enum activity_group group, int32_t id)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].group == group && fields[i].id == id)
            return &fields[i];
    return NULL;
}

const struct activity_field *field_by_label(enum activity_group group, struct span label)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].group == group && span_is_nocase(label, fields[i].label))
            return &fields[i];
    return NULL;
}

void draft_start(struct draft *draft)
{
    free(draft->activity.operations.items);
    draft->activity = (struct activity){.counters = NO_COUNTERS, .stored_at = NOT_FOUND};
    draft->outer = draft->embedded = (struct traced){0};
}

void draft_add_operation(struct draft *draft)
{
    *ARRAY_PUSH(draft->activity.operations) =
        (struct route_operation){.date = NO_MOMENT, .clock = NO_MOMENT};
}

struct route_operation *draft_operation(const struct draft *draft)
{
    const size_t count = draft->activity.operations.count;

    return count ? &draft->activity.operations.items[count - 1] : NULL;
}

static void set_name(struct draft *draft, struct span *name, struct span value)
{
    if (name->len)
        return;
    if (value.len > NAME_LIMIT) {
        size_t len = NAME_LIMIT;

        while (len > 0 && utf8_is_continuation(value.ptr[len]))
            len--;
        buf_set(&draft->scratch, span_first(value, len));
        buf_add_string(&draft->scratch, "...");
        value = buf_span(&draft->scratch);
    }
    *name = map_intern(draft->names, value);
}

static bool is_zero_digit(char c)
{
    return c == '0';
}

struct span draft_id(struct draft *draft, struct span digits)
{
    enum { ID_DIGITS = 48 };
    char lower[ID_DIGITS];

    if (digits.len != ID_DIGITS || !span_all(digits, is_hex) || span_all(digits, is_zero_digit))
        return NO_SPAN;
    for (size_t i = 0; i < ID_DIGITS; i++)
        lower[i] = to_lower(digits.ptr[i]);
    return map_intern(draft->names, span_at(lower, ID_DIGITS));
}

static bool set_id(struct draft *draft, struct span *id, struct span digits)
{
    if (id->len == 0)
        *id = draft_id(draft, digits);
    return id->len || span_all(digits, is_zero_digit);
}

/* Spells feedback as dspmqrte does (NotDelivered). Reason codes keep their MQRC_ names. */
static struct span spell(struct buf *out, enum family family, int32_t value)
{
    struct span name = span_of(constant_name(family, value));

    if (!span_take(&name, SPAN("MQOPER_")) && !span_take(&name, SPAN("MQFB_"))) {
        constant_add(buf_clear(out), family, value);
        return buf_span(out);
    }
    buf_clear(out);
    while (name.len) {
        const struct span word = span_take_until(&name, '_');

        for (size_t i = 0; i < word.len; i++)
            buf_add_char(out, (char)(i ? to_lower(word.ptr[i]) : word.ptr[i]));
    }
    return buf_span(out);
}

/* Compares letters and digits only, so that "Put Reply" is PutReply. */
static bool is_spelling_of(struct span text, struct span name)
{
    size_t matched = 0;

    for (size_t i = 0; i < text.len; i++)
        if (is_alnum(text.ptr[i]) &&
            (matched == name.len || to_lower(text.ptr[i]) != to_lower(name.ptr[matched++])))
            return false;
    return matched == name.len;
}

static bool operation_number(struct buf *scratch, struct span text, int32_t *number)
{
    if (span_to_i32(text, number))
        return true;
    for (*number = 0; *number <= OPERATION_DISCARDED_PUBLISH; ++*number)
        if (is_spelling_of(text, spell(scratch, FAMILY_OPERATION, *number)))
            return true;
    return false;
}

static void set_operation_type(struct draft *draft, struct route_operation *operation,
                               struct span value)
{
    int32_t number;

    if (operation->name.len)
        return;
    if (operation_number(&draft->scratch, value, &number)) {
        if (number > 0 && number <= OPERATION_DISCARDED_PUBLISH)
            operation->kind = (enum operation_kind)number;
        value = spell(&draft->scratch, FAMILY_OPERATION, number);
    }
    set_name(draft, &operation->name, value);
}

static void set_feedback(struct draft *draft, struct span *feedback, struct span value)
{
    int32_t number;

    if (span_to_i32(value, &number) || constant_value(FAMILY_REASON, value, &number))
        value = number ? spell(&draft->scratch, FAMILY_REASON, number) : NO_SPAN;
    else if (is_spelling_of(value, SPAN("NotDelivered")))
        value = SPAN("NotDelivered");
    if (!span_is_nocase(value, "None"))
        set_name(draft, feedback, value);
}

static bool set_counter(int32_t *counter, struct span value)
{
    int32_t number;

    if (!span_to_i32(value, &number) || number < 0)
        return false;
    if (*counter == NOT_COUNTED)
        *counter = number;
    return true;
}

static bool set_time(int64_t *time, enum field_kind kind, struct span value)
{
    /* A shorter date or time has lost digits, perhaps a leading zero, and would be misread. */
    const size_t least = kind == CLOCK && span_all(value, is_digit) && value.len != 6 ? 8 : 6;

    if (value.len < least)
        return false;
    const int64_t read = kind == DATE ? moment_take_date(&value) : moment_take_clock(&value);

    if (read == NO_MOMENT || value.len)
        return false;
    if (*time == NO_MOMENT)
        *time = read;
    return true;
}

static void *holder_of(struct draft *draft, enum activity_group group)
{
    switch (group) {
    case GROUP_OPERATION:
        return draft_operation(draft);
    case GROUP_MQMD:
        return &draft->outer;
    case GROUP_EMBEDDED_MQMD:
        return &draft->embedded;
    default:
        return &draft->activity;
    }
}

void draft_set(struct draft *draft, const struct activity_field *field, struct span value)
{
    void *holder = holder_of(draft, field->group);
    bool sound = true;

    if (!holder || value.len == 0)
        return;
    void *member = (char *)holder + field->member;

    switch (field->kind) {
    case NAME:
        set_name(draft, member, value);
        break;
    case ID:
        sound = set_id(draft, member, value);
        break;
    case COUNTER:
        sound = set_counter(member, value);
        break;
    case OPERATION_TYPE:
        set_operation_type(draft, holder, value);
        break;
    case FEEDBACK:
        set_feedback(draft, member, value);
        break;
    case DATE:
    case CLOCK:
        sound = set_time(member, field->kind, value);
        break;
    }
    if (!sound)
        warning(draft->place, "a value makes no sense, and is left out: %s '%.*s'", field->label,
                SPAN_ARG(span_first(value, 64)));
}

struct traced draft_traced(const struct draft *draft)
{
    if (draft->embedded.msgid.len)
        return draft->embedded;
    /* On a transmission queue a message gets a new MsgId, and its own becomes the CorrelId. */
    if (span_is(draft->outer.format, "MQXMIT"))
        return (struct traced){.msgid = draft->outer.correlid};
    return draft->outer;
}

struct activity draft_finish(struct draft *draft)
{
    struct activity activity = draft->activity;
    const size_t count = activity.operations.count;

    draft->activity = (struct activity){0};
    if (count) {
        activity.operations.items =
            memory_resize(activity.operations.items, count * sizeof(struct route_operation));
        activity.operations.capacity = count;
    }
    return activity;
}

void draft_free(struct draft *draft)
{
    free(draft->activity.operations.items);
    buf_free(&draft->scratch);
}
