/* The keys of the messages in a query, and the lists that select and exclude by them. */
#ifndef MQLOG_WHERE_KEYS_H
#define MQLOG_WHERE_KEYS_H

#include "mq/business_key.h"
#include "where/key_list.h"

struct key_lists {
    ARRAY(struct key_list) all;
};

/* All zeros has no -k and no lists. */
struct query_keys {
    struct key_finder finder;
    struct key_lists wanted, excluded; /* -K and -X */
    uint64_t unmatched_read;           /* -N */
    bool has_unmatched_read;
    struct buf unescaped;
};

static inline bool keys_are_asked(const struct query_keys *keys)
{
    return key_finder_is_open(&keys->finder);
}

/* `argument` is FILE or FILE:COLUMN. False after a failure has been reported. */
MUST_CHECK bool key_lists_add(struct key_lists *lists, const char *argument);

/* How a message's keys stand to the lists. */
struct key_match {
    struct span set;  /* good until the next message */
    bool is_wanted;   /* -K lists one of them, or there is no -K */
    bool is_excluded; /* -X lists them all */
    bool is_partial;  /* a list bears on the message, but does not speak for all that it holds */
};

/* Call it for every message. */
struct key_match keys_match(struct query_keys *keys, const struct row *row);

/* After the last. Reports a failure if entries of -X matched none, unless -N gives their count. */
MUST_CHECK bool keys_finish(struct query_keys *keys);

/* Whether an entry of any list is one of these keys and the spreadsheet's version of another. */
bool keys_are_confused(struct query_keys *keys, struct span key_set);

/* Whether that is so, or an entry of -X that matched nothing may mean one of them. */
bool keys_have_lookalike(struct query_keys *keys, struct span key_set);
void keys_free(struct query_keys *keys);

#endif
