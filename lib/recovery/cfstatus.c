/* Turns the output of DISPLAY CFSTATUS and DISPLAY CFSTRUCT into events of the history. */
#include "recovery/history.h"
#include "recovery/keywords.h"

/* What is shown for one structure. */
struct display {
    struct history *history;
    struct cf_event base;
    struct span text;
    bool damaged;
    bool is_command; /* the echo of one, which may have been refused */
};

static struct span value(const struct display *display, const char *key)
{
    return value_of_key(display->text, key);
}

static void add(const struct display *display, enum event_kind kind, struct span detail)
{
    struct cf_event event = display->base;

    event.kind = kind;
    event.detail = span_first(detail, CF_NAME_LIMIT);
    history_add(display->history, &event);
}

static bool is_not_filler(char c)
{
    return !is_one_of(c, "0-. ");
}

static struct log_time time_of(struct display *display, const char *date, const char *clock)
{
    const moment when = moment_of_mq(value(display, date), value(display, clock));

    if (when == NO_MOMENT) {
        display->damaged |= span_any(value(display, date), is_not_filler);
        return NO_LOG_TIME;
    }
    if (!display->base.time.dated && when > display->history->last_displayed)
        display->history->last_displayed = when;
    return (struct log_time){moment_floor(when, SECOND), true, false};
}

static void add_backup(struct display *display)
{
    const struct span first = value(display, "BKUPSRBA"), last = value(display, "BKUPERBA");
    struct cf_event event = display->base;

    event.kind = EVENT_BACKUP_DISPLAYED;
    event.time = time_of(display, "BKUPDATE", "BKUPTIME");
    if (!event.time.dated)
        return;
    event.prefix = NO_SPAN;
    event.qmgr = span_first(value(display, "QMNAME"), CF_NAME_LIMIT);
    event.detail = span_first(value(display, "LOGS"), CF_NAME_LIMIT);
    display->damaged |= first.len && !address_parse(first, &event.first);
    display->damaged |= last.len && !address_parse(last, &event.last);
    history_add(display->history, &event);
}

static void add_state(struct display *display)
{
    const struct span status = value(display, "STATUS"), type = value(display, "TYPE");
    const bool failed = span_is_nocase(status, "FAILED"),
               recovering = span_is_nocase(status, "INRECOVER");

    /* For a connection or a message data set, STATUS is its own and not the structure's. */
    if (span_is_nocase(type, "CONNECT")) {
        if (!span_is_nocase(status, "NONE"))
            history_add_user(display->history, display->base, value(display, "QMNAME"));
        add(display, failed ? EVENT_DOUBT : EVENT_MENTIONED, status);
    } else if (span_is_nocase(type, "SMDS")) {
        add(display, failed || recovering ? EVENT_ERROR : EVENT_MENTIONED, status);
    } else if (failed || (!status.len && span_any(value(display, "FAILDATE"), is_not_filler))) {
        /* A failure date alone may be of a failure that is long over. */
        if (!display->base.time.dated || !failed)
            display->base.time = time_of(display, "FAILDATE", "FAILTIME");
        add(display, failed ? EVENT_FAILURE_DISPLAYED : EVENT_FAILED, NO_SPAN);
    } else if (recovering) {
        add(display, EVENT_RECOVERY_DISPLAYED, NO_SPAN);
    } else if (span_is_nocase(status, "ACTIVE") || span_is_nocase(status, "INBACKUP")) {
        add(display, EVENT_HEALTHY, NO_SPAN);
    } else {
        add(display, status.len ? EVENT_DOUBT : EVENT_MENTIONED, status);
    }
}

static void add_definition(const struct display *display)
{
    if (span_is_nocase(value(display, "RECOVER"), "NO"))
        add(display, display->is_command ? EVENT_RECOVER_NO_ORDERED : EVENT_RECOVER_NO, NO_SPAN);
    else if (span_is_nocase(value(display, "RECOVER"), "YES") && !display->is_command)
        add(display, EVENT_RECOVER_YES, NO_SPAN);
}

static bool names_structure(const struct pair *pair)
{
    return span_is_nocase(pair->key, "CFSTATUS") || span_is_nocase(pair->key, "CFSTRUCT");
}

/* Takes the text up to the next structure's name. */
static void read_display(struct display display, struct span *text)
{
    static const char *const facts[] = {"STATUS",   "QMNAME", "BKUPDATE",
                                        "FAILDATE", "CFTYPE", "RECOVER"};
    struct span ahead = display.text = *text;
    unsigned seen = 0; /* a bit for each of the facts; the echo of a command has none */

    for (struct pair pair; take_pair(&ahead, &pair) && !names_structure(&pair); *text = ahead) {
        display.damaged |= !pair.closed && !span_is_nocase(pair.key, "DESCR");
        for (unsigned i = 0; i < COUNT_OF(facts); i++) {
            /* A second value is another structure's, whose name has been lost. */
            display.damaged |= span_is_nocase(pair.key, facts[i]) && seen >> i & 1;
            seen |= (unsigned)span_is_nocase(pair.key, facts[i]) << i;
        }
    }
    display.text.len -= text->len;
    if (!seen && !display.damaged)
        return;
    if (span_is_nocase(value(&display, "CFTYPE"), "ADMIN"))
        display.base.structure = SPAN("CSQ_ADMIN");
    if (!display.base.speaker.len)
        display.base.speaker = span_first(value(&display, "QMNAME"), CF_NAME_LIMIT);
    ahead = display.text;
    for (struct pair pair; take_pair(&ahead, &pair);)
        while (pair.closed && span_is_nocase(pair.key, "LOGS") && pair.value.len)
            history_add_user(display.history, display.base, take_name(&pair.value));
    add_backup(&display);
    add_state(&display);
    add_definition(&display);
    if (display.damaged) {
        damage(&display.base.place, "the CFSTATUS of %.*s is cut off or altered: display it again",
               SPAN_ARG(display.base.structure));
        add(&display, EVENT_DAMAGED, NO_SPAN);
    }
}

void cfstatus_read(struct history *history, const struct console_message *message,
                   struct cf_event base)
{
    struct span text = buf_span(&message->text);
    /* The console's form has a closing line, so there a cut can be told. */
    const bool cut = message->too_long ||
                     (message->id[3] == 'M' &&
                      (message->awaits_more || (mentions(text, "DISPLAY CFSTATUS DETAILS") &&
                                                !mentions(text, "END CFSTATUS"))));
    const bool is_command = mentions(text, "ALTER CFSTRUCT(") || mentions(text, "ALT CFSTRUCT(") ||
                            mentions(text, "DEFINE CFSTRUCT(") || mentions(text, "DEF CFSTRUCT(");
    struct display display = {history, base, NO_SPAN, cut, is_command};
    bool lost_name = false;

    memcpy(display.base.id, mentions(text, "RECOVER(") ? "CFSTRUCT" : "CFSTATUS", sizeof base.id);
    for (struct pair pair; take_pair(&text, &pair);) {
        struct span rest = pair.value;

        if (names_structure(&pair) && pair.closed && rest.len && rest.len <= CF_NAME_LIMIT &&
            take_name(&rest).len == pair.value.len) {
            display.base.structure = pair.value;
            read_display(display, &text);
        } else {
            lost_name |=
                names_structure(&pair) ? !pair.closed : span_is_nocase(pair.key, "BKUPDATE");
        }
    }
    if (lost_name || (cut && !display.base.structure.len)) {
        damage(&message->place, "this CFSTATUS has lost its structure's name: display it again");
        add(&(struct display){.history = history, .base = base}, EVENT_DAMAGED, NO_SPAN);
    }
}
