/* What went wrong: one for each cause, however many messages that touched. */
#ifndef MQLOG_OVERVIEW_FINDING_H
#define MQLOG_OVERVIEW_FINDING_H

#include "ledger/ledger.h"
#include "stream/table.h"

/* The worst first. */
enum trouble {
    TROUBLE_INDOUBT,
    TROUBLE_LOST,
    TROUBLE_DEAD,
    TROUBLE_PURGED,
    TROUBLE_EXPIRED,
    TROUBLE_POISON,
    TROUBLE_STALL,
    TROUBLE_LONGUOW,
    TROUBLE_DUPLICATE,
    TROUBLE_UNKNOWN,
    TROUBLE_COUNT
};

struct trouble_name {
    const char *word, *title;
};

extern const struct trouble_name trouble_names[TROUBLE_COUNT];

struct site;

struct trouble_row {
    enum trouble kind;
    struct site *site; /* NULL unless it is about a queue */
    struct span qmgr, queue;
    struct span cause; /* what sets it apart from others of its kind and queue */
    struct window time;
    uint64_t count;
    size_t number; /* in the order of making */

    struct buf detail;  /* escaped, and without a full stop */
    struct buf excerpt; /* more of the sentence, that quotes a payload and so is not for the page */
    struct buf command;

    /* For the finder, until it writes the sentence. */
    size_t example; /* a stay, by its index in the ledger */
    uint64_t figure;
    const char *phrase;
};

/* All zeros is empty. */
struct trouble_rows {
    struct map by_cause;
    ARRAY(struct trouble_row *) all;
    struct buf key;
};

/* Finds the row, or adds it with a count of 0. No name may hold a tab, but the cause may. */
struct trouble_row *trouble_row_for(struct trouble_rows *rows, enum trouble kind, struct span qmgr,
                                    struct span queue, struct span cause);

/* Counts messages, and makes the row's time hold theirs. */
void trouble_row_add(struct trouble_row *row, uint64_t count, struct window time);

/* The worst first. */
void trouble_rows_sort(struct trouble_rows *rows);

#define TROUBLE_COLUMNS "kind qmgr queue from to count detail command"
void trouble_rows_print(const struct trouble_rows *rows, struct table *table);
void trouble_rows_free(struct trouble_rows *rows);

#endif
