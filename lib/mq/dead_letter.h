/* What a dead letter's own row says: where it was going, why it did not get there, and when. */
#ifndef MQLOG_MQ_DEAD_LETTER_H
#define MQLOG_MQ_DEAD_LETTER_H

#include "stream/window.h"

/* Both are escaped, and may be empty. */
struct destination {
    struct span queue, qmgr;
};

/* Why a dead letter has no destination. */
enum no_route {
    NO_ROUTE_NONE,
    NO_ROUTE_UNSAID,
    NO_ROUTE_BLANK,
    NO_ROUTE_BAD_HEADER,
    NO_ROUTE_TOPIC,
    NO_ROUTE_ITSELF,
    NO_ROUTE_SEVERAL,
    NO_ROUTE_COUNT
};

struct no_route_name {
    const char *word; /* the value of `noroute` */
    const char *explanation;
};

extern const struct no_route_name no_route_names[NO_ROUTE_COUNT];

/* Whether the message starts with a valid MQDLH. */
bool row_has_dlh(const struct row *row);

/* Whether it has that, or at least the Format that promises it. */
bool row_claims_dlh(const struct row *row);

/* The queue that a JMS application sent it to. */
struct destination jms_destination(const struct row *row);

/* From the MQDLH, or else from `forq` and `forqm`, which ledger/dead_letters.h sets. */
struct destination letter_destination(const struct row *row);

/* From `noroute`, which ledger/dead_letters.h sets. */
enum no_route letter_no_route(const struct row *row);
enum no_route no_route_named(struct span word);

/* A name such as MQRC_Q_FULL, or a number. Empty without an MQDLH. */
struct span letter_reason(const struct row *row);

/* When it became a dead letter, as nearly as the row says. */
struct window letter_window(const struct row *row);

/* The usual cause and cure of a reason, by name or number. NULL if there is nothing to say. */
const char *reason_advice(struct span reason);

/* Why it has no destination, or else the usual cause and cure. NULL if there is nothing to say. */
const char *letter_advice(const struct row *row);

#endif
