/* Turns the CSQ messages of MQ for z/OS into events of the history. */
#include "base/hex.h"
#include "recovery/history.h"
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
    {"CSQE008", EVENT_USED, NULL, NULL},
    {"CSQE035", EVENT_FAILED, NULL, NULL},
    {"CSQE040", EVENT_BACKUP_OVERDUE, NULL, NULL},
    {"CSQE041", EVENT_BACKUP_OVERDUE, NULL, NULL},
    {"CSQE101", EVENT_MENTIONED, NULL, NULL},
    {"CSQE102", EVENT_RECOVERY_REFUSED, NULL, NULL},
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
    {"CSQJ099", EVENT_LOG_STARTED, NULL, "STARTRBA"},
    {"CSQJ113", EVENT_LOG_LACKS, "RBA", NULL},
    {"CSQJ370", EVENT_LOG_AT, NULL, "Latest RBA"},
};

enum { PREFIX_LIMIT = 8, QMGR_NAME_LIMIT = 4, REASON_DIGITS = 8 };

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

    return name.len <= CF_NAME_LIMIT ? name : NO_SPAN;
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
static struct member_names connection_after(struct span text, const char *keyword)
{
    const struct span name = name_after(text, keyword);
    struct span qmgr = span_part(name, 8, 4);

    if (name.len != 14 || !span_starts(name, SPAN("CSQE")))
        return (struct member_names){NO_SPAN, NO_SPAN};
    return (struct member_names){span_part(name, 4, 4), span_take_until(&qmgr, '@')};
}

static void learn_members(struct history *history, const struct cf_event *event, struct span text)
{
    const struct member_names own = connection_after(text, "connected as");
    const struct span peer = name_after(text, event->kind == EVENT_USED ? "event from" : "using");

    if (own.qmgr.len && event->prefix.len)
        *(struct member_names *)map_obtain(&history->identities, event->prefix, sizeof own) =
            (struct member_names){map_intern(&history->strings, own.group),
                                  map_intern(&history->strings, own.qmgr)};
    history_add_user(history, *event, connection_after(text, "connection name").qmgr);
    if (event_is(event, KIND(USED) | KIND(RECOVERING)) && peer.len <= QMGR_NAME_LIMIT &&
        !span_is_nocase(peer, "log"))
        history_add_user(history, *event, peer);
}

static void learn_data_sets(struct history *history, struct span prefix, struct span text)
{
    while (text.len) {
        const struct span name = take_name(&text);

        if (span_index(name, '.') != NOT_FOUND && is_upper(name.ptr[0]))
            *(struct span *)map_obtain(&history->data_sets, name, sizeof prefix) =
                map_intern(&history->strings, prefix);
    }
}

static void add_damage(struct history *history, struct cf_event event, const char *lost)
{
    damage(&event.place, "%s has no readable %s: the message is cut off or altered", event.id,
           lost);
    event.kind = EVENT_DAMAGED;
    history_add(history, &event);
}

static void add_with_details(struct history *history, struct cf_event event, struct span text)
{
    struct span reason = text_after(text, "reason");

    if (hex_take(&reason).len == REASON_DIGITS)
        event.detail = span_first(text_after(text, "reason"), REASON_DIGITS);
    if (event.structure.len)
        learn_members(history, &event, text);
    else if (event_is(&event, GIVES_RBA))
        learn_data_sets(history, event.prefix, text);
    if (event.kind == EVENT_ERROR && name_after(text, "FOR QMGR").len) {
        event.qmgr = span_first(name_after(text, "FOR QMGR"), PREFIX_LIMIT);
        event.prefix = NO_SPAN;
    }
    history_add(history, &event);
}

static void read_message(struct history *history, const struct console_message *message,
                         const struct meaning *meaning, struct cf_event event)
{
    const struct span text = buf_span(&message->text);
    struct span rest = text;

    if (meaning->kind < EVENT_LOG_AT) {
        event.structure = structure_in(text);
        rest = span_from(text, event.structure.len
                                   ? (size_t)(event.structure.ptr - text.ptr) + event.structure.len
                                   : 0);
        /* Good news needs a whole name: PAY may be what is left of PAY2. */
        if (!event.structure.len ||
            (message->unterminated && !rest.len && event_is(&event, WORKING))) {
            event.structure = NO_SPAN;
            add_damage(history, event, "structure name");
            return;
        }
    }
    if (!take_address(history, message, &rest, meaning->first, &event.first) ||
        !take_address(history, message, &rest, meaning->last, &event.last))
        add_damage(history, event, meaning->last ? meaning->last : meaning->first);
    add_with_details(history, event, text);
}

/* Any other message counts if it is an error of a structure or a log, or names a connection. */
static void read_other(struct history *history, const struct console_message *message,
                       struct cf_event event)
{
    const struct span text = buf_span(&message->text);
    /* CSQ9 is the command parser. What it refuses has changed nothing, but RECOVER has a cause. */
    const bool is_error = message->id[0] && is_one_of(message->id[7], "EAD") &&
                          (message->id[3] != '9' || mentions(text, "RECOVER CFSTRUCT"));

    if (is_error
            ? !is_one_of(message->id[3], "EJR") && !mentions(text, "structure") &&
                  !mentions(text, "CFSTRUCT") && !mentions(text, "BSDS") && !mentions(text, "SMDS")
            : !connection_after(text, "connection name").qmgr.len)
        return;
    const struct span bracketed = value_of_key(text, "CFSTRUCT");

    event.structure = bracketed.len ? span_first(bracketed, CF_NAME_LIMIT) : structure_in(text);
    /* In a text that is all capitals, the word may be no name. Then it makes no row by itself. */
    if (event.structure.len && !span_any(event.structure, is_lower) &&
        !span_any(event.structure, is_asterisk) &&
        (bracketed.len || !is_error || span_any(text, is_lower)))
        add_with_details(history, event, text);
    const struct span second = structure_in(text_after(text, "structure"));

    if (second.len && !span_any(second, is_lower) && !span_equal(second, event.structure))
        event.structure = NO_SPAN; /* an error of several counts against all */
    event.kind = EVENT_ERROR;
    if (is_error)
        add_with_details(history, event, text);
}

static void read_backup_command(struct history *history, struct span text, struct cf_event event)
{
    struct span names = value_of_key(text, "CFSTRUCT");

    event.kind = EVENT_BACKUP_ORDERED;
    event.detail = span_take_until(&names, '*');
    event.first = span_u64_or(value_of_key(text, "EXCLINT"), 0);
    history_add(history, &event);
}

void csq_read(struct history *history, const struct console_message *message)
{
    const struct meaning *meaning = meaning_of(message->id);
    const struct span text = buf_span(&message->text),
                      prefix = message->id[0] ? command_prefix(text) : NO_SPAN;
    struct cf_event event = {.kind = meaning ? meaning->kind : EVENT_USED,
                             .prefix = prefix,
                             .speaker = prefix,
                             .first = NO_ADDRESS,
                             .last = NO_ADDRESS,
                             .time = message->time,
                             .place = message->place};

    memcpy(event.id, message->id, sizeof event.id);
    if (value_of_key(text, "EXCLINT").len)
        read_backup_command(history, text, event);
    if (meaning)
        read_message(history, message, meaning, event);
    else if (message->id[3] != '9' &&
             (mentions(text, "CFSTATUS") || mentions(text, "BKUP") || mentions(text, "RECOVER(")))
        cfstatus_read(history, message, event);
    else
        read_other(history, message, event);
}
