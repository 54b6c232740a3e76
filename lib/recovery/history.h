/*
 * What the z/OS input says has happened to CF structures and logs, as events. Files come in any
 * order and some have no times, so two events need not have a known order.
 *
 * group.c sorts the events by member and by structure. Messages carry a command prefix, displays a
 * queue manager name and listings only data set names: that is where the three are matched.
 */
#ifndef MQLOG_RECOVERY_HISTORY_H
#define MQLOG_RECOVERY_HISTORY_H

#include "recovery/inventory.h"
#include "recovery/joblog.h"

#define NO_ADDRESS UINT64_MAX
#define CF_NAME_LIMIT 12

enum event_kind {
    /* Of a structure. */
    EVENT_MENTIONED,
    EVENT_USED,
    EVENT_BACKUP_STARTED,   /* at `first` */
    EVENT_BACKUP_COMPLETED, /* at `last` */
    EVENT_BACKUP_DISPLAYED, /* from `first` to `last`; the time is the backup's */
    EVENT_BACKUP_ORDERED,   /* with an EXCLINT of `first`, for the names that start with `detail` */
    EVENT_BACKUP_FAILED,
    EVENT_BACKUP_OVERDUE,
    EVENT_FAILED,
    EVENT_FAILURE_DISPLAYED,
    EVENT_RECOVERING,
    EVENT_RECOVERY_DISPLAYED,
    EVENT_RECOVERY_FAILED,
    EVENT_RECOVERY_REFUSED,
    EVENT_RECOVERED,
    EVENT_HEALTHY,
    EVENT_RECOVER_YES, /* as it is defined */
    EVENT_RECOVER_NO,
    EVENT_RECOVER_NO_ORDERED,
    EVENT_DOUBT,   /* a state that is neither good nor bad */
    EVENT_ERROR,   /* any other; of the member and its log, if it names no structure */
    EVENT_DAMAGED, /* of every structure, if it names none */

    /* Of a member. */
    EVENT_LOG_AT,        /* it is writing at `last` */
    EVENT_LOG_STARTED,   /* likewise, after a start */
    EVENT_LOG_PASSED,    /* it wrote `last` some time ago */
    EVENT_LOG_LACKS,     /* RBA `first` */
    EVENT_READ_STARTED,  /* a recovery will read from LRSN `last` back to `first` */
    EVENT_READ_PROGRESS, /* it has come to LRSN `first` */
    EVENT_READ_COMPLETED
};

/* A set of kinds. */
#define KIND(name) (UINT32_C(1) << EVENT_##name)
#define BACKED_UP (KIND(BACKUP_COMPLETED) | KIND(BACKUP_DISPLAYED))
#define WORKING (KIND(RECOVERED) | KIND(HEALTHY) | KIND(BACKUP_COMPLETED))
#define GIVES_RBA                                                                                  \
    (BACKED_UP | KIND(BACKUP_STARTED) | KIND(LOG_AT) | KIND(LOG_STARTED) | KIND(LOG_PASSED))

struct cf_event {
    enum event_kind kind;
    char id[9]; /* of the message; or the command, for a display */
    struct span structure;
    struct span prefix;  /* the command prefix of the member that it is about, */
    struct span qmgr;    /* or else its name */
    struct span speaker; /* the prefix or name of the member that tells of it */
    struct span detail;  /* a reason code, a state, or a displayed backup's LOGS */
    uint64_t first, last;
    struct log_time time;
    struct place place;
    moment saved;          /* when the file was */
    struct member *member; /* after history_sort */
};

/* In the order of the input. */
typedef ARRAY(const struct cf_event *) event_list;

#define EVENT_EACH(event, list)                                                                    \
    for (const struct cf_event *const *at = (list)->items, *(event);                               \
         at && at < (list)->items + (list)->count && ((event) = *at); at++)

/* What a member's connection name says of it. */
struct member_names {
    struct span group, qmgr;
};

struct member {
    struct span name;              /* empty for messages that do not say whose they are */
    const struct member *party;    /* the same for all that are shown to be in one group */
    struct span group;             /* empty if not known */
    event_list events;             /* all that are about it, those of structures too */
    uint64_t latest_rba;           /* 0 if none was seen */
    ARRAY(struct data_set) listed; /* the usable ones, by RBA */
    const struct log_map *newest_map;
    struct origin oldest_list;
    bool listing_damaged;
    bool has_stopped_log;
    bool recovery_has_row; /* a structure is taken for the unnamed one that it is recovering */
};

struct structure {
    struct span name, group;
    event_list events;
    ARRAY(struct member *) users; /* those whose logs a recovery reads */
};

struct history {
    ARRAY(struct cf_event) events;
    struct map strings;
    struct map identities; /* command prefix to struct member_names */
    struct map data_sets;  /* the name of a log data set to its owner's prefix, a struct span */
    bool has_long_rbas;
    moment last_logged;    /* the latest dated line, or 0 */
    moment last_displayed; /* the latest time within a display that has none itself, or 0 */
    moment last_undated;
    size_t undated_files;

    struct map members, prefixes; /* by name; and to a struct member pointer */
    struct map structures;        /* by name, and by group where the input has several */
    struct map structure_names;   /* that a message other than an error gives */
    event_list unaddressed;       /* damage and commands, which may be of any structure */
    bool has_several_groups;
    bool has_stray_map;  /* a listing is of no member */
    size_t later_events; /* left out, as after the time asked for */
};

/* Call it once, after the last event. Leaves out messages after `until`. */
void history_sort(struct history *history, const struct inventory *inventory, moment until);
void history_free(struct history *history);

/* Copies the event and its text. */
void history_add(struct history *history, const struct cf_event *event);

/* Adds that the event's structure needs the log of `qmgr`, unless that is empty. */
void history_add_user(struct history *history, struct cf_event event, struct span qmgr);

bool structure_is_used_by(const struct structure *structure, const struct member *member);

static inline bool may_be_in_group(const struct structure *structure, const struct member *member)
{
    return !member->group.len || !structure->group.len ||
           span_equal(member->group, structure->group);
}

static inline bool event_is(const struct cf_event *event, uint32_t kinds)
{
    return (kinds >> event->kind & 1) != 0;
}

/* False where the order is not known, and where either is NULL. */
bool surely_after(const struct cf_event *later, const struct cf_event *earlier);

/* The latest of these kinds that no event of the `ended_by` kinds surely follows, or NULL. */
const struct cf_event *standing_event(const event_list *events, uint32_t kinds, uint32_t ended_by);

/* Where the order is not known, that of the input decides. */
#define latest_event(events, kinds) standing_event(events, kinds, 0)

/* Adds what a CSQ message says. */
void csq_read(struct history *history, const struct console_message *message);

/* Reads DISPLAY CFSTATUS or CFSTRUCT, in the console's framing or the command server's. */
void cfstatus_read(struct history *history, const struct console_message *message,
                   struct cf_event base);

#endif
