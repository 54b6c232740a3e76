/* The parts of overview/overview.c that find each kind of trouble, and write its rows. */
#ifndef MQLOG_OVERVIEW_FINDERS_H
#define MQLOG_OVERVIEW_FINDERS_H

#include "overview/overview.h"
#include "overview/words.h"

/* overview/units.c: indoubt and longuow. The first is a unit_watch's `ends`. */
void units_weigh(void *context, const struct transaction *txn, const struct unit *unit);
void find_long_units(struct overview *overview);
void units_forget(struct overview *overview);

/* Writes the row's whole command, as a list of the units of work on its queue at that time. */
void command_list_units(const struct overview *overview, struct trouble_row *row,
                        struct window time);

/* overview/poison.c. An "older" get is one of a message whose put is not in the log. */
enum { POISON_BACKOUTS = 3 };
void poison_weigh_older_get(struct overview *overview, const struct operation *get,
                            enum outcome outcome);
bool poison_was_rolled_back(struct overview *overview, const struct operation *older_get);
void poison_weigh_stay(struct overview *overview, size_t index, const struct ledger_entry *stay);
void find_poison(struct overview *overview); /* after all the stays */

/* overview/fates.c: lost, purged and expired. */
void fates_weigh(struct overview *overview, size_t index, const struct ledger_entry *stay);
void fates_describe(struct overview *overview);

/*
 * overview/unknown.c. The first is for each record, the second for each stay, and the third for a
 * message that was sent and is in no other log.
 */
void unknown_weigh_step(struct overview *overview, const struct step *step);
void unknown_weigh_stay(struct overview *overview, const struct ledger_entry *stay);
void unknown_weigh_arrival(struct overview *overview, const struct ledger_entry *sent);
void find_unknown(struct overview *overview);

void find_dead_letters(struct overview *overview);
void find_stalls(struct overview *overview);
void find_duplicates(struct overview *overview);

static inline bool is_in_window(const struct overview *overview, struct window time)
{
    return period_overlap(&overview->window, time) != OVERLAP_NONE;
}

static inline struct window span_of_log(const struct log *log)
{
    return (struct window){log->first_time, log->last_time};
}

static inline struct trouble_row *row_at_site(struct overview *overview, enum trouble kind,
                                              struct site *site, struct span cause)
{
    struct trouble_row *row =
        trouble_row_for(&overview->found, kind, site->log->qmgr, site->name, cause);

    row->site = site;
    return row;
}

/* Starts the row's command as a list of its queue's stays. `columns` come after the usual ones. */
static inline void command_list_stays(struct trouble_row *row, const char *columns)
{
    buf_printf(&row->command, "mqlog-where -H -f qmgr,queue,msgid,put_time,%s", columns);
    command_add_name(&row->command, "-q", row->queue);
}

/* Starts the row's command as the story of a stay; false if that has no MsgId to ask for. */
static inline bool command_tell_story(struct trouble_row *row, const struct ledger_entry *stay)
{
    char text[2 * ID_SIZE];

    if (id_is_zero(own_msgid(stay)))
        return false;
    buf_printf(&row->command, "mqlog-where -e -i %.*s", SPAN_ARG(id_format(text, own_msgid(stay))));
    return true;
}

#endif
