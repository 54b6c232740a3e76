#include "ledger/expiry.h"

/* The descriptor's Expiry is in tenths of a second. */
#define EXPIRY_UNIT (100 * MILLISECOND)

/* A log's times may be cut to the second, and a get is logged just after MQ looks at the clock. */
#define LEEWAY SECOND

/* A MsgId that MQ makes starts with "AMQ " and the first 12 bytes of the queue manager's name. */
enum { MAKER_SIZE = 16 };

#define NO_ENTRY UINT64_MAX

struct expiry_report {
    size_t log;
    char subject[ID_SIZE]; /* the id by which it names a message */
    uint64_t pos;
    char msgid[ID_SIZE];
    struct window time;

    /* Of the entries with that id, the one whose get is nearest to the report in the log. */
    uint64_t offset;   /* in the ledger's `entries`, or NO_ENTRY */
    uint64_t distance; /* in bytes of log */
};

/*
 * Expiry is what was left when the message reached this queue, so it counts from the put in this
 * log. PutTime will not do: it may be from an earlier hop, and from another machine's clock.
 */
void expiry_open(struct ledger_entry *entry, const struct row_facts *put)
{
    const unsigned doubts = ASSUMED_PUTTIME | ASSUMED_LAYOUT | ASSUMED_VERSION;

    entry->is_expiry_report = put->expired_id.len > 0;
    entry->may_be_reported = put->expiry || put->asks_for_expiry_report;
    entry->is_reported_by_correlid = entry->may_be_reported && put->passes_correlid;
    entry->expiry =
        put->op == OP_PUT && !put->is_damaged && !(put->assumed & doubts) ? put->expiry : 0;
}

int64_t expiry_length(const struct ledger_entry *entry)
{
    return entry->expiry * EXPIRY_UNIT;
}

moment expiry_deadline(const struct ledger_entry *entry)
{
    return entry->expiry && entry->put.time.until != NO_MOMENT
               ? entry->put.time.until + expiry_length(entry)
               : NO_MOMENT;
}

bool expiry_was_beaten(const struct ledger_entry *entry)
{
    const moment put = entry->put.time.from, get = entry->get.time.until;

    return entry->expiry && put != NO_MOMENT && get != NO_MOMENT &&
           !(entry->get.assumed & ASSUMED_PUTTIME) && get < put + expiry_length(entry);
}

bool expiry_has_passed(const struct ledger_entry *entry)
{
    const moment deadline = expiry_deadline(entry);

    return entry->fate == FATE_ON_QUEUE && deadline != NO_MOMENT &&
           deadline < entry->log->last_time;
}

/* A unit of work that got just this message, and put another, is an application's. */
static bool was_got_by_application(const struct ledger_entry *entry)
{
    return entry->get.txn_got_one && entry->get.txn_gets_and_puts;
}

bool expiry_is_possible(const struct ledger_entry *entry)
{
    return (entry->fate == FATE_CONSUMED || entry->fate == FATE_SENT) && !entry->is_from_file &&
           attrs_find(entry->note, attr_keys[ATTR_EXPIRY]).len && !expiry_was_beaten(entry) &&
           !was_got_by_application(entry);
}

static bool was_surely_got(const struct ledger_entry *entry)
{
    return (entry->fate == FATE_CONSUMED || entry->fate == FATE_SENT) && !entry->is_from_file &&
           !(entry->get.assumed & ASSUMED_GAP);
}

/*
 * Makes the fate EXPIRED if the get surely came after the deadline, and was not an application's.
 */
void expiry_close(struct ledger_entry *entry)
{
    const moment deadline = expiry_deadline(entry);
    const struct stay_event *get = &entry->get;

    if (deadline != NO_MOMENT && was_surely_got(entry) && get->time.from >= deadline + LEEWAY &&
        !(get->assumed & ASSUMED_PUTTIME) && !was_got_by_application(entry))
        entry->fate = FATE_EXPIRED;
}

void expiry_note_report(struct ledger *ledger, const struct step *step)
{
    const struct row_facts *put = step->facts;
    struct expiry_report report = {
        .log = ledger->log->number, .pos = put->pos, .time = put->time, .offset = NO_ENTRY};

    if (put->op != OP_PUT || !step->operation || !id_parse(report.subject, put->expired_id) ||
        id_is_zero(report.subject))
        return;
    memcpy(report.msgid, put->has_xqh ? put->xqh_msgid : put->ids.msgid, ID_SIZE);
    *ARRAY_PUSH(ledger->reports) = report;
}

static int by_subject(const struct expiry_report *x, const struct expiry_report *y)
{
    return x->log != y->log ? ORDER_OF(x->log, y->log) : memcmp(x->subject, y->subject, ID_SIZE);
}

static int by_subject_and_pos(const void *a, const void *b)
{
    const struct expiry_report *x = a, *y = b;
    const int order = by_subject(x, y);

    return order ? order : ORDER_OF(x->pos, y->pos);
}

/* Offers the entry to the reports of its id that lie just before and just after its get. */
static void offer(struct ledger *ledger, const struct ledger_entry *entry, uint64_t offset)
{
    struct expiry_report *reports = ledger->reports.items;
    struct expiry_report get = {.log = entry->log->number, .pos = entry->get.pos};
    size_t low = 0, high = ledger->reports.count;

    memcpy(get.subject,
           entry->has_xqh                   ? entry->xqh_msgid
           : entry->is_reported_by_correlid ? entry->ids.correlid
                                            : entry->ids.msgid,
           ID_SIZE);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (by_subject_and_pos(&reports[middle], &get) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low ? low - 1 : 0; i <= low && i < ledger->reports.count; i++) {
        struct expiry_report *report = &reports[i];
        const uint64_t distance = i < low ? get.pos - report->pos : report->pos - get.pos;

        if (by_subject(report, &get) == 0 && report->pos > entry->put.pos &&
            (report->offset == NO_ENTRY || distance < report->distance)) {
            report->offset = offset;
            report->distance = distance;
        }
    }
}

static bool is_surely_after(struct window later, struct window earlier)
{
    return later.from != NO_MOMENT && earlier.until != NO_MOMENT &&
           later.from - earlier.until > LEEWAY;
}

/*
 * Whether the report says that the message expired in this stay. A message can go on from here and
 * expire elsewhere, and its report then comes back with the same id.
 */
static bool is_about_this_stay(const struct expiry_report *report, const struct ledger_entry *entry)
{
    const bool is_apart = is_surely_after(report->time, entry->get.time) ||
                          is_surely_after(entry->get.time, report->time);

    if (is_apart && (!entry->expiry || expiry_was_beaten(entry)))
        return false;
    /*
     * On a transmission queue, the report must have been made by this queue manager. Its MsgId then
     * starts like that of the transmission message, and is not just the original's, passed on.
     */
    return !entry->has_xqh || (memcmp(report->msgid, entry->ids.msgid, MAKER_SIZE) == 0 &&
                               memcmp(report->msgid, report->subject, ID_SIZE) != 0);
}

void expiry_match_reports(struct ledger *ledger)
{
    struct ledger_entry entry;

    if (ledger->reports.count == 0)
        return;
    ARRAY_SORT(ledger->reports, by_subject_and_pos);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        spool_copy(&ledger->entries, ledger->offsets.items[i], &entry, sizeof entry);
        if (entry.may_be_reported && !entry.is_expiry_report && entry_has_get(&entry))
            offer(ledger, &entry, ledger->offsets.items[i]);
    }
    for (size_t i = 0; i < ledger->reports.count; i++) {
        const struct expiry_report *report = &ledger->reports.items[i];

        if (report->offset == NO_ENTRY)
            continue;
        spool_read(&ledger->entries, report->offset, &entry, sizeof entry);
        if ((was_surely_got(&entry) || entry.fate == FATE_EXPIRED) &&
            is_about_this_stay(report, &entry)) {
            entry.fate = FATE_EXPIRED;
            entry.was_reported = true;
            spool_write(&ledger->entries, report->offset, KEY_OF(entry));
        }
    }
}
