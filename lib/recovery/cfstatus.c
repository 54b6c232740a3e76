#include "recovery/cfstatus.h"

#include "recovery/keywords.h"

enum cfstatus_field {
    TYPE,
    CFTYPE,
    STATUS,
    QMNAME,
    LOGS,
    BKUPDATE,
    BKUPTIME,
    BKUPSRBA,
    BKUPERBA,
    FAILDATE,
    FAILTIME,
    FIELD_COUNT
};

static const char *const keys[FIELD_COUNT] = {"TYPE",     "CFTYPE",   "STATUS",   "QMNAME",
                                              "LOGS",     "BKUPDATE", "BKUPTIME", "BKUPSRBA",
                                              "BKUPERBA", "FAILDATE", "FAILTIME"};

enum { NAME_LIMIT = 12 };

/* What is shown for one structure. */
struct display {
    struct history *history;
    struct cf_event base;
    struct span values[FIELD_COUNT];
    bool has_facts; /* the echo of a command has none */
    bool damaged;
};

static void add(const struct display *display, enum event_kind kind, struct span detail)
{
    struct cf_event event = display->base;

    event.kind = kind;
    event.detail = span_first(detail, NAME_LIMIT);
    history_add(display->history, &event);
}

static void add_users(const struct display *display, struct span names)
{
    struct cf_event event = display->base;

    event.kind = EVENT_USED;
    event.prefix = NO_SPAN;
    while (names.len) {
        event.qmgr = span_first(take_name(&names), NAME_LIMIT);
        if (event.qmgr.len)
            history_add(display->history, &event);
    }
}

static bool is_not_filler(char c)
{
    return !is_one_of(c, "0-. ");
}

static struct log_time time_of(struct display *display, enum cfstatus_field date,
                               enum cfstatus_field clock)
{
    const moment when = moment_of_mq(display->values[date], display->values[clock]);

    if (when == NO_MOMENT) {
        display->damaged = display->damaged || span_any(display->values[date], is_not_filler);
        return NO_LOG_TIME;
    }
    if (!display->base.time.dated && when > display->history->last_displayed)
        display->history->last_displayed = when;
    return (struct log_time){moment_floor(when, SECOND), true};
}

static uint64_t address_of(struct display *display, enum cfstatus_field field)
{
    uint64_t address = NO_ADDRESS;

    if (display->values[field].len && !address_parse(display->values[field], &address))
        display->damaged = true;
    return address;
}

static void add_backup(struct display *display)
{
    struct cf_event event = display->base;

    event.kind = EVENT_BACKUP_DISPLAYED;
    event.time = time_of(display, BKUPDATE, BKUPTIME);
    if (!event.time.dated)
        return;
    event.prefix = NO_SPAN;
    event.qmgr = span_first(display->values[QMNAME], NAME_LIMIT);
    event.first = address_of(display, BKUPSRBA);
    event.last = address_of(display, BKUPERBA);
    history_add(display->history, &event);
}

static void add_state(struct display *display)
{
    const struct span status = display->values[STATUS];
    struct cf_event failure = display->base;

    if (span_is_nocase(status, "FAILED") ||
        (!status.len && span_any(display->values[FAILDATE], is_not_filler))) {
        /* A failure date alone may be of a failure that is long over. */
        failure.kind = status.len ? EVENT_FAILURE_DISPLAYED : EVENT_FAILED;
        if (!failure.time.dated || !status.len)
            failure.time = time_of(display, FAILDATE, FAILTIME);
        history_add(display->history, &failure);
    } else if (span_is_nocase(status, "INRECOVER")) {
        add(display, EVENT_RECOVERY_DISPLAYED, NO_SPAN);
    } else if (span_is_nocase(status, "ACTIVE") || span_is_nocase(status, "INBACKUP")) {
        add(display, EVENT_HEALTHY, NO_SPAN);
    } else {
        add(display, status.len ? EVENT_DOUBT : EVENT_MENTIONED, status);
    }
}

/* For a connection or a message data set, STATUS is its own and not the structure's. */
static bool is_of_a_part(const struct display *display)
{
    return span_is_nocase(display->values[TYPE], "CONNECT") ||
           span_is_nocase(display->values[TYPE], "SMDS");
}

static void end_display(struct display *display)
{
    const struct span status = display->values[STATUS];

    if (!display->base.structure.len || (!display->has_facts && !display->damaged))
        return;
    if (span_is_nocase(display->values[CFTYPE], "ADMIN"))
        display->base.structure = SPAN("CSQ_ADMIN");
    add_users(display, display->values[LOGS]);
    if (!is_of_a_part(display)) {
        add_backup(display);
        add_state(display);
    } else {
        if (!span_is_nocase(status, "NONE"))
            add_users(display, display->values[QMNAME]);
        add(display, span_is_nocase(status, "FAILED") ? EVENT_DOUBT : EVENT_MENTIONED, status);
    }
    if (display->damaged) {
        damage(&display->base.place, "the CFSTATUS of %.*s is cut off or altered: display it again",
               SPAN_ARG(display->base.structure));
        add(display, EVENT_DAMAGED, NO_SPAN);
    }
}

static void take_value(struct display *display, const struct pair *pair)
{
    display->damaged = display->damaged || !pair->closed;
    for (enum cfstatus_field field = 0; field < FIELD_COUNT; field++) {
        if (!pair->closed || !span_is_nocase(pair->key, keys[field]))
            continue;
        /* A second value is another structure's, whose name has been lost. */
        if (field == LOGS && display->values[LOGS].len)
            add_users(display, pair->value);
        else if (display->values[field].ptr)
            display->damaged = display->damaged || display->has_facts;
        else
            display->values[field] = pair->value;
        display->has_facts = display->has_facts || field != TYPE;
    }
}

static bool names_structure(const struct pair *pair)
{
    return span_is_nocase(pair->key, "CFSTATUS") || span_is_nocase(pair->key, "CFSTRUCT");
}

static bool is_one_name(const struct pair *pair)
{
    struct span rest = pair->value;

    return pair->closed && pair->value.len <= NAME_LIMIT && take_name(&rest).len == pair->value.len;
}

/* The console's form has a closing line, so there a cut can be told. */
static bool is_cut(const struct console_message *message)
{
    const struct span text = buf_span(&message->text);

    return message->too_long || message->awaits_more ||
           (mentions(text, "DISPLAY CFSTATUS DETAILS") && !mentions(text, "END CFSTATUS"));
}

void cfstatus_read(struct history *history, const struct console_message *message,
                   struct span prefix)
{
    struct display empty = {.history = history, .base = event_of_message(message, EVENT_DAMAGED)};
    struct span text = buf_span(&message->text);
    bool lost_name = false;

    empty.base.prefix = prefix;
    struct display display = empty;

    for (struct pair pair; take_pair(&text, &pair);) {
        if (names_structure(&pair)) {
            end_display(&display);
            display = empty;
            display.base.structure = is_one_name(&pair) ? pair.value : NO_SPAN;
            lost_name = lost_name || !pair.closed;
        } else if (display.base.structure.len) {
            take_value(&display, &pair);
        } else {
            lost_name = lost_name || span_is_nocase(pair.key, keys[BKUPDATE]);
        }
    }
    const bool cut = span_starts(span_of(message->id), SPAN("CSQM")) && is_cut(message);

    display.damaged = display.damaged || cut || message->too_long;
    end_display(&display);
    if (lost_name || (cut && !display.base.structure.len)) {
        damage(&message->place, "this CFSTATUS has lost its structure's name: display it again");
        add(&empty, EVENT_DAMAGED, NO_SPAN);
    }
}
