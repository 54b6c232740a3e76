#include "recovery/csq.h"

#include "base/hex.h"
#include "recovery/cfstatus.h"
#include "recovery/keywords.h"

struct meaning {
    const char *id; /* without the severity, which can differ between versions */
    enum event_kind kind;
    const char *first, *last; /* the keywords of the addresses that it must have */
};

/* CSQJ001I's ENDRBA is the size of the data set and not what was written, so it is not here. */
static const struct meaning meanings[] = {
    {"CSQE005", EVENT_USED, NULL, NULL},
    {"CSQE006", EVENT_USED, NULL, NULL},
    {"CSQE035", EVENT_FAILED, NULL, NULL},
    {"CSQE040", EVENT_BACKUP_OVERDUE, NULL, NULL},
    {"CSQE041", EVENT_BACKUP_OVERDUE, NULL, NULL},
    {"CSQE101", EVENT_MENTIONED, NULL, NULL},
    {"CSQE102", EVENT_HEALTHY, NULL, NULL},
    {"CSQE104", EVENT_RECOVERING, NULL, NULL},
    {"CSQE105", EVENT_MENTIONED, NULL, NULL},
    {"CSQE106", EVENT_BACKUP_FAILED, NULL, NULL},
    {"CSQE112", EVENT_RECOVERY_FAILED, NULL, NULL},
    {"CSQE120", EVENT_BACKUP_STARTED, "RBA", NULL},
    {"CSQE121", EVENT_BACKUP_COMPLETED, NULL, "RBA"},
    {"CSQE130", EVENT_RECOVERING, NULL, NULL},
    {"CSQE131", EVENT_RECOVERED, NULL, NULL},
    {"CSQE132", EVENT_READ_STARTED, "LRSN", "LRSN"},
    {"CSQE133", EVENT_READ_PROGRESS, "LRSN", NULL},
    {"CSQE134", EVENT_READ_COMPLETED, NULL, NULL},
    {"CSQE135", EVENT_RECOVERING, NULL, NULL},
    {"CSQE153", EVENT_FAILED, NULL, NULL},
    {"CSQE158", EVENT_RECOVERY_FAILED, NULL, NULL},
    {"CSQJ001", EVENT_LOG_PASSED, NULL, "STARTRBA"},
    {"CSQJ002", EVENT_LOG_PASSED, NULL, "ENDRBA"},
    {"CSQJ003", EVENT_LOG_PASSED, NULL, "ENDRBA"},
    {"CSQJ077", EVENT_LOG_UNREADABLE, NULL, NULL},
    {"CSQJ099", EVENT_LOG_PASSED, NULL, "STARTRBA"},
    {"CSQJ113", EVENT_LOG_LACKS, "RBA", NULL},
    {"CSQJ370", EVENT_LOG_AT, NULL, "Latest RBA"},
};

enum { PREFIX_LIMIT = 8, STRUCTURE_NAME_LIMIT = 12, QMGR_NAME_LIMIT = 4, REASON_DIGITS = 8 };

static const struct meaning *meaning_of(const char *id)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (span_starts(span_of(id), span_of(meanings[i].id)))
            return &meanings[i];
    return NULL;
}

/* Empty where a paste has lost it, and the text starts with the csect or the sentence. */
static struct span command_prefix(struct span text)
{
    static const char *const openings[] = {"Backup", "Recover", "Recovery", "Unable", "Auto",
                                           "LOG",    "RBA",     "CURRENT",  "END",    "FULL"};
    const struct span word = span_take_word(&text);

    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_is_nocase(word, openings[i]))
            return NO_SPAN;
    if (word.len > PREFIX_LIMIT || (word.len == PREFIX_LIMIT && span_starts(word, SPAN("CSQ"))))
        return NO_SPAN;
    return word;
}

static struct span structure_in(struct span text)
{
    const struct span name = name_after(text, "structure");

    return name.len <= STRUCTURE_NAME_LIMIT ? name : NO_SPAN;
}

/* A long RBA that the end of the input cuts can pass for a short one. */
static bool take_address(struct history *history, const struct console_message *message,
                         struct span *text, const char *keyword, uint64_t *address)
{
    if (!keyword)
        return true;
    *text = text_after(*text, keyword);
    const struct span digits = hex_take(text);
    const bool is_rba = strcmp(keyword, "LRSN") != 0;

    if (is_rba && digits.len == 16)
        history->has_long_rbas = true;
    else if (is_rba && history->has_long_rbas && message->unterminated && text->len == 0)
        return false;
    return (text->len == 0 || !is_alnum(text->ptr[0])) && address_parse(digits, address);
}

/* The name of a connection is CSQE, the group, the queue manager and two digits. */
static void learn_identity(struct history *history, struct span prefix, struct span text)
{
    struct span name = name_after(text, "connected as");

    if (!prefix.len || name.len != 14 || !span_take(&name, SPAN("CSQE")))
        return;
    struct member_names *identity = map_obtain(&history->identities, prefix, sizeof *identity);
    struct span qmgr = span_part(name, 4, 4);

    identity->group = map_intern(&history->strings, span_first(name, 4));
    identity->qmgr = map_intern(&history->strings, span_take_until(&qmgr, '@'));
}

static void learn_data_sets(struct history *history, struct span prefix, struct span text)
{
    while (text.len) {
        const struct span name = take_name(&text);

        if (span_index(name, '.') != NOT_FOUND && is_upper(name.ptr[0])) {
            struct span *owner = map_obtain(&history->data_sets, name, sizeof *owner);

            *owner = map_intern(&history->strings, prefix);
        }
    }
}

/* CSQE130I names the member whose log holds the backup. */
static void add_log_in_use(struct history *history, struct cf_event event, struct span text)
{
    event.kind = EVENT_USED;
    event.prefix = NO_SPAN;
    event.qmgr = name_after(text, "using");
    if (event.qmgr.len && event.qmgr.len <= QMGR_NAME_LIMIT && !span_is_nocase(event.qmgr, "log"))
        history_add(history, &event);
}

static void add_damage(struct history *history, struct cf_event event, const char *lost)
{
    damage(&event.place, "%s has no readable %s: the message is cut off or altered", event.id,
           lost);
    event.kind = EVENT_DAMAGED;
    history_add(history, &event);
}

static void read_details(struct history *history, struct cf_event *event, struct span text)
{
    struct span reason = text_after(text, "reason");

    if (hex_take(&reason).len == REASON_DIGITS)
        event->detail = span_first(text_after(text, "reason"), REASON_DIGITS);
    if (event->kind == EVENT_USED)
        learn_identity(history, event->prefix, text);
    if (event->kind == EVENT_RECOVERING)
        add_log_in_use(history, *event, text);
    if (event_is(event, KIND(LOG_AT) | KIND(LOG_PASSED)))
        learn_data_sets(history, event->prefix, text);
    if (event->kind == EVENT_LOG_UNREADABLE && name_after(text, "QMGR").len) {
        event->qmgr = span_first(name_after(text, "QMGR"), PREFIX_LIMIT);
        event->prefix = NO_SPAN;
    }
}

/* Good news needs a whole name: PAY may be what is left of PAY2. */
static bool name_may_be_cut(const struct console_message *message, const struct cf_event *event)
{
    const struct span text = buf_span(&message->text);

    return message->unterminated &&
           event->structure.ptr + event->structure.len == text.ptr + text.len &&
           event_is(event, KIND(BACKUP_COMPLETED) | KIND(RECOVERED) | KIND(HEALTHY));
}

/* The wording is recalled, and a backup's age needs no RBA. */
static bool is_worded_without_rba(const struct console_message *message,
                                  const struct cf_event *event)
{
    const struct span text = buf_span(&message->text);

    return event->kind == EVENT_BACKUP_COMPLETED && !message->awaits_more &&
           !message->unterminated && mentions(text, "complete") && !mentions(text, "RBA") &&
           !span_ends(text, SPAN(" at"));
}

static void read_message(struct history *history, const struct console_message *message,
                         const struct meaning *meaning)
{
    const struct span text = buf_span(&message->text);
    struct cf_event event = event_of_message(message, meaning->kind);
    struct span rest = text;

    event.prefix = command_prefix(text);
    if (meaning->kind < EVENT_LOG_AT) {
        event.structure = structure_in(text);
        if (!event.structure.len || name_may_be_cut(message, &event)) {
            event.structure = NO_SPAN;
            add_damage(history, event, "structure name");
            return;
        }
        rest = span_from(text, (size_t)(event.structure.ptr - text.ptr) + event.structure.len);
    }
    if (is_worded_without_rba(message, &event))
        warning(&event.place, "%s gives no RBA: check that the message is whole", event.id);
    else if (!take_address(history, message, &rest, meaning->first, &event.first) ||
             !take_address(history, message, &rest, meaning->last, &event.last))
        add_damage(history, event, meaning->last ? meaning->last : meaning->first);
    read_details(history, &event, text);
    history_add(history, &event);
}

void csq_read(void *history, const struct console_message *message)
{
    const struct meaning *meaning = meaning_of(message->id);
    const struct span text = buf_span(&message->text);

    if (meaning)
        read_message(history, message, meaning);
    else if (mentions(text, "CFSTATUS") || mentions(text, "BKUP"))
        cfstatus_read(history, message, message->id[0] ? command_prefix(text) : NO_SPAN);
}
