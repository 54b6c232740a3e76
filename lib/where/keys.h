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
    struct buf unescaped;
};

static inline bool keys_are_asked(const struct query_keys *keys)
{
    return key_finder_is_open(&keys->finder);
}

/* `argument` is FILE or FILE:COLUMN. False after a failure has been reported. */
MUST_CHECK bool key_lists_add(struct key_lists *lists, const char *argument);
bool key_lists_have(struct key_lists *lists, struct span key);

/* After the last message. Reports a failure if a list to exclude has matched none. */
MUST_CHECK bool keys_finish(struct query_keys *keys);

/* Whether a list to exclude may mean this key. It is escaped, as in a note. */
bool keys_may_exclude(struct query_keys *keys, struct span escaped);
void keys_free(struct query_keys *keys);

#endif
